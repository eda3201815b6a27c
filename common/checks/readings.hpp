#pragma once

#include "common/evidence/evidence.hpp"

namespace benchpair {

/// What the readings behind each gated estimate hold against it, or leave unsaid.
[[nodiscard]] Findings check_readings(const Scenario& scenario,
                                      const std::vector<Estimate>& estimates);

}  // namespace benchpair
