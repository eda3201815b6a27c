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

/// Tells two benchmarks of one name apart, since version 1.5.5.
std::string place_of(const json::Node& row) {
  return row.has("per_family_instance_index")
             ? row["family_index"].dump() + ' ' + row["per_family_instance_index"].dump()
             : "";
}

void add_row(Results& results, const std::string& name, const json::Node& row) {
  static const Strings no_counters = split(
      "family_index per_family_instance_index repetitions repetition_index threads iterations "
      "real_time cpu_time");
  static const Strings memory =
      split("allocs_per_iter max_bytes_used total_allocated_bytes net_heap_growth");
  const double calls =
      row.has("iterations") && !row.has("aggregate_name") ? read_reading(row["iterations"]) : 0;
  results.add(name, time_in(row["time_unit"]), read_reading(row["real_time"]), calls);
  if (row.has("cpu_time"))
    results.add(name, time_in(row["time_unit"], "cpu"), read_reading(row["cpu_time"]));
  for (const auto& [key, value] : row.members()) {
    if (!value.is_number() || std::ranges::count(no_counters, key) > 0) continue;
    // The file does not say which of the user's counters are rates.
    std::optional<Direction> better;
    if (key.ends_with("_per_second")) better = Direction::kHigher;
    if (std::ranges::count(memory, key) > 0) better = Direction::kLower;
    results.add(name, {.name = key, .better = better}, value.number());
  }
}

}  // namespace

Results read_google_benchmark(const json::Node& root) {
  Results results("Google Benchmark");
  const auto rows = root["benchmarks"].items();
  const auto is_set = [](const json::Node& row, const char* flag) {
    return row.has(flag) && row[flag].boolean();
  };
  Namesakes namesakes;
  // A file of aggregates alone still shows the change.
  for (const std::string wanted : {"", "median", "mean"}) {
    for (const auto& row : rows) {
      const auto [shared_name, aggregate] = identify(row);
      const std::string name = namesakes.name_for(shared_name, place_of(row));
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
