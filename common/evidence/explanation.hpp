#pragma once

// Where the extra time of a slowdown goes. It never touches a verdict.

#include "common/artifact/artifact.hpp"
#include "common/stats/summary.hpp"

namespace benchpair {

/// In ms, for one call of the benchmark.
struct FunctionTime {
  /// With the library functions that it calls.
  double self = 0;
  double total = 0;
};

/// A function whose time surely grew. Its names are untrusted.
struct Growth {
  Function function;
  PerSide<FunctionTime> sides;
  double ms = 0;
  /// Of the slowdown.
  double share = 0;
  /// It was never seen on the base; and the function, if any, that the base had in its place.
  bool added = false;
  std::string replaces;
  /// Most of it is in this library function; or, for the kernel and waiting, below this caller.
  std::string via;
};

struct Explanation {
  /// Of each side.
  std::size_t runs = 0;
  PerSide<double> total_ms;
  /// The largest first.
  std::vector<Growth> functions;
};

/// Each side's counts of each stack, summed over its runs.
[[nodiscard]] std::vector<PerSide<double>> summed_counts(const Profile& profile);
/// What one of those counts stands for: ms in one call of the benchmark.
[[nodiscard]] double ms_per_count(const Profile& profile);

[[nodiscard]] Explanation explain(const Profile& profile);

}  // namespace benchpair
