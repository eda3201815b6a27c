#include "common/stats/bootstrap.hpp"

namespace benchpair::stats {

Values bootstrap_means(std::span<const double> values, int resamples, Random random) {
  Values means(static_cast<std::size_t>(resamples));
  for (double& resampled : means) {
    double offsets = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      offsets += values[random.below(values.size())] - values.front();
    }
    resampled = values.front() + offsets / static_cast<double>(values.size());
  }
  return means;
}

Interval percentile_interval(const Values& distribution, double confidence) {
  const double tail = (1 - confidence) / 2;
  return {quantile(distribution, tail), quantile(distribution, 1 - tail)};
}

}  // namespace benchpair::stats
