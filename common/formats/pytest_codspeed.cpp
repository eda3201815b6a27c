#include <cmath>

#include "common/artifact/limits.hpp"
#include "common/formats/results.hpp"

namespace benchpair::formats {

Results read_pytest_codspeed(const json::Node& root) {
  Results results("pytest-codspeed");
  results.remark(kOneProcess);
  for (const auto& benchmark : root["benchmarks"].items()) {
    const json::Node stats = benchmark["stats"];
    const double rounds = read_reading(stats["rounds"]);
    results.add_summary(
        benchmark["uri"].text(), {"time", "ms", 1e-6}, read_reading(stats["mean_ns"]),
        rounds > 1 ? std::optional(read_reading(stats["stdev_ns"]) / std::sqrt(rounds))
                   : std::nullopt);
  }
  return results;
}

}  // namespace benchpair::formats
