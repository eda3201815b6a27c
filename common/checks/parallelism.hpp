#pragma once

// On one CPU, a program costs the same whether or not its threads can work at once.

#include "common/protocols/part.hpp"

namespace benchpair {

/// From how many threads of each side could run at once, on average.
[[nodiscard]] bool loses_parallelism(const PerSide<double>& threads);

/// On one CPU, that lost parallelism was not measured. On several, that the base did not get them.
[[nodiscard]] Findings check_parallelism(const Part& part, bool lockstep);

}  // namespace benchpair
