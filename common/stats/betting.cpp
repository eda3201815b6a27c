#include "common/stats/betting.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace benchpair::stats {
namespace {

struct Plan {
  /// The most of the wealth that one value wins or loses.
  double stake;
  /// The distance from the point at which it does.
  double reach;
};

/// High stakes decide a clear case in few values. Low ones survive a close or a noisy one.
constexpr std::array<Plan, 16> kPlans{{{0.97, 1e-13},
                                       {0.97, 0.01},
                                       {0.97, 0.02},
                                       {0.97, 0.04},
                                       {0.97, 0.08},
                                       {0.97, 0.2},
                                       {0.75, 0.005},
                                       {0.75, 0.02},
                                       {0.75, 0.05},
                                       {0.75, 0.15},
                                       {0.75, 0.5},
                                       {0.35, 0.003},
                                       {0.35, 0.02},
                                       {0.35, 0.1},
                                       {0.12, 0.003},
                                       {0.12, 0.03}}};
/// Beyond every plan's reach.
constexpr double kFar = 1;

/// The first plan bets on the side of the point alone. In a large suite it starts with just enough
/// of the wealth to decide at the earliest look at which values that all lie on one side can.
double share_of_first_plan(double alpha) {
  constexpr double kEqualShare = 1.0 / kPlans.size();
  constexpr double kMostShare = 0.5;
  constexpr double kEarliestLook = 12;
  const double gain = 1 + kPlans[0].stake;
  double share = 1.0001 * 2 / alpha / std::pow(gain, kEarliestLook);
  while (share > kMostShare) share /= gain * gain;
  return std::max(share, kEqualShare);
}

double log_wealth(std::span<const double> values, double point, double sign, double first_share) {
  // A product of this many factors can neither overflow nor vanish.
  constexpr std::size_t kChunk = 128;
  std::array<double, kPlans.size()> logs{};
  for (std::size_t start = 0; start < values.size(); start += kChunk) {
    for (std::size_t i = 0; i < kPlans.size(); ++i) {
      const double slope = sign / kPlans[i].reach;
      double wealth = 1;
      for (const double value : values.subspan(start, std::min(kChunk, values.size() - start)))
        wealth *= 1 + kPlans[i].stake * std::clamp((value - point) * slope, -1.0, 1.0);
      logs[i] += std::log(wealth);
    }
  }
  const double most = *std::ranges::max_element(logs);
  double sum = 0;
  for (std::size_t i = 0; i < logs.size(); ++i)
    sum +=
        std::exp(logs[i] - most) * (i == 0 ? first_share : (1 - first_share) / (kPlans.size() - 1));
  return most + std::log(sum);
}

bool is_sure(std::span<const double> values, double point, double sign, double alpha) {
  if (values.empty()) return false;
  // Values that never vary, such as a count's, are as clear beside the point as far from it.
  const bool is_constant = std::ranges::count(values, values.front()) == std::ssize(values);
  if (is_constant && sign * (values.front() - point) > 0) point -= sign * kFar;
  return log_wealth(values, point, sign, share_of_first_plan(alpha)) >= std::log(2 / alpha);
}

/// The last point that the values are surely beyond, between one that they are and one that they
/// are not.
double boundary(std::span<const double> values, double sure, double unsure, double sign,
                double alpha) {
  constexpr int kHalvings = 48;
  for (int i = 0; i < kHalvings && std::abs(unsure - sure) > 1e-12; ++i) {
    const double middle = (sure + unsure) / 2;
    (is_sure(values, middle, sign, alpha) ? sure : unsure) = middle;
  }
  return unsure;
}

}  // namespace

bool surely_above(std::span<const double> values, double point, double alpha) {
  return is_sure(values, point, 1, alpha);
}

bool surely_below(std::span<const double> values, double point, double alpha) {
  return is_sure(values, point, -1, alpha);
}

std::optional<Interval> centre_sequence(std::span<const double> values, double alpha) {
  if (values.empty()) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(values);
  if (!surely_above(values, least - kFar, alpha)) return std::nullopt;
  const double low = boundary(values, least - kFar, most, 1, alpha);
  const double high = boundary(values, most + kFar, least, -1, alpha);
  // Lopsided values have no one centre: the plans disagree, and the bounds may cross.
  return Interval{std::min(low, high), std::max(low, high)};
}

std::size_t fewest_for_centre(double alpha) {
  Values clear(2, kFar);
  while (!surely_above(clear, 0, alpha)) clear.resize(clear.size() + 2, kFar);
  return clear.size();
}

double interquartile_mean(Values values) {
  std::ranges::sort(values);
  const std::size_t outer = values.size() == 3 ? 1 : values.size() / 4;
  const auto middle = std::span(values).subspan(outer, values.size() - 2 * outer);
  return std::clamp(mean(middle), middle.front(), middle.back());
}

}  // namespace benchpair::stats
