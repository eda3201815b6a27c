#pragma once

#include "common/git/git.hpp"

namespace benchpair {

/// Git LFS may be set to leave pointers in a new checkout, although the user has fetched the files.
/// This gives `root` the content of each that is no pointer in the user's `folder`. Throws
/// RunError.
void fill_large_files(const Git& git, const fs::path& folder, const fs::path& root);

}  // namespace benchpair
