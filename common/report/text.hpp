#pragma once

#include "common/judge/result.hpp"

namespace benchpair::report {

struct TextStyle {
  bool colour = false;
  /// Adds every metric as it was read, and the method.
  bool verbose = false;
};

/// The report for a terminal or a log. Every line starts with text of ours.
[[nodiscard]] std::string text(const Analysis& analysis, const TextStyle& style = {});

/// Pads the cells, which must be inert already, into columns.
[[nodiscard]] Strings align(const std::vector<Strings>& rows);

}  // namespace benchpair::report
