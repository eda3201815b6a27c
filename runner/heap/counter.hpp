#pragma once

#include "runner/heap/meter.hpp"

namespace benchpair::heap {

/// Counts the heap of the work that one metric is the time of. Each call throws RunError.
class Counter {
 public:
  Counter(ProcessSampler& sampler, const Metric& metric);

  [[nodiscard]] HeapCount count(Side side);
  /// For one call. The work must have been counted.
  [[nodiscard]] Tally tally(Side side, HeapFigure figure);
  /// Whose the latest count was.
  [[nodiscard]] Counters counters() const { return counters_; }

 private:
  [[nodiscard]] Takings run(Side side, bool is_longer, std::optional<HeapFigure> named);
  [[nodiscard]] bool takes_two_runs() const;

  ProcessSampler& sampler_;
  const Metric& metric_;
  Counters counters_;
  std::unique_ptr<Meter> meter_;
  PerSide<bool> was_inspected_;
  std::uint64_t most_named_calls_ = UINT64_MAX;
  /// In the latest count.
  double ms_for_a_call_ = 0;
};

}  // namespace benchpair::heap
