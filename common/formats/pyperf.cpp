#include "common/artifact/limits.hpp"
#include "common/formats/results.hpp"

namespace benchpair::formats {

Results read_pyperf(const json::Node& root) {
  Results results("pyperf");
  for (const auto& benchmark : root["benchmarks"].items()) {
    for (const auto& run : benchmark["runs"].items()) {
      const auto metadata = [&](const char* key) {
        for (const auto& level : {run, benchmark}) {
          if (level["metadata"].has(key)) return level["metadata"][key];
        }
        return root["metadata"][key];
      };
      const std::string unit = metadata("unit").text_or_empty();
      Quantity quantity{"time", "ms", 1e3};
      if (unit == "byte") quantity = {"memory", "B"};
      if (unit == "integer") quantity = {"count"};
      const auto count = [&](const char* key) {
        return metadata(key).is_number() ? read_reading(metadata(key)) : 1;
      };
      results.begin_process();
      for (const auto& value : run["values"].items_or_none())
        results.add(metadata("name").text(), quantity, read_reading(value),
                    count("loops") * count("inner_loops"));
    }
  }
  return results;
}

}  // namespace benchpair::formats
