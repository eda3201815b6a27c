#pragma once

#include "common/protocols/series.hpp"

namespace benchpair {

/// Describes each metric by the mean of its trials' median ratios. It gates nothing.
[[nodiscard]] Estimates estimate_trials(const Scenario& scenario, const Series& series,
                                        std::uint64_t seed, int resamples);

/// Whether the rows that the scenario's gates select are all stable.
[[nodiscard]] bool trials_are_stable(const Scenario& scenario, const Series& series);

}  // namespace benchpair
