#include "common/stats/median.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/stats/distributions.hpp"

namespace benchpair::stats {
namespace {

/// Leaves out as many values at each end as `is_too_few` allows, which must hold up to some count.
template <typename IsTooFew>
std::optional<Interval> inner_range(Values values, IsTooFew is_too_few) {
  if (values.empty() || !is_too_few(0)) return std::nullopt;
  int outside = 0;
  int too_many = static_cast<int>((values.size() + 1) / 2);
  while (too_many - outside > 1) {
    const int middle = (outside + too_many) / 2;
    (is_too_few(middle) ? outside : too_many) = middle;
  }
  const auto low = values.begin() + outside;
  const auto high = values.end() - 1 - outside;
  std::ranges::nth_element(values, low);
  const double lowest = *low;
  std::nth_element(low, high, values.end());
  return Interval{lowest, *high};
}

/// The log of how much likelier `heads` is under a Beta(2, 2) coin than under a fair one.
double log_evidence(double heads, double tosses) {
  return std::log(6) + std::lgamma(heads + 2) + std::lgamma(tosses - heads + 2) -
         std::lgamma(tosses + 4) + tosses * std::numbers::ln2;
}

}  // namespace

std::optional<Interval> median_interval(Values values, double alpha) {
  const auto count = static_cast<int>(values.size());
  return inner_range(std::move(values),
                     [&](int below) { return 2 * fair_binomial_cdf(below, count) <= alpha; });
}

std::optional<Interval> median_sequence(Values values, double alpha) {
  const auto count = static_cast<double>(values.size());
  return inner_range(std::move(values),
                     [&](int below) { return log_evidence(below, count) >= -std::log(alpha); });
}

double median_standard_error(Values values) {
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  const auto rank =
      static_cast<std::size_t>(std::max(1.0, std::round((count + 1) / 2 - std::sqrt(count))));
  const double coverage =
      1 - 2 * fair_binomial_cdf(static_cast<int>(rank) - 1, static_cast<int>(count));
  return (values[values.size() - rank] - values[rank - 1]) / (2 * normal_critical(coverage));
}

Values far_from_median(const Values& values, double distance) {
  const double centre = median(values);
  Values far;
  for (const double value : values) {
    if (std::abs(value - centre) > distance) far.push_back(value - centre);
  }
  return far;
}

}  // namespace benchpair::stats
