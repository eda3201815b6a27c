// The two formats that any harness can write: the list of github-action-benchmark's custom tools,
// and Bencher Metric Format.

#include <algorithm>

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

/// What a file says of how much a value varies.
struct Spread {
  bool is_stated = false;
  /// None where it is stated in a way that we cannot read.
  std::optional<double> error;
};

/// Of "± 3.2", "± 3.2 ms", "+/- 1.5%" or "3". Other text is no fault, as the member is free-form.
Spread spread_in_range(const json::Node& range, double value, const std::string& unit) {
  if (range.is_number()) return {true, read_reading(range)};
  std::string text(trim(range.text_or_empty()));
  if (text.empty()) return {};
  const bool is_percent = text.ends_with('%');
  if (is_percent) {
    text.pop_back();
  } else if (text.ends_with(unit)) {
    text.resize(text.size() - unit.size());
  }
  for (const char* mark : {"±", "+/-", "+-", "stddev:"}) text = replace_all(text, mark, "");
  const auto number = parse_number(trim(text));
  if (!number || *number < 0) return {true, std::nullopt};
  return {true, is_percent ? *number / 100 * value : *number};
}

Spread spread_in_bounds(const json::Node& metric, double value) {
  const bool has_lower = metric.has("lower_value");
  const bool has_upper = metric.has("upper_value");
  if (!has_lower && !has_upper) return {};
  const double lower = has_lower ? metric["lower_value"].number() : value;
  const double upper = has_upper ? metric["upper_value"].number() : value;
  return {true, std::abs(upper - lower) / (has_lower && has_upper ? 2 : 1)};
}

/// Neither format says what kind of range it has. As a standard error, any kind is on the safe
/// side.
void add_value(Results& results, const std::string& name, const Quantity& quantity, double value,
               Spread spread) {
  if (spread.is_stated && !spread.error)
    results.remark("a range that is not like '± 3' or '± 2%' gives no interval");
  if (!spread.is_stated && quantity.name != "time") {
    spread.error = 0;
    results.remark("a size or a count without a range was taken as exact");
  }
  results.add_summary(name, quantity, value, spread.error);
}

void read_list(const json::Node& root, Results& results) {
  Namesakes namesakes;
  for (std::size_t i = 0; i < root.size(); ++i) {
    const json::Node entry = root.at(i);
    const std::string unit(trim(entry["unit"].text()));
    Quantity quantity = quantity_in(unit);
    quantity.is_sole = true;
    const double value = read_reading(entry["value"]);
    add_value(results, namesakes.name_for(entry["name"].text(), std::to_string(i)), quantity, value,
              spread_in_range(entry["range"], value, unit));
  }
}

void read_bencher(const json::Node& root, Results& results) {
  Namesakes namesakes;
  std::size_t count = 0;
  for (const auto& [benchmark, measures] : root.members()) {
    for (const auto& [measure, metric] : measures.members()) {
      Quantity quantity = quantity_of_measure(measure);
      quantity.is_sole = true;
      const double value = read_reading(metric["value"]);
      const std::string name =
          lowercase(measure) == "latency" ? benchmark : benchmark + ' ' + measure;
      add_value(results, namesakes.name_for(name, std::to_string(++count)), quantity, value,
                spread_in_bounds(metric, value));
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
  if (measures.empty() || !measures.front().second.is_object()) return false;
  // A null value, as JavaScript writes NaN, is for the reader to report.
  return std::ranges::any_of(measures.front().second.members(),
                             [](const auto& member) { return member.first == "value"; });
}

Results read_named_values(const json::Node& root) {
  Results results("JSON");
  (root.is_array() ? read_list : read_bencher)(root, results);
  return results;
}

}  // namespace benchpair::formats
