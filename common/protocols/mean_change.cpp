#include "common/protocols/mean_change.hpp"

#include <algorithm>
#include <cmath>

#include "common/stats/distributions.hpp"
#include "common/stats/mean.hpp"

namespace benchpair {
namespace {

/// Makes the head's over the base's a ratio of costs. The cost of a rate is the time that it takes.
PerSide<stats::Values> as_costs(const Estimate& estimate, PerSide<stats::Values> readings) {
  if (estimate.better == Direction::kLower) return readings;
  const auto is_positive = [](const stats::Values& values) {
    return std::ranges::min(values) >= kAsGoodAsZero;
  };
  if (estimate.measures != MetricKind::kRate || !is_positive(readings.base) ||
      !is_positive(readings.head))
    return {std::move(readings.head), std::move(readings.base)};
  for (const Side side : kSides) {
    for (double& reading : readings[side]) reading = 1 / reading;
  }
  return readings;
}

Mean on_own_scale(const Estimate& estimate, double cost, double worst_cost) {
  const auto shown = [&](double ratio) {
    ratio = std::max(ratio, kAsGoodAsZero);
    return estimate.better == Direction::kLower ? ratio : 1 / ratio;
  };
  return {shown(cost), shown(worst_cost)};
}

}  // namespace

Mean paired_mean(const Estimate& estimate, PerSide<stats::Values> readings, bool spares_worst) {
  const auto [base, head] = as_costs(estimate, std::move(readings));
  const double base_mean = stats::mean(base);
  if (base_mean < kAsGoodAsZero) {
    const double ratio = stats::mean(head) < kAsGoodAsZero ? 1 : 1 / kAsGoodAsZero;
    return on_own_scale(estimate, ratio, ratio);
  }
  stats::Values ratios;
  for (std::size_t i = 0; i < base.size(); ++i) {
    if (base[i] >= kAsGoodAsZero) ratios.push_back(head[i] / base[i]);
  }
  // The mean of these is the ratio of the sides' means, and a slow spell on both still cancels.
  const double usual = stats::median(ratios);
  stats::Values shares;
  for (std::size_t i = 0; i < base.size(); ++i)
    shares.push_back(usual + (head[i] - usual * base[i]) / base_mean);

  const double reach = kHiccup * usual;
  const double mean = stats::mean_despite_hiccups(shares, usual, reach, spares_worst).mean;
  shares.push_back(usual + std::min(reach, kUnseenRun * stats::median_deviation(shares)));
  const auto [cautious, error] = stats::mean_despite_hiccups(shares, usual, reach, spares_worst);
  const double critical =
      stats::t_critical(2 * kMeanConfidence - 1, static_cast<double>(base.size() - 1));
  return on_own_scale(estimate, mean, std::max(mean, cautious + critical * error));
}

Mean unpaired_mean(const Estimate& estimate, PerSide<stats::Values> readings, double confidence) {
  const PerSide<stats::Values> costs = as_costs(estimate, std::move(readings));
  PerSide<stats::MeanWithError> means;
  for (const Side side : kSides) {
    const double usual = stats::median(costs[side]);
    means[side] = stats::mean_despite_hiccups(costs[side], usual, kHiccup * usual, true);
  }
  const double ratio = means.head.mean / means.base.mean;
  const double error = std::hypot(means.base.standard_error / means.base.mean,
                                  means.head.standard_error / means.head.mean);
  const auto fewest = static_cast<double>(std::min(costs.base.size(), costs.head.size()));
  return on_own_scale(estimate, ratio,
                      ratio * (1 + stats::t_critical(confidence, fewest - 1) * error));
}

}  // namespace benchpair
