#pragma once

// Files through which one side may hand its code to the other.

#include "runner/checkout/side_facts.hpp"

namespace benchpair {

/// One that a side wrote and the other read, now or in an earlier run that left it behind. Empty if
/// there is none.
[[nodiscard]] fs::path find_handed_file(const SideFacts& facts, const Sighting& sighting);

/// One that each side writes and then reads, which goes well only while they run one at a time.
[[nodiscard]] fs::path find_scratch_file(const SideFacts& facts, const Sighting& sighting);

}  // namespace benchpair
