#include <algorithm>

#include "common/artifact/limits.hpp"
#include "common/formats/results.hpp"

namespace benchpair::formats {
namespace {

/// The benchmark that the row is about, and its aggregate; none for a repetition.
std::pair<std::string, std::string> identify(const json::Node& row) {
  const std::string name = row["name"].text();
  if (row.has("aggregate_name"))
    return {row["run_name"].text_or_empty(), row["aggregate_name"].text()};
  for (const std::string aggregate : {"mean", "median", "stddev", "cv", "BigO", "RMS"}) {
    // Old files mark an aggregate by its name alone.
    if (!row.has("run_type") && name.ends_with('_' + aggregate))
      return {name.substr(0, name.rfind('_')), aggregate};
  }
  return {name, ""};
}

void add_row(Results& results, const std::string& name, const json::Node& row) {
  static const Strings no_counters = split(
      "family_index per_family_instance_index repetitions repetition_index threads iterations "
      "real_time cpu_time");
  const double calls =
      row.has("iterations") && !row.has("aggregate_name") ? read_reading(row["iterations"]) : 0;
  results.add(name, time_in(row["time_unit"]), read_reading(row["real_time"]), calls);
  if (row.has("cpu_time"))
    results.add(name, time_in(row["time_unit"], "cpu"), read_reading(row["cpu_time"]));
  for (const auto& [key, value] : row.members()) {
    if (!value.is_number() || std::ranges::count(no_counters, key) > 0) continue;
    results.add(name,
                {.name = key,
                 .better = key.ends_with("_per_second") ? Direction::kHigher : Direction::kLower},
                value.number());
  }
}

}  // namespace

Results read_google_benchmark(const json::Node& root) {
  Results results("Google Benchmark");
  const auto rows = root["benchmarks"].items();
  const auto is_set = [](const json::Node& row, const char* flag) {
    return row.has(flag) && row[flag].boolean();
  };
  // A file of aggregates alone still shows the change.
  for (const std::string wanted : {"", "median", "mean"}) {
    for (const auto& row : rows) {
      const auto [name, aggregate] = identify(row);
      if (aggregate != wanted || (!wanted.empty() && results.find(name) != nullptr)) continue;
      if (is_set(row, "error_occurred")) {
        results.fail(name, row["error_message"].text_or_empty());
      } else if (is_set(row, "skipped")) {
        results.skip(name);
      } else {
        add_row(results, name, row);
      }
    }
  }
  return results;
}

}  // namespace benchpair::formats
