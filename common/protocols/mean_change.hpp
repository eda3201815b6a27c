#pragma once

// The head's mean against the base's. The estimates of `sequential` and of saved results are
// robust, and so blind to a minority of slow runs, which users pay for all the same.

#include "common/evidence/estimate.hpp"

namespace benchpair {

/// From at least two pairs. With `spares_worst`, one lone slow run of the head is taken for a
/// hiccup.
[[nodiscard]] Mean paired_mean(const Estimate& estimate, PerSide<stats::Values> readings,
                               bool spares_worst);
/// From at least two readings of each side, with positive medians.
[[nodiscard]] Mean unpaired_mean(const Estimate& estimate, PerSide<stats::Values> readings,
                                 double confidence);

}  // namespace benchpair
