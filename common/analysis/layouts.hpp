#pragma once

// Which parts are sampled again in other code layouts.

#include "common/evidence/evidence.hpp"

namespace benchpair {

/// The parts whose regression may be the luck of code layout. The runner samples those again.
[[nodiscard]] std::vector<std::size_t> parts_to_confirm(const Scenario& scenario,
                                                        const ScenarioEvidence& evidence);
/// Those that are sampled again whatever they show, if their code differs, as they are few.
[[nodiscard]] std::vector<std::size_t> parts_to_recheck(const Scenario& scenario,
                                                        const ScenarioEvidence& evidence);
/// The parts that have pairs in other layouts.
[[nodiscard]] std::vector<std::size_t> parts_in_layouts(const Scenario& scenario);

}  // namespace benchpair
