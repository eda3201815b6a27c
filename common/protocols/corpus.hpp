#pragma once

#include "common/protocols/series.hpp"

namespace benchpair {

/// Reports each metric's ratio over whole replicates. The first metric is the whole corpus, and
/// alone decides speed and equivalence. It gates nothing.
[[nodiscard]] Estimates estimate_corpus(const Scenario& scenario, const Series& series,
                                        std::uint64_t seed, int resamples);

}  // namespace benchpair
