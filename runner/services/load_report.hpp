#pragma once

#include <optional>

#include "common/support/text.hpp"

namespace benchpair {

/// What a load generator that runs for a fixed time, such as wrk, says of its run.
struct LoadReport {
  double requests_per_second = 0;
  /// The line that tells of failed requests; empty if there is none.
  std::string errors;
};

/// Nothing for any other client's output.
[[nodiscard]] std::optional<LoadReport> read_load_report(std::string_view output);

}  // namespace benchpair
