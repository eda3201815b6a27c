#pragma once

#include "common/protocols/series.hpp"

namespace benchpair {

/// Compares results that another tool saved: one pair, whose readings are all the observations.
[[nodiscard]] Estimates estimate_unpaired(const Scenario& scenario);

/// Of the side that has fewer.
[[nodiscard]] std::size_t count_saved_samples(const Scenario& scenario, std::size_t metric);

}  // namespace benchpair
