#pragma once

#include "common/analysis/analyzed_runs.hpp"

namespace benchpair::report {

/// One line for each stack, as "main;parse 120 180": the base's count, then the head's. Throws
/// InputError if no artifact has a profile.
[[nodiscard]] std::string folded(const AnalyzedRuns& analyzed);

}  // namespace benchpair::report
