#pragma once

#include <span>

#include "common/analysis/series.hpp"

namespace benchpair {

/// A scenario under the `blocks` protocol, and where its result goes.
struct BlocksMember {
  const Scenario* scenario = nullptr;
  std::uint64_t seed = 0;
  /// Every structurally valid attempt.
  Series attempts;
  ScenarioResult* result = nullptr;
};

/// Gates the scenarios as one max-T family.
void analyze_blocks(std::span<const BlocksMember> members, double effort);

/// Whether a worker's control moved by more than the decision allows during either process.
/// Only `blocks` has such a limit.
[[nodiscard]] bool drifted(const Pair& pair, const Decision& decision);

}  // namespace benchpair
