#pragma once

#include <optional>

#include "common/stats/summary.hpp"

namespace benchpair::stats {

/// The sign test's interval for the median, which misses with probability `alpha` at most.
/// Nothing for too few values.
[[nodiscard]] std::optional<Interval> median_interval(Values values, double alpha);

/// An interval for the median that may be looked at after every value: the chance that it ever
/// misses is `alpha` at most. It inverts the sign test's Beta(2, 2) mixture martingale.
[[nodiscard]] std::optional<Interval> median_sequence(Values values, double alpha);
/// The standard error of the median, from the spread of the order statistics around it.
/// Needs three values.
[[nodiscard]] double median_standard_error(Values values);

/// The values further than `distance` from the median, less the median.
[[nodiscard]] Values far_from_median(const Values& values, double distance);

}  // namespace benchpair::stats
