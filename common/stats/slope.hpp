#pragma once

#include "common/stats/summary.hpp"

namespace benchpair::stats {

/// The least-squares slope of each series against `x`, which needs two distinct values.
[[nodiscard]] Values slopes(std::span<const double> x, std::span<const Values> series);

}  // namespace benchpair::stats
