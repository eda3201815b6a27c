// The two formats that any harness can write: the list of github-action-benchmark's custom tools,
// and Bencher Metric Format.

#include "common/artifact/limits.hpp"
#include "common/formats/results.hpp"
#include "common/support/units.hpp"

namespace benchpair::formats {
namespace {

Quantity quantity_in(const std::string& unit) {
  const Strings parts = split(replace_all(unit, " per ", "/"), "/");
  const auto period = parts.size() == 2 ? milliseconds_in(parts[1]) : std::nullopt;
  if (period)
    return {"time", std::string(trim(parts[0])) + "/s", 1e3 / *period, Direction::kHigher};
  if (lowercase(unit) == "hz") return {"time", "ops/s", 1, Direction::kHigher};
  if (const auto known = parts.empty() ? std::nullopt : known_unit(parts[0]))
    return {known->kept_in == "ms" ? "time" : "bytes", std::string(known->kept_in), known->factor};
  return {unit, unit, 1, direction_of(unit)};
}

/// Bencher's own measures have fixed units.
Quantity quantity_of_measure(const std::string& measure) {
  const std::string slug = replace_all(lowercase(measure), " ", "-");
  if (slug == "latency") return quantity_in("ns");
  if (slug == "build-time") return quantity_in("s");
  if (slug == "throughput") return quantity_in("ops/s");
  if (slug == "file-size") return quantity_in("B");
  return {measure, "", 1, std::nullopt};
}

/// Of "± 3.2", "+/- 1.5%" or "3". Nothing for other text, as the member is free-form.
std::optional<double> error_in_range(const json::Node& range, double value) {
  if (range.is_number()) return read_reading(range);
  std::string text = range.text_or_empty();
  for (const char* mark : {"±", "+/-", "+-", "stddev:"}) text = replace_all(text, mark, "");
  const auto number = parse_number(trim(replace_all(text, "%", "")));
  if (!number || *number < 0) return std::nullopt;
  return contains(text, "%") ? *number / 100 * value : *number;
}

/// Neither format says what kind of range it has. As a standard error, any kind is on the safe
/// side.
void add_value(Results& results, const std::string& name, const Quantity& quantity, double value,
               std::optional<double> error) {
  if (!error && quantity.name != "time") {
    error = 0;
    results.remark("a size or a count without a range was taken as exact");
  }
  results.add_summary(name, quantity, value, error);
}

void read_list(const json::Node& root, Results& results) {
  Namesakes namesakes;
  for (std::size_t i = 0; i < root.size(); ++i) {
    const json::Node entry = root.at(i);
    Quantity quantity = quantity_in(std::string(trim(entry["unit"].text())));
    quantity.is_sole = true;
    const double value = read_reading(entry["value"]);
    add_value(results, namesakes.name_for(entry["name"].text(), std::to_string(i)), quantity, value,
              error_in_range(entry["range"], value));
  }
}

void read_bencher(const json::Node& root, Results& results) {
  Namesakes namesakes;
  std::size_t count = 0;
  for (const auto& [benchmark, measures] : root.members()) {
    for (const auto& [measure, metric] : measures.members()) {
      Quantity quantity = quantity_of_measure(measure);
      quantity.is_sole = true;
      std::optional<double> error;
      if (metric.has("lower_value") && metric.has("upper_value"))
        error = std::abs(metric["upper_value"].number() - metric["lower_value"].number()) / 2;
      const std::string name =
          lowercase(measure) == "latency" ? benchmark : benchmark + ' ' + measure;
      add_value(results, namesakes.name_for(name, std::to_string(++count)), quantity,
                read_reading(metric["value"]), error);
    }
  }
}

}  // namespace

bool is_named_values(const json::Node& root) {
  if (root.is_array())
    return root.size() > 0 && (root.at(0).has("value") || root.at(0).has("unit"));
  if (!root.is_object()) return false;
  const auto benchmarks = root.members();
  if (benchmarks.empty() || !benchmarks.front().second.is_object()) return false;
  const auto measures = benchmarks.front().second.members();
  return !measures.empty() && measures.front().second.has("value");
}

Results read_named_values(const json::Node& root) {
  Results results("JSON");
  (root.is_array() ? read_list : read_bencher)(root, results);
  return results;
}

}  // namespace benchpair::formats
