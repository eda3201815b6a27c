#pragma once

#include "common/analysis/series.hpp"

namespace benchpair {

/// Compares results that another tool saved: one pair, whose readings are all the observations.
void analyze_unpaired(const Scenario& scenario, ScenarioResult& result);

}  // namespace benchpair
