#pragma once

#include "common/protocols/series.hpp"

namespace benchpair {

/// A scenario under the `blocks` protocol.
struct BlocksMember {
  const Scenario* scenario = nullptr;
  std::uint64_t seed = 0;
  /// Every structurally valid attempt.
  Series attempts;
};

/// The scenarios are one max-T family. The results are in their order.
[[nodiscard]] std::vector<Estimates> estimate_blocks(std::span<const BlocksMember> members,
                                                     double effort);

/// Whether a worker's control moved by more than the decision allows during either process.
/// Only `blocks` has such a limit.
[[nodiscard]] bool drifted(const Pair& pair, const Decision& decision);
/// Whether as many attempts as it declared did not drift, with enough in each order.
[[nodiscard]] bool has_all_blocks(const Series& attempts, const Decision& decision);

}  // namespace benchpair
