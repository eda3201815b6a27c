#pragma once

#include "common/artifact/artifact.hpp"
#include "common/json/document.hpp"

namespace benchpair {

/// Completes a scenario of format 2 or 3, of which the members that format 4 kept have been read.
void migrate_to_format_4(const json::Node& node, Scenario& scenario);

}  // namespace benchpair
