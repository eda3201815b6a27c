#pragma once

#include "common/stats/random.hpp"
#include "common/stats/summary.hpp"

namespace benchpair::stats {

/// The means of `resamples` resamples of `values`, drawn with replacement.
[[nodiscard]] Values bootstrap_means(std::span<const double> values, int resamples, Random random);

/// The central share `confidence` of a bootstrap distribution.
[[nodiscard]] Interval percentile_interval(const Values& distribution, double confidence);

}  // namespace benchpair::stats
