#pragma once

// The order of a worker's timed batches, as indexes into its cases. Each workload has `sizes` cases
// in a row. They always follow each other closely, so that its growth is read at one speed of the
// machine. Their order is drawn for each round, or a collection or a compiler that comes after so
// much work would hit the same size in every process.

#include <vector>

#include "common/stats/random.hpp"

namespace benchpair {

/// How many rounds a process has for a mean. A round is one batch of each case.
[[nodiscard]] std::size_t rounds_for_mean(std::size_t sizes);
/// For a median, where one round takes a side that long. Lockstep needs fewer.
[[nodiscard]] std::size_t rounds_for_median(double round_ms, bool is_for_lockstep);

/// For a mean, to which another workload's garbage must not add.
[[nodiscard]] std::vector<std::size_t> one_workload_at_a_time(std::size_t cases, std::size_t sizes,
                                                              std::size_t rounds,
                                                              stats::Random& random);

/// For a median. A compiler or a growing heap disturbs a process for some hundred milliseconds,
/// which spoils few batches of each case when they are spread over the whole process.
[[nodiscard]] std::vector<std::size_t> spread_over_the_process(std::size_t cases, std::size_t sizes,
                                                               std::size_t rounds,
                                                               stats::Random& random);

}  // namespace benchpair
