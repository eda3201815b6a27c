#pragma once

#include "common/artifact/artifact.hpp"
#include "common/evidence/evidence.hpp"

namespace benchpair {

/// The estimates of what the gates on the heap select, with the findings about their counts.
[[nodiscard]] Measurement measure_heap(const Scenario& scenario);

/// The first figure that every count of the head has clearly above every one of the base.
[[nodiscard]] std::optional<HeapRise> rise_in(const HeapSeries& series);

}  // namespace benchpair
