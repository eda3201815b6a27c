#pragma once

#include "common/analysis/analyzed_runs.hpp"

namespace benchpair::report {

/// One row for each endpoint.
[[nodiscard]] std::string csv(const Analysis& analysis);
/// One row for each reading, whether or not it entered an estimate.
[[nodiscard]] std::string csv_of_samples(const AnalyzedRuns& analyzed);

}  // namespace benchpair::report
