#pragma once

// What the pairs in other code layouts do to the verdicts of the plain build.

#include "common/analysis/rounds.hpp"

namespace benchpair {

/// The benchmarks whose verdict may be the luck of code layout. The runner samples those again.
[[nodiscard]] std::vector<std::size_t> benchmarks_to_confirm(const Scenario& scenario,
                                                             const ScenarioResult& plain);

/// The benchmarks that have pairs in other layouts.
[[nodiscard]] std::vector<std::size_t> benchmarks_in_layouts(const Scenario& scenario);

/// Lets the result `over` the layouts decide wherever it can, and says what came of it.
void apply_confirmation(const Scenario& scenario, const ScenarioResult& over,
                        ScenarioResult& result);

/// Says so if too little of the code moved.
void remark_on_movement(const Scenario& scenario, ScenarioResult& result);

}  // namespace benchpair
