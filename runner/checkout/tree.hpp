#pragma once

// Listing, copying and fingerprinting the files below a folder. Links are never followed.

#include "common/files/files.hpp"
#include "common/support/text.hpp"

namespace benchpair {

/// The sorted relative paths of files and links, without `.git` and what is under `left_out`.
[[nodiscard]] Strings list_files(const fs::path& folder,
                                 const std::vector<fs::path>& left_out = {});

/// Those that a pattern matches, or that lie in a folder that it matches. `**` spans folders.
[[nodiscard]] Strings matching(const Strings& files, const Strings& patterns);

/// Replaces whatever is in the way, so that nothing is written through a link.
void copy_files(const fs::path& from, const Strings& files, const fs::path& to);

/// True of two files that are both absent.
[[nodiscard]] bool are_alike(const fs::path& one, const fs::path& two);

/// SHA-256 of the names and contents of those that exist; empty when none does.
[[nodiscard]] std::string hash_files(const fs::path& folder, const Strings& files);

/// A file's size and time of change, which tell cheaply whether it was written to.
[[nodiscard]] std::string stamp_of(const fs::path& file);

}  // namespace benchpair
