#pragma once

// Whether all that should be compared was compared, and with the same benchmark on both sides.

#include "common/evidence/evidence.hpp"

namespace benchpair {

/// `all` has the scenario's other slices, if any.
[[nodiscard]] Findings check_coverage(const Scenario& scenario, std::span<const Scenario> all = {});
/// One for each gated estimate whose sides ran different versions of its benchmark.
[[nodiscard]] Findings check_benchmark_text(const Scenario& scenario,
                                            const std::vector<Estimate>& estimates);
/// What the sides had in common.
[[nodiscard]] Findings check_sharing(const Scenario& scenario);
/// The rules in `benchmarks` that match nothing.
[[nodiscard]] Findings check_patterns(const Scenario& scenario);

}  // namespace benchpair
