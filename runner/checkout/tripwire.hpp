#pragma once

// Where a side could pick up the other revision's code. Watching just those files finds that in
// whatever cannot be traced: builds, hooks, samples, and containers that forbid ptrace.

#include "runner/checkout/side_facts.hpp"

namespace benchpair {

/// The user's own copies of the source files that differ, where they are not the side's version.
[[nodiscard]] std::vector<fs::path> foreign_sources(const SideFacts& facts, Side side);

/// For the base, once both are built: those, and the user's own copies of what the builds made.
[[nodiscard]] std::vector<fs::path> foreign_files_of_the_user(const SideFacts& facts);
/// Likewise, the head's versions in the head's own folder.
[[nodiscard]] std::vector<fs::path> foreign_files_of_the_head(const SideFacts& facts);

/// Copies of the changed sources where a package manager would have installed them, for a program
/// that has those variables.
[[nodiscard]] std::vector<fs::path> installed_copies(const SideFacts& facts,
                                                     const fs::path& program,
                                                     const Variables& variables);

}  // namespace benchpair
