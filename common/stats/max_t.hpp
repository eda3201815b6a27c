#pragma once

#include <array>

#include "common/stats/random.hpp"
#include "common/stats/summary.hpp"

namespace benchpair::stats {

/// One endpoint's value in each block, split by which side ran first. Each order needs two blocks.
using Strata = std::array<Values, 2>;

struct StratifiedMean {
  /// The mean of the two orders' means, in which a penalty for running first cancels.
  double estimate = 0;
  double standard_error = 0;
  /// The second order's mean less the first's.
  double order_effect = 0;
  /// The pooled spread of blocks within an order.
  double sd = 0;
};

[[nodiscard]] StratifiedMean stratified_mean(const Strata& strata);

/// Endpoints that were measured in the same blocks, and are therefore resampled together.
struct ResampledGroup {
  std::vector<Strata> endpoints;
  Random random{0};
};

struct MaxT {
  /// Estimate ± this many standard errors covers all endpoints at once.
  double critical = 0;
  /// Resampled endpoints that moved with no spread, and so used the observed standard error.
  std::size_t degenerate = 0;
};

/// The studentized max-T bootstrap. Whole blocks are resampled within each order, each group on its
/// own, and the maximum is taken over all of them.
[[nodiscard]] MaxT max_t(std::span<const ResampledGroup> groups, int resamples, double confidence);

}  // namespace benchpair::stats
