#pragma once

// What makes a scenario a failure, whatever its times.

#include "common/evidence/finding.hpp"

namespace benchpair {

/// If the pair shows that the two sides computed different results.
[[nodiscard]] std::optional<Finding> check_results(const Scenario& scenario, const Pair& pair);

/// Whether the part has had a lockstep pair without a failure. Sides that clash over a port, a
/// lock or a file do so at once, so a failure after that is the program's own.
[[nodiscard]] bool has_survived_lockstep(const Scenario& scenario, std::size_t part);

/// The first that there is, as the others may follow from it.
[[nodiscard]] std::optional<Finding> check_correctness(const Scenario& scenario);

}  // namespace benchpair
