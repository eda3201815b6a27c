#pragma once

#include <span>
#include <vector>

namespace benchpair::stats {

using Values = std::vector<double>;

struct Interval {
  double low = 0;
  double high = 0;
};

struct Summary {
  double median = 0;
  double mean = 0;
  double sd = 0;
  /// The ⌈0.95 n⌉-th smallest value.
  double p95 = 0;
};

// Each of these needs at least one value.

[[nodiscard]] double mean(std::span<const double> values);
/// With n − 1 in the denominator; zero for a single value, and exactly zero for equal ones.
[[nodiscard]] double variance(std::span<const double> values);
[[nodiscard]] double median(Values values);
/// The median distance from the median.
[[nodiscard]] double median_deviation(Values values);
/// Interpolated at p (n − 1), as R and NumPy do by default.
[[nodiscard]] double quantile(Values values, double p);
[[nodiscard]] Summary summarize(Values values);

}  // namespace benchpair::stats
