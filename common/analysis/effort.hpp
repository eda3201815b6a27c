#pragma once

#include <algorithm>
#include <cstddef>

namespace benchpair {

/// Resamples times the values resampled that one analysis may spend: a few seconds' worth.
inline constexpr double kFullEffort = 2e9;

/// All `declared` resamples while `effort` allows, and fewer for a huge artifact. It depends on the
/// artifact alone, so every machine draws the same ones.
[[nodiscard]] inline int affordable_resamples(int declared, std::size_t values, double effort) {
  constexpr double kFewest = 1000;
  const double affordable = effort / static_cast<double>(std::max<std::size_t>(values, 1));
  return static_cast<int>(std::min<double>(declared, std::max(affordable, kFewest)));
}

}  // namespace benchpair
