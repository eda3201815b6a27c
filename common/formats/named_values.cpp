// The two formats that any harness can write: the list of github-action-benchmark's custom tools,
// and Bencher Metric Format.

#include <algorithm>

#include "common/artifact/limits.hpp"
#include "common/formats/results.hpp"
#include "common/support/units.hpp"

namespace benchpair::formats {
namespace {

Quantity quantity_in(const std::string& unit) {
  if (const auto speed = speed_in(unit)) return *speed;
  // The list does not say which way is better, and there are sizes of which more is.
  const Strings parts = split(replace_all(unit, " per ", "/"), "/");
  if (const auto size = parts.empty() ? std::nullopt : known_unit(parts[0]))
    return {.name = "bytes", .unit = "B", .factor = size->factor, .is_assumed = true};
  return {.name = unit, .unit = unit, .better = direction_of(unit), .is_assumed = true};
}

/// Bencher's own measures have fixed units.
Quantity quantity_of_measure(const std::string& measure) {
  const std::string slug = replace_all(lowercase(measure), " ", "-");
  if (slug == "latency") return quantity_in("ns");
  if (slug == "build-time") return quantity_in("s");
  if (slug == "throughput") return quantity_in("ops/s");
  if (slug == "file-size") return {"bytes", "B"};
  if (auto speed = speed_in(measure)) {
    speed->name = measure;
    speed->stands_for_time = true;
    return *speed;
  }
  return {measure, "", 1, std::nullopt};
}

/// What a file says of how much a value varies.
struct Spread {
  bool is_stated = false;
  /// None where it is stated in a way that we cannot read.
  std::optional<double> error;
};

/// Of "± 3.2", "± 3.2 ms", "+/- 1.5%" or "3". Other text is no fault, as the member is free-form.
Spread spread_in_range(const json::Node& range, double value, const Quantity& quantity) {
  if (range.is_number()) return {true, read_reading(range)};
  std::string text(trim(range.text_or_empty()));
  if (text.empty()) return {};
  const bool is_deviation = contains(text, "stddev:");
  for (const char* mark : {"±", "+/-", "+-", "stddev:"}) text = replace_all(text, mark, "");
  const std::size_t end = text.find_last_of("0123456789.") + 1;
  const auto number = parse_number(trim(text.substr(0, end)));
  const std::string unit(trim(text.substr(end)));
  if (!number || *number < 0) return {true, std::nullopt};
  if (unit == "%") return {true, *number / 100 * value};

  const Quantity stated = unit.empty() ? quantity : quantity_in(unit);
  const bool is_rate = quantity.name == "time" && quantity.unit != "ms";
  // A rate's spread is often that of the time behind it, which is the same share of its value.
  const auto of_time = [&](double seconds) { return seconds * value * quantity.factor * value; };
  if (is_rate && stated.unit == "ms") return {true, of_time(*number * stated.factor / 1e3)};
  // Of pytest's results, github-action-benchmark keeps it so, in seconds and without a unit.
  constexpr double kMostTimesItsMean = 100;
  if (is_rate && is_deviation && unit.empty() && of_time(*number) < kMostTimesItsMean * value)
    return {true, std::max(*number, of_time(*number))};
  if (stated.unit != quantity.unit) return {true, std::nullopt};
  return {true, *number * stated.factor / quantity.factor};
}

Spread spread_in_bounds(const json::Node& metric, double value) {
  const bool has_lower = metric.has("lower_value");
  const bool has_upper = metric.has("upper_value");
  if (!has_lower && !has_upper) return {};
  const double lower = has_lower ? metric["lower_value"].number() : value;
  const double upper = has_upper ? metric["upper_value"].number() : value;
  // Then they are in another unit, or of something else.
  if (lower > value || upper < value) return {true, std::nullopt};
  return {true, (upper - lower) / (has_lower && has_upper ? 2 : 1)};
}

/// Neither format says what kind of range it has. As a standard error, any kind is on the safe
/// side.
void add_value(Results& results, const std::string& name, const Quantity& quantity, double value,
               Spread spread) {
  if (spread.is_stated && !spread.error)
    results.remark(
        "a range gives no interval unless it is like '± 3' or '± 2%', and holds its value");
  if (!spread.is_stated && !Metric{.unit = quantity.unit}.is_speed()) {
    spread.error = 0;
    results.remark("a size or a count without a range was taken as exact");
  }
  results.add_summary(name, quantity, value, spread.error);
}

/// Every entry is a benchmark of its own, in whichever list it stands.
class EntryNames {
 public:
  [[nodiscard]] std::string next(const std::string& name) {
    return namesakes_.name_for(name, std::to_string(++count_));
  }

 private:
  Namesakes namesakes_;
  std::size_t count_ = 0;
};

void read_list(const json::Node& root, EntryNames& names, Results& results) {
  for (std::size_t i = 0; i < root.size(); ++i) {
    const json::Node entry = root.at(i);
    const std::string unit(trim(entry["unit"].text()));
    Quantity quantity = quantity_in(unit);
    quantity.is_sole = true;
    const double value = read_reading(entry["value"]);
    add_value(results, names.next(entry["name"].text()), quantity, value,
              spread_in_range(entry["range"], value, quantity));
  }
}

/// In version 1, a measure may have several figures under names of its harness's choice.
json::Node usual_figure(const json::Node& metric) {
  for (const char* name : {"typical", "median", "mean"}) {
    if (!metric.has("value") && metric.has(name)) return metric[name];
  }
  return metric["value"];
}

void read_measures(const std::string& benchmark, const json::Node& measures, EntryNames& names,
                   Results& results) {
  for (const auto& [measure, metric] : measures.members()) {
    Quantity quantity = quantity_of_measure(measure);
    quantity.is_sole = true;
    const double value = read_reading(usual_figure(metric));
    const std::string name =
        lowercase(measure) == "latency" ? benchmark : benchmark + ' ' + measure;
    add_value(results, names.next(name), quantity, value, spread_in_bounds(metric, value));
  }
}

/// As " a=1 b=x", in one order however they were written.
std::string parameters_of(const json::Node& variant) {
  std::map<std::string, std::string> parameters;
  if (variant.has("parameters")) {
    for (const auto& [name, value] : variant["parameters"].members())
      parameters[name] = value.is_string()
                             ? value.text()
                             : (value.is_number() ? fmt::to_string(value.number()) : value.dump());
  }
  std::string text;
  for (const auto& [name, value] : parameters) text += fmt::format(" {}={}", name, value);
  return text;
}

void read_bencher(const json::Node& root, EntryNames& names, Results& results) {
  for (const auto& [benchmark, content] : root.members()) {
    if (!content.is_array()) read_measures(benchmark, content, names, results);
    for (const auto& variant : content.is_array() ? content.items() : std::vector<json::Node>())
      read_measures(benchmark + parameters_of(variant), variant["measures"], names, results);
  }
}

}  // namespace

bool is_named_values(const json::Node& root) {
  if (root.is_array())
    return root.size() > 0 && (root.at(0).has("value") || root.at(0).has("unit"));
  if (!root.is_object()) return false;
  const auto benchmarks = root.members();
  if (benchmarks.empty()) return false;
  if (const json::Node& variants = benchmarks.front().second; !variants.is_object())
    return variants.is_array() && variants.size() > 0 && variants.at(0).has("measures");
  const auto measures = benchmarks.front().second.members();
  if (measures.empty() || !measures.front().second.is_object()) return false;
  // A null value, as JavaScript writes NaN, is for the reader to report.
  return std::ranges::any_of(measures.front().second.members(),
                             [](const auto& member) { return member.first == "value"; });
}

Results read_named_values(std::span<const json::Node> roots) {
  Results results("JSON");
  EntryNames names;
  for (const auto& root : roots) (root.is_array() ? read_list : read_bencher)(root, names, results);
  return results;
}

}  // namespace benchpair::formats
