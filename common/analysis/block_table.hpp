#pragma once

#include "common/analysis/series.hpp"

namespace benchpair {

/// An endpoint with its value in each block, on the log scale.
struct BlockColumn {
  Endpoint endpoint;
  /// Empty when the endpoint has no estimate.
  stats::Values values;
  /// Its interval is one of those that hold together.
  bool in_family = false;
  /// The widest half-width that may decide.
  double precision = 0;
};

/// A ratio column for each of the metrics, and one for each of its limits; then, for each gated
/// size grid, its slope and growth columns.
[[nodiscard]] std::vector<BlockColumn> block_table(const Scenario& scenario,
                                                   std::span<const std::size_t> metrics,
                                                   const Series& blocks, ScenarioResult& result);

}  // namespace benchpair
