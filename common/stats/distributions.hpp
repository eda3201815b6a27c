#pragma once

namespace benchpair::stats {

/// The multiple of a standard error that gives a two-sided Student interval.
[[nodiscard]] double t_critical(double confidence, double degrees_of_freedom);

[[nodiscard]] double normal_critical(double confidence);

/// P(X ≤ count) for the heads X in `tosses` fair tosses.
[[nodiscard]] double fair_binomial_cdf(int count, int tosses);

}  // namespace benchpair::stats
