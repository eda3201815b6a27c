#pragma once

#include "common/analysis/findings.hpp"

namespace benchpair::html {

/// One self-contained page.
[[nodiscard]] std::string report_page(const Findings& findings);

}  // namespace benchpair::html
