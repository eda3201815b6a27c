#include "common/evidence/estimate.hpp"

#include <algorithm>
#include <cmath>

namespace benchpair {

bool is_beyond(const Estimate& estimate, double value, double limit) {
  return (estimate.better == Direction::kLower ? value - limit : limit - value) > kRoundingError;
}

Position position_of_interval(const Estimate& estimate) {
  if (!estimate.interval || !estimate.limit) return Position::kUnknown;
  const bool low_is_beyond = is_beyond(estimate, estimate.interval->low, *estimate.limit);
  if (low_is_beyond != is_beyond(estimate, estimate.interval->high, *estimate.limit))
    return Position::kEitherSide;
  return low_is_beyond ? Position::kBeyond : Position::kWithin;
}

Position position_of(const Estimate& estimate) {
  // A time of zero only says that the clock was too coarse.
  if (estimate.measures != MetricKind::kTime) {
    const bool rose = estimate.irregularity == Irregularity::kRoseFromZero;
    if (estimate.irregularity == Irregularity::kZeroOnBothSides) return Position::kWithin;
    if (rose || estimate.irregularity == Irregularity::kFellToZero)
      return rose == (estimate.better == Direction::kLower) ? Position::kBeyond : Position::kWithin;
  }
  const Position position = position_of_interval(estimate);
  const bool mean_may_be_beyond =
      estimate.mean && is_beyond(estimate, estimate.mean->bound, estimate.limit.value_or(1));
  return position == Position::kWithin && mean_may_be_beyond ? Position::kEitherSide : position;
}

double worse_bound(const Estimate& estimate) {
  const auto [low, high] = estimate.interval.value_or(stats::Interval{1, 1});
  return estimate.better == Direction::kLower ? high : low;
}

double on_log_scale(const Estimate& estimate, double value) {
  return estimate.kind == Kind::kSlope ? value : std::log(std::max(value, kAsGoodAsZero));
}

double log_limit(const Estimate& estimate) {
  return on_log_scale(estimate, estimate.limit.value_or(1));
}

double threshold_of(const Estimate& estimate) {
  return std::expm1(std::abs(log_limit(estimate)));
}

double large_change(const Estimate& estimate) {
  const double limit = estimate.limit.value_or(1);
  if (estimate.kind == Kind::kSlope) return limit + std::log2(1 + kLargeExcess);
  const double factor =
      1 + kLargeExcess / (estimate.kind == Kind::kRatio ? 1 + threshold_of(estimate) : 1);
  return estimate.better == Direction::kLower ? limit * factor : limit / factor;
}

bool has_moved(const Estimate& estimate, double by) {
  return estimate.kind == Kind::kRatio && estimate.interval &&
         (estimate.interval->low > 1 || estimate.interval->high < 1) &&
         std::abs(std::log(estimate.estimate.value_or(1))) > std::log1p(by);
}

bool has_improved(const Estimate& estimate) {
  if (estimate.reached == false) return false;
  const bool lower_is_better = estimate.better == Direction::kLower;
  if (estimate.irregularity ==
      (lower_is_better ? Irregularity::kFellToZero : Irregularity::kRoseFromZero))
    return true;
  return has_moved(estimate, threshold_of(estimate)) && (estimate.estimate < 1) == lower_is_better;
}

}  // namespace benchpair
