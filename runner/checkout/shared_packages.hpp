#pragma once

#include "runner/checkout/side_facts.hpp"

namespace benchpair {

/// Names a package that the revisions want differently and that both sides have from one place,
/// with the file that says so; empty if there is none. Without a sighting, any package may be
/// loaded.
[[nodiscard]] std::string find_shared_package(const SideFacts& facts, const Sighting* sighting);

}  // namespace benchpair
