#include "common/stats/summary.hpp"

#include <algorithm>
#include <cmath>

namespace benchpair::stats {

double mean(std::span<const double> values) {
  // Summing offsets from the first value keeps the mean of equal values exact.
  double offsets = 0;
  for (const double value : values) offsets += value - values.front();
  return values.front() + offsets / static_cast<double>(values.size());
}

double variance(std::span<const double> values) {
  if (values.size() < 2) return 0;
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return squares / static_cast<double>(values.size() - 1);
}

double median(Values values) {
  return quantile(std::move(values), 0.5);
}

double median_deviation(Values values) {
  const double centre = median(values);
  for (double& value : values) value = std::abs(value - centre);
  return median(std::move(values));
}

double quantile(Values values, double p) {
  const double position = p * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::nth_element(values.begin(), below, values.end());
  const double fraction = position - std::floor(position);
  if (fraction == 0) return *below;
  return *below + fraction * (*std::min_element(below + 1, values.end()) - *below);
}

Summary summarize(Values values) {
  Summary summary{
      .median = median(values), .mean = mean(values), .sd = std::sqrt(variance(values))};
  const auto rank = static_cast<std::ptrdiff_t>((values.size() * 95 + 99) / 100);
  std::nth_element(values.begin(), values.begin() + rank - 1, values.end());
  summary.p95 = *(values.begin() + rank - 1);
  return summary;
}

}  // namespace benchpair::stats
