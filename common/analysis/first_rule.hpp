#pragma once

// The first edition of the rules for checking lockstep and for stopping. Nothing is sampled under
// it any more, and artifacts of format 2 must keep their verdicts, so it never changes.

#include "common/analysis/pairing.hpp"

namespace benchpair::first_rule {

[[nodiscard]] PairingChoice choose_pairing(const Benchmark& whole);

/// Judges the series at its first stopping point. `scenario` has the gates that it is judged by.
void analyze_sequential(const Scenario& scenario, const Benchmark& whole, const Series& series,
                        ScenarioResult& result);

/// The log ratio of the two sides' summed turns in each lockstep pair.
[[nodiscard]] stats::Values turn_log_ratios(const Series& series);

}  // namespace benchpair::first_rule
