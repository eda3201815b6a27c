#pragma once

#include "common/stats/summary.hpp"

namespace benchpair::stats {

struct MeanWithError {
  double mean = 0;
  double standard_error = 0;
};

/// The mean of at least two values that have hiccups, which lie further than `reach` from the
/// `centre`.
///
/// In the standard error, a hiccup counts as `reach` away. In the mean it counts in full, but the
/// lowest value is raised to the next lowest, as one hiccup must not hide many slow values. With
/// `spares_highest`, the highest is lowered likewise. Neither is moved to within `reach`.
[[nodiscard]] MeanWithError mean_despite_hiccups(Values values, double centre, double reach,
                                                 bool spares_highest);

}  // namespace benchpair::stats
