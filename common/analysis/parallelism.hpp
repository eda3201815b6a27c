#pragma once

// On one CPU, a program costs the same whether or not its threads can work at once.

#include "common/analysis/benchmark.hpp"

namespace benchpair {

/// From how many threads of each side could run at once, on average.
[[nodiscard]] bool loses_parallelism(const PerSide<double>& threads);

/// Zero when it was not pinned.
[[nodiscard]] std::size_t cpus_of(const Benchmark& benchmark);

/// On one CPU, says that lost parallelism was not measured. On several, takes back a pass if the
/// base did not get them.
void check_parallelism(const Benchmark& benchmark, ScenarioResult& result);

}  // namespace benchpair
