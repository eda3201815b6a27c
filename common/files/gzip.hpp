#pragma once

#include "common/files/files.hpp"

namespace benchpair {

/// As `read_file`, but gzip is undone. The limit applies to what comes out.
[[nodiscard]] std::string read_maybe_gzipped(const fs::path& path);

/// As long as `gzip -9 -n` would make them.
[[nodiscard]] std::size_t gzipped_size(std::string_view bytes);

}  // namespace benchpair
