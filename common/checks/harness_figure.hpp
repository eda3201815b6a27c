#pragma once

// Whether we measured what a benchmark's own harness reports.

#include "common/protocols/part.hpp"

namespace benchpair {

/// A time as it is, and for a rate the ms of one.
[[nodiscard]] double cost_of(const Metric& metric, double value);
/// The least factor between any of these and any of those; infinite if there are none.
[[nodiscard]] double closest_factor(const Readings& these, const Readings& those);
/// The same, unless our median is further off than a machine's changes of speed explain: a cost
/// that most processes have is not excused by one that lacks it.
[[nodiscard]] double gap_to_harness(const Readings& ours, const Readings& harness);

/// One finding for each gated estimate of a benchmark whose figures disagree.
[[nodiscard]] Findings check_harness_figures(const Scenario& scenario,
                                             std::span<const Estimate> estimates);
/// The same by the index of the benchmark.
[[nodiscard]] std::map<std::size_t, Finding> against_harness_figures(const Scenario& scenario);

}  // namespace benchpair
