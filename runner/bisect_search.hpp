#pragma once

#include <functional>
#include <optional>

namespace benchpair {

/// A measured slowdown, as a share of the whole one between the two ends.
struct Step {
  double share = 0;
  /// Its interval lies wholly on one side of a half.
  bool is_clear = false;
};

/// Compares two commits by their index; nothing when the second cannot be built or run.
using MeasureStep = std::function<std::optional<Step>(std::size_t base, std::size_t head)>;

/// The slowdown came after commit `good`, and no later than commit `bad`.
struct Suspects {
  std::size_t good = 0;
  std::size_t bad = 0;
  /// One measured step from `good` to `bad` holds most of it.
  bool is_confirmed = false;
};

/// Searches the commits between 0, which is good, and `last`, which is bad.
[[nodiscard]] Suspects search_commits(std::size_t last, const MeasureStep& measure);

}  // namespace benchpair
