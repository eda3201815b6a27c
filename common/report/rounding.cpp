#include "common/report/rounding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace benchpair::report {
namespace {

/// What arithmetic leaves of a zero.
constexpr double kDust = 1e-9;
constexpr int kMostDecimalsOfAnInterval = 2;
constexpr int kMostDecimalsOfAPoint = 6;

int exponent_of(double value) {
  return static_cast<int>(std::floor(std::log10(std::clamp(std::abs(value), kDust, 1e300))));
}

int side_of(double value, double landmark) {
  if (std::abs(value - landmark) <= kDust) return 0;
  return value > landmark ? 1 : -1;
}

/// `decimals` may be negative.
Rounded round_to(double estimate, const std::optional<stats::Interval>& interval, int decimals) {
  const double step = std::pow(10, -decimals);
  // Adding zero turns -0 into 0.
  Rounded rounded{.estimate = std::round(estimate / step) * step + 0.0,
                  .decimals = std::max(decimals, 0)};
  if (interval) {
    rounded.interval = {std::floor(interval->low / step + kDust) * step + 0.0,
                        std::ceil(interval->high / step - kDust) * step + 0.0};
  }
  return rounded;
}

}  // namespace

std::string Rounded::text(double value) const {
  return std::abs(value) < 1e12 ? fmt::format("{:.{}f}", value, decimals)
                                : fmt::format("{:.1e}", value);
}

std::string Rounded::signed_text(double value) const {
  return (value > 0 ? "+" : "") + text(value);
}

Rounded round_estimate(double estimate, std::optional<stats::Interval> interval,
                       const stats::Values& landmarks, int fewest_decimals) {
  const int two_digits = 1 - exponent_of(estimate);
  const int fewest = std::min(fewest_decimals, two_digits + fewest_decimals);
  if (!interval) return round_to(estimate, interval, fewest);
  interval = {std::min(interval->low, estimate), std::max(interval->high, estimate)};
  if (interval->high - interval->low <= kDust) interval.reset();
  if (!interval && std::abs(estimate) <= kDust) return {.decimals = fewest_decimals};

  const int most = interval ? kMostDecimalsOfAnInterval : kMostDecimalsOfAPoint;
  // The interval is then 5 to 50 steps wide.
  const int supported = interval ? -exponent_of((interval->high - interval->low) / 5) : two_digits;
  const auto bounds = interval.value_or(stats::Interval{estimate, estimate});
  for (int decimals = std::max(supported, fewest); decimals < most; ++decimals) {
    const Rounded rounded = round_to(estimate, interval, decimals);
    const auto shown =
        rounded.interval.value_or(stats::Interval{rounded.estimate, rounded.estimate});
    if (std::ranges::all_of(landmarks, [&](double landmark) {
          return side_of(shown.low, landmark) == side_of(bounds.low, landmark) &&
                 side_of(shown.high, landmark) == side_of(bounds.high, landmark);
        }))
      return rounded;
  }
  return round_to(estimate, interval, most);
}

}  // namespace benchpair::report
