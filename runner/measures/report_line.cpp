#include "runner/measures/report_line.hpp"

#include <set>

#include "common/json/document.hpp"
#include "common/support/inert.hpp"
#include "runner/sampling/sampler.hpp"

namespace benchpair {
namespace {

struct Suffix {
  std::string_view camel;
  std::string_view snake;
  const char* unit;
  double factor;
};

constexpr std::array<Suffix, 10> kSuffixes{{{"PerSecond", "_per_second", "/s", 1},
                                            {"PerSec", "_per_sec", "/s", 1},
                                            {"Ms", "_ms", "ms", 1},
                                            {"Us", "_us", "ms", 1e-3},
                                            {"Ns", "_ns", "ms", 1e-6},
                                            {"Seconds", "_seconds", "ms", 1e3},
                                            {"Sec", "_sec", "ms", 1e3},
                                            {"Bytes", "_bytes", "B", 1},
                                            {"KiB", "_kib", "B", 0x1p10},
                                            {"MiB", "_mib", "B", 0x1p20}}};

std::pair<Metric, double> in_known_unit(const std::string& key, double value) {
  Metric metric{.name = key, .quantity = key, .direction = Certainty::kAssumed};
  for (const auto& suffix : kSuffixes) {
    if (!key.ends_with(suffix.camel) && !("_" + key).ends_with(suffix.snake)) continue;
    metric.unit = suffix.unit;
    metric.better = metric.unit == "/s" ? Direction::kHigher : Direction::kLower;
    if (metric.is_speed()) metric.direction = Certainty::kKnown;
    return {metric, value * suffix.factor};
  }
  return {metric, value};
}

std::optional<json::Document> object_in(std::string_view line) {
  return json::Document::try_object(trim(line), "the report",
                                    json::Document::NonFinite::kReadAsNull);
}

Report report_of(const json::Node& object) {
  Report report;
  for (const auto& [key, value] : object.members()) {
    if (key == "checksum") {
      report.checksum = value.is_string() ? value.text() : value.dump();
    } else if (value.is_number()) {
      report.values.push_back(in_known_unit(key, value.number()));
    }
  }
  return report;
}

/// A report before it would otherwise be read in its place.
void refuse_broken(Side side, const Report& earlier, std::span<const std::string_view> later) {
  for (const auto whole : later) {
    const std::string_view line = trim(whole);
    const auto is_named = [&](const auto& value) { return contains(line, value.first.name); };
    if (line == "{" || line.starts_with("{\"") ||
        (line.starts_with('{') && std::ranges::any_of(earlier.values, is_named)))
      throw SideFailure(
          side,
          fmt::format("ended with a report that is no JSON object on one line: {}", quote(line)));
  }
}

}  // namespace

bool is_report_line(std::string_view line) {
  return object_in(line).has_value();
}

std::optional<Report> read_report(Side side, std::string_view output) {
  /// A program may log much in JSON, and the lines of a split report stand close together.
  constexpr std::size_t kEarlierLinesRead = 20;
  const auto lines = split_lines(without_bom(output));
  const auto last = std::find_if(lines.rbegin(), lines.rend(), is_report_line);
  const auto document = last != lines.rend() ? object_in(*last) : std::nullopt;
  if (!document) return std::nullopt;
  Report report = report_of(document->root());
  refuse_broken(side, report, {last.base(), lines.end()});

  std::set<std::string> passed_over;
  for (auto line = last + 1;
       line != lines.rend() && std::cmp_less_equal(line - last, kEarlierLinesRead); ++line) {
    const auto earlier = object_in(*line);
    for (const auto& [metric, value] :
         earlier ? report_of(earlier->root()).values : Report{}.values) {
      if (!metric.unit.empty() && !document->root().has(metric.name))
        passed_over.insert(metric.name);
    }
  }
  report.passed_over = {passed_over.begin(), passed_over.end()};
  return report;
}

}  // namespace benchpair
