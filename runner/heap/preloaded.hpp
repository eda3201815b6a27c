#pragma once

// Our half of the preloaded library.

#include "runner/elf/symbols.hpp"
#include "runner/heap/trace.hpp"

namespace benchpair::heap {

/// One in `stride` allocations has its stack taken; none for zero.
void preload(process::Command& command, const fs::path& folder, bool wants_marks,
             std::int64_t stride);

/// Of all processes that loaded it. Throws RunError if they are too many.
[[nodiscard]] std::vector<Account> read_accounts(const fs::path& folder);

/// Binaries whose names have been read, by their paths.
using KnownSymbols = std::map<std::string, profiling::Symbols>;

/// `symbols` must outlive it.
[[nodiscard]] Trace read_book(const fs::path& folder, KnownSymbols& symbols);

}  // namespace benchpair::heap

namespace benchpair::embedded {
[[nodiscard]] std::string_view heap_library();
[[nodiscard]] std::string_view python_stacks();
}  // namespace benchpair::embedded
