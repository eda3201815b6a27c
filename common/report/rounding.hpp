#pragma once

#include <optional>
#include <string>

#include "common/stats/summary.hpp"

namespace benchpair::report {

/// An estimate with the digits that its interval supports.
struct Rounded {
  double estimate = 0;
  /// Rounded outwards. None where it would be a point.
  std::optional<stats::Interval> interval;
  int decimals = 0;

  [[nodiscard]] std::string text(double value) const;
  /// With a plus before what is above zero.
  [[nodiscard]] std::string signed_text(double value) const;
};

/// Keeps at least `fewest_decimals` of an estimate under 100, and two digits of a larger one. It
/// keeps more if a bound would otherwise land on one of the `landmarks`, such as zero or the
/// threshold, and so seem to contradict the verdict.
[[nodiscard]] Rounded round_estimate(double estimate, std::optional<stats::Interval> interval,
                                     const stats::Values& landmarks, int fewest_decimals = 0);

}  // namespace benchpair::report
