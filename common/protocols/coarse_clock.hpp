#pragma once

#include "common/evidence/estimate.hpp"

namespace benchpair {

/// How far one tick of a coarse CPU clock can move a gated ratio; none where that is no concern.
[[nodiscard]] std::optional<stats::Interval> within_one_tick(const Scenario& scenario,
                                                             const Estimate& estimate);

/// Makes the intervals at least that wide. Readings that all fall on one tick have no spread.
void widen_by_clock(const Scenario& scenario, std::vector<Estimate>& estimates);

}  // namespace benchpair
