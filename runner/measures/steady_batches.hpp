#pragma once

// Which of a worker's batches show its steady state. A compiler, a growing heap or the host's page
// faults can slow one process for a second. Lockstep does not cancel that, and one such pair widens
// every interval of `blocks`.

#include <functional>

#include "runner/measures/metric_table.hpp"

namespace benchpair {

inline constexpr std::size_t kRoundsToWatch = 10;

/// From the times of a process's first `kRoundsToWatch` rounds: how many do not count.
[[nodiscard]] std::size_t rounds_to_warm_up(const Readings& round_ms);

/// Batches that ran in lockstep with each other, and whose median counts.
struct BatchSeries {
  PerSide<std::vector<Reading>*> batches;
  /// Adds one to each side.
  std::function<void()> time_again;
  /// The head's time over the base's, as other batches of these processes have it, if any.
  std::optional<double> likely_ratio;
};

/// The head's median over the base's.
[[nodiscard]] double usual_ratio(const PerSide<std::span<const Reading>>& batches);

/// A short series whose batches disagree about the change goes on until its latest ones agree, and
/// keeps only those. One that never does keeps all, and the whole takes at most 3 times as long.
void outlast_disturbances(std::span<const BatchSeries> all);

}  // namespace benchpair
