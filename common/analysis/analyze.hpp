#pragma once

#include "common/analysis/effort.hpp"
#include "common/analysis/result.hpp"

namespace benchpair {

/// Computes every statistic and verdict from the raw observations and recorded decisions.
[[nodiscard]] Analysis analyze(const Artifact& artifact, double effort = kFullEffort);

/// Adds the analysis of another artifact, called `source`, to a report of several.
void append(Analysis& whole, Analysis part, const std::string& source);

/// Why the pair shows that the two sides computed different results; empty if it does not.
[[nodiscard]] std::string checksum_mismatch(const Scenario& scenario, const Pair& pair);

}  // namespace benchpair
