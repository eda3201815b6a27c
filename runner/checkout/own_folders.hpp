#pragma once

// Each side has a temporary folder and a home of its own, or one would run what the other compiled
// and kept there. That home links to all that the user's has, but its cache links only to those of
// the tools that keep downloads, or results by their content.

#include "common/files/files.hpp"
#include "common/support/environment.hpp"

namespace benchpair {

/// Makes the folders, or brings their links up to date. Returns the variables that lead there.
[[nodiscard]] Environment make_own_folders(const fs::path& home, const fs::path& temporary);

/// Whether a file, by its real path, is one of such a tool, so that the sides rightly share it.
[[nodiscard]] bool is_in_common_cache(const fs::path& file);

}  // namespace benchpair
