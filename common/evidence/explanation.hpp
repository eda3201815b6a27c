#pragma once

// Where the extra time or memory of a regression goes. It never touches a verdict.

#include "common/artifact/artifact.hpp"
#include "common/stats/summary.hpp"

namespace benchpair {

/// For one call of the benchmark: in ms, or in the unit of a figure of the heap.
struct FunctionTime {
  /// With the library functions that it calls.
  double self = 0;
  double total = 0;
};

/// A function whose time surely grew. Its names are untrusted.
struct Growth {
  Function function;
  PerSide<FunctionTime> sides;
  double amount = 0;
  /// Of the slowdown.
  double share = 0;
  /// It was never seen on the base; and the function, if any, that the base had in its place.
  bool added = false;
  std::string replaces;
  /// Most of it is in this library function; or, for the kernel and waiting, below this caller.
  std::string via;
};

/// A figure of the heap that rose with a time.
struct HeapRise {
  HeapFigure figure = HeapFigure::kAllocations;
  PerSide<double> values;
  /// Untrusted: the one in which it rose most, if that is known.
  std::string function;
};

struct Explanation {
  /// Of each side.
  std::size_t runs = 0;
  PerSide<double> totals;
  /// The largest first.
  std::vector<Growth> functions;
  /// What it is of, if not of time.
  std::optional<HeapFigure> figure;
  std::optional<HeapRise> heap;
  /// Otherwise its amounts are for a whole command.
  bool is_for_a_call = false;
};

/// Each side's counts of each stack, summed over its runs.
[[nodiscard]] std::vector<PerSide<double>> summed_counts(const Profile& profile);
/// What one of those counts stands for in one call of the benchmark.
[[nodiscard]] double worth_of_count(const Profile& profile);

[[nodiscard]] Explanation explain(const Profile& profile);

}  // namespace benchpair
