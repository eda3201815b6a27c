#pragma once

#include "common/artifact/artifact.hpp"

namespace benchpair {

/// What a program says of its own run under `measure = "report"`.
struct Report {
  /// In ms and bytes, where the key's suffix names a time or a size.
  std::vector<std::pair<Metric, double>> values;
  std::string checksum;
};

/// From the last line of the output that is a JSON object, if there is one.
[[nodiscard]] std::optional<Report> read_report(std::string_view output);

}  // namespace benchpair
