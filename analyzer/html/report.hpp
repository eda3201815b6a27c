#pragma once

#include "common/analysis/analyzed_runs.hpp"

namespace benchpair::html {

/// One self-contained page.
[[nodiscard]] std::string report_page(const AnalyzedRuns& analyzed);

}  // namespace benchpair::html
