#pragma once

// How one link is repeated with padding in front of the code.

#include "runner/process/command.hpp"

namespace benchpair {

/// GNU ld, gold, lld, mold or Go's, by the executable's name.
[[nodiscard]] bool is_linker(const fs::path& program);

/// With the words of its response files in their place.
[[nodiscard]] process::Command expanded(process::Command link);

[[nodiscard]] fs::path output_of(const process::Command& link);

/// Links `output`, with the code moved by `shift` bytes. Its other files go beside that. Throws
/// RunError.
void link_shifted(process::Command link, std::size_t shift, const fs::path& output);

}  // namespace benchpair
