#pragma once

#include "common/analysis/result.hpp"

namespace benchpair {

/// Takes back a verdict on CPU time that one tick of a coarse clock could have turned.
void check_cpu_clock(const Scenario& scenario, ScenarioResult& result);

}  // namespace benchpair
