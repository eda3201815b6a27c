#pragma once

// Paired samples that other projects' harnesses archived. Their stored statistics are never read.

#include "common/artifact/artifact.hpp"
#include "common/json/document.hpp"

namespace benchpair::formats {

[[nodiscard]] Artifact read_import_in_the_middle(const json::Node& root);

/// Its parser and its corpus artifacts.
[[nodiscard]] Artifact read_postcss_calc(const json::Node& root);

}  // namespace benchpair::formats
