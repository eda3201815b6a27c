#include <algorithm>

#include "common/artifact/limits.hpp"
#include "common/formats/results.hpp"

namespace benchpair::formats {

Results read_pytest_benchmark(const json::Node& root) {
  constexpr double kRoundsForQuartiles = 20;
  Results results("pytest-benchmark");
  const Quantity seconds{"time", "ms", 1e3};
  for (const auto& benchmark : root["benchmarks"].items()) {
    const json::Node stats = benchmark["stats"];
    auto rounds = stats["data"].items_or_none();
    // Saved runs have no rounds, and a list that was shortened no longer describes the run.
    const bool is_whole = !rounds.empty() && std::ranges::all_of(rounds, &json::Node::is_number);
    if (!is_whole) rounds = {stats["median"]};
    // The true median is as good as surely between the quartiles of so many rounds.
    if (!is_whole && stats.has("q1") && stats.has("q3") && stats.has("rounds") &&
        stats["rounds"].number() >= kRoundsForQuartiles) {
      rounds = {stats["q1"], stats["q1"], stats["median"], stats["q3"], stats["q3"]};
      results.remark(
          "the quartiles stand in for the rounds, which were not saved, so the intervals are wide; "
          "--benchmark-save-data keeps them");
    } else if (!is_whole) {
      results.remark("the rounds were not saved; --benchmark-save-data keeps them");
    }
    const std::string name = benchmark["fullname"].text();
    const double calls =
        is_whole && stats.has("iterations") ? read_reading(stats["iterations"]) : 0;
    for (const auto& round : rounds) results.add(name, seconds, read_reading(round), calls);
  }
  return results;
}

}  // namespace benchpair::formats
