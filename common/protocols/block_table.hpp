#pragma once

#include "common/protocols/series.hpp"

namespace benchpair {

/// An estimate in the making, with its value in each block, on the log scale.
struct BlockColumn {
  Estimate estimate;
  /// Empty where it needs no statistics, or allows none.
  stats::Values values;
  /// Its interval is one of those that hold together.
  bool in_family = false;
  /// Of a ratio or a limit: the real values, zeros too. A limit has 1 for the base.
  PerSide<stats::Values> readings;
};

/// A ratio column for each of the metrics, and one for each of its limits; then, for each gated
/// size grid, its slope and growth columns.
[[nodiscard]] std::vector<BlockColumn> block_table(const Scenario& scenario,
                                                   std::span<const std::size_t> metrics,
                                                   const Series& blocks);

}  // namespace benchpair
