#include "common/artifact/limits.hpp"
#include "common/formats/results.hpp"

namespace benchpair::formats {

Results read_mitata(const json::Node& root) {
  Results results("mitata");
  Namesakes namesakes;
  std::size_t place = 0;
  for (const auto& benchmark : root["benchmarks"].items()) {
    for (const auto& run : benchmark["runs"].items()) {
      const std::string name = namesakes.name_for(run["name"].text(), std::to_string(place++));
      if (!run.has("stats")) {
        results.fail(name, run["error"].is_object() ? run["error"]["message"].text_or_empty() : "");
        continue;
      }
      auto samples = run["stats"]["samples"].items_or_none();
      if (samples.empty()) samples = {run["stats"]["avg"]};
      for (const auto& sample : samples)
        results.add(name, {"time", "ms", 1e-6}, read_reading(sample));
    }
  }
  return results;
}

}  // namespace benchpair::formats
