#pragma once

#include "common/report/rows.hpp"

namespace benchpair::report {

/// The answer in one line, with the threshold: "Regression: parse is 12% slower (threshold 5%)".
/// Without `inert` it names no benchmark, and so holds no untrusted text.
[[nodiscard]] std::string headline(const Analysis& analysis, const Inert& inert = {});

/// The description of its commit status, in our own words alone.
[[nodiscard]] std::string status_words(const Analysis& analysis);

}  // namespace benchpair::report
