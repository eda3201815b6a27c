#pragma once

// From sampled stacks to the functions that got slower. None of it touches a verdict.

#include "common/analysis/result.hpp"

namespace benchpair {

/// Each side's counts of each stack, summed over its runs.
[[nodiscard]] std::vector<PerSide<double>> summed_counts(const Profile& profile);

/// What one of those counts stands for: ms in one call of the benchmark.
[[nodiscard]] double ms_per_count(const Profile& profile);

[[nodiscard]] Explanation explain(const Profile& profile);

}  // namespace benchpair
