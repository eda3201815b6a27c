#pragma once

#include "common/analysis/benchmark.hpp"

namespace benchpair {

/// Replays the choice of pairing and the stopping rule for each of the scenario's benchmarks.
void analyze_sequential(const Scenario& scenario, ScenarioResult& result);

// What both editions of the rule share.

/// Whether the rule is consulted after this many pairs: every second one at first, then about
/// every 3% more, so that replaying a long series stays cheap.
[[nodiscard]] bool is_look(std::size_t pairs);

/// Takes back the passes of a series that is unbalanced, too short, or not `ended` by its rule or
/// its budget.
void remark_on_series(const Series& series, std::size_t fewest_pairs, bool ended,
                      ScenarioResult& result);

[[nodiscard]] Note floor_not_reached(const Decision& decision);

}  // namespace benchpair
