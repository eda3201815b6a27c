#pragma once

// Counts of the heap, which are taken in runs of their own after the timed pairs.

#include <optional>
#include <string>
#include <vector>

#include "common/artifact/side.hpp"

namespace benchpair {

enum class HeapFigure { kAllocations, kAllocated, kPeak };
template <>
struct Names<HeapFigure> {
  static constexpr std::array kValues{"allocations", "allocated", "peak-heap"};
};
inline constexpr std::array kHeapFigures{HeapFigure::kAllocations, HeapFigure::kAllocated,
                                         HeapFigure::kPeak};

[[nodiscard]] constexpr const char* unit_of(HeapFigure figure) {
  return figure == HeapFigure::kAllocations ? "" : "B";
}

/// The schema has the same number.
inline constexpr std::size_t kMostHeapPairs = 200;

/// What one process gave for so many calls: a whole command, or a benchmark's timed part.
struct HeapRun {
  double calls = 1;
  /// None for a figure that its runtime does not have.
  std::array<std::optional<double>, kHeapFigures.size()> totals;

  [[nodiscard]] auto& operator[](HeapFigure figure) {
    return totals.at(static_cast<std::size_t>(figure));
  }
  [[nodiscard]] const auto& operator[](HeapFigure figure) const {
    return totals.at(static_cast<std::size_t>(figure));
  }
};

/// One side of a pair.
struct HeapCount {
  HeapRun run;
  /// With fewer calls, so that what happens only once cancels.
  std::optional<HeapRun> shorter;
  /// The totals are from figures for one call that the runtime has rounded down.
  bool is_floored = false;

  /// Whether the two runs differ enough for their difference to tell more than the longer alone.
  [[nodiscard]] bool has_difference() const;
  /// For one call: in hundredths of an allocation, or in whole bytes.
  [[nodiscard]] std::optional<double> figure(HeapFigure which) const;
};

/// The counts of the work that one metric is the time of. The sides have equally many.
struct HeapSeries {
  std::size_t metric = 0;
  PerSide<std::vector<HeapCount>> counts;
};

/// Whose counters tell.
enum class Counters { kMalloc, kGo, kNode, kJvm, kNone };

/// Empty if they have the figure.
[[nodiscard]] std::string why_not_counted(Counters counters, HeapFigure figure);

}  // namespace benchpair
