#pragma once

// Whether the files that the sides were seen to use show that both ran the same code.

#include "runner/checkout/side_facts.hpp"

namespace benchpair {

inline constexpr const char* kWayOutOfChecks =
    "check-sides = false (--no-check-sides) turns this check off";

/// Names the file, the likely cause and the cure; empty when nothing is amiss.
[[nodiscard]] std::string find_same_code(const SideFacts& facts, const Sighting& sighting);

/// Whether the base used a file of its own that is no fixture.
[[nodiscard]] bool uses_own_files(const SideFacts& facts, const process::UsedFiles& base);

/// Those in the folders of PATH that changed during the second build of this run.
[[nodiscard]] std::vector<fs::path> programs_of_the_last_build(const SideFacts& facts);

/// A program that the base ran from the user's checkout, where git ignores it. Nothing tells
/// whether it was built from the code.
[[nodiscard]] std::optional<fs::path> ignored_program(const SideFacts& facts,
                                                      const process::UsedFiles& base);

}  // namespace benchpair
