#pragma once

// What allocates where the preloaded library cannot see it, and so would read as too little. Each
// returns what follows the file's name in a message, or nothing.

#include "common/files/files.hpp"
#include "runner/heap/preload/book.hpp"

namespace benchpair::heap {

/// Of an executable or a shared library, by what is in it.
[[nodiscard]] std::string what_hides_in(const fs::path& binary, bool was_executed);

/// Of a process, by what it did.
[[nodiscard]] std::string what_hides_in(const Account& process);

[[nodiscard]] bool is_node(const Account& process);

}  // namespace benchpair::heap
