#pragma once

#include "runner/sampling/collector.hpp"
#include "runner/sampling/progress.hpp"

namespace benchpair {

/// Samples a scenario whose size is fixed in advance: under `trials`, `blocks` or `corpus`, or one
/// that the base lacks.
void run_fixed_schedule(Collector& collector, Progress& progress);

}  // namespace benchpair
