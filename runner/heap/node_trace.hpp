#pragma once

// Our half of node_counter.cjs.

#include "runner/heap/trace.hpp"

namespace benchpair::heap {

/// A stack is taken about every `interval` bytes; none for zero.
void count_in_node(process::Command& command, const fs::path& folder, bool wants_marks,
                   double interval);

/// One for each thread of Node's. Without `wants_marks` it has one mark, if it came to its end.
[[nodiscard]] std::vector<Trace> read_node_traces(const fs::path& folder);

}  // namespace benchpair::heap

namespace benchpair::embedded {
[[nodiscard]] std::string_view node_counter();
}
