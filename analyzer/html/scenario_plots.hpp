#pragma once

#include "common/judge/result.hpp"

namespace benchpair::html {

/// Both distributions and the ratios in run order, for the metrics that matter most; and the
/// scaling of each size grid.
[[nodiscard]] std::string scenario_plots(const Scenario& scenario, const ScenarioResult& result);

}  // namespace benchpair::html
