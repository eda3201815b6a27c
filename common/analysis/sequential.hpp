#pragma once

#include "common/analysis/series.hpp"

namespace benchpair {

/// Whether the rule is consulted after this many pairs: every second one at first, then about
/// every 3% more, so that replaying a long series stays cheap.
[[nodiscard]] bool is_look(std::size_t pairs);

/// The pairs that a scenario needs before it can have any interval.
[[nodiscard]] std::size_t fewest_pairs(const Scenario& scenario, const Series& series);

/// Judges the series as it stands, and tells whether sampling stops here.
[[nodiscard]] bool stops_after(const Scenario& scenario, const Series& series,
                               bool budget_is_spent);

/// Replays the stopping rule, and judges the series at its first stopping point. `all` is every
/// pair of the scenario, whose time counts against the budget, and which `series` points into.
void analyze_sequential(const Scenario& scenario, std::span<const Pair> all, const Series& series,
                        ScenarioResult& result);

}  // namespace benchpair
