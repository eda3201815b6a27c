#pragma once

#include "common/artifact/artifact.hpp"

namespace benchpair {

/// What a program says of its own run under `measure = "report"`.
struct Report {
  /// In ms and bytes, where the key's suffix names a time or a size.
  std::vector<std::pair<Metric, double>> values;
  std::string checksum;
  /// The keys of times, rates and sizes that only earlier lines have.
  Strings passed_over;
};

/// From the last line of the output that is a JSON object, if there is one. Throws SideFailure
/// where a later one is meant as a report and is broken.
[[nodiscard]] std::optional<Report> read_report(Side side, std::string_view output);
[[nodiscard]] bool is_report_line(std::string_view line);

}  // namespace benchpair
