#pragma once

// What lockstep changes in the estimates of any protocol.

#include "common/protocols/part.hpp"

namespace benchpair {

/// Whether CPU time stands for wall time under that pairing.
[[nodiscard]] bool is_judged_by_cpu(const Scenario& scenario, bool lockstep);
/// What a protocol then goes by: the scenario without its pairs, and with the gate on wall time
/// moved to CPU time.
[[nodiscard]] Scenario gated_on_cpu(const Scenario& scenario);

/// Records the pairing in the estimates of a part, and lets its audit pairs speak: they give the
/// wall time, and where they contradict a regression, its interval reaches to what they read.
void take_in_pairing(const Part& part, const PairingChoice& choice, Estimates& result);

}  // namespace benchpair
