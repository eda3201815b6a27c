#pragma once

#include "common/files/files.hpp"

namespace benchpair {

/// As `read_file`, but gzip is undone. The limit applies to what comes out.
[[nodiscard]] std::string read_maybe_gzipped(const fs::path& path);

}  // namespace benchpair
