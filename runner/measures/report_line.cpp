#include "runner/measures/report_line.hpp"

#include "common/json/document.hpp"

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
  Metric metric{.name = key, .quantity = key};
  for (const auto& suffix : kSuffixes) {
    if (!key.ends_with(suffix.camel) && !("_" + key).ends_with(suffix.snake)) continue;
    metric.unit = suffix.unit;
    metric.better = metric.unit == "/s" ? Direction::kHigher : Direction::kLower;
    return {metric, value * suffix.factor};
  }
  return {metric, value};
}

}  // namespace

std::optional<Report> read_report(std::string_view output) {
  auto lines = split_lines(without_bom(output));
  std::ranges::reverse(lines);
  for (const auto line : lines) {
    const auto document = json::Document::try_object(trim(line), "the report",
                                                     json::Document::NonFinite::kReadAsNull);
    if (!document) continue;
    Report report;
    for (const auto& [key, value] : document->root().members()) {
      if (key == "checksum") {
        report.checksum = value.is_string() ? value.text() : value.dump();
      } else if (value.is_number()) {
        report.values.push_back(in_known_unit(key, value.number()));
      }
    }
    return report;
  }
  return std::nullopt;
}

}  // namespace benchpair
