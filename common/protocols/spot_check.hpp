#pragma once

// A benchmark that touches nothing that differs gets a few short pairs, in case something was
// missed. The runner follows this rule as they come, and the analyzer follows it again. Where many
// are reached, they get those too, which only set their order.

#include "common/evidence/evidence.hpp"
#include "common/protocols/part.hpp"

namespace benchpair {

enum class Spot { kGoesOn, kLooksTheSame, kLooksWorse };

[[nodiscard]] Spot read_spot_check(const Part& part);
[[nodiscard]] Series whole_spots(const Part& part);
[[nodiscard]] Estimates spot_estimates(const Part& part);

}  // namespace benchpair
