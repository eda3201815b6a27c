#pragma once

#include "common/analysis/result.hpp"

namespace benchpair::report {

/// The report for a terminal or a log. Every line starts with text of ours.
[[nodiscard]] std::string text(const Analysis& analysis, bool colour);

/// Pads the cells, which must be inert already, into columns.
[[nodiscard]] Strings align(const std::vector<Strings>& rows);

}  // namespace benchpair::report
