#pragma once

// A command is run under this tracer, which looks at it again and again: at a thread that is
// running, or else at the one that ran last. It needs no perf events and no privilege.

#include "common/files/files.hpp"
#include "common/support/text.hpp"

namespace benchpair::profiling {

inline constexpr std::string_view kStackTracer = "stacks";

/// What to put in front of the command.
[[nodiscard]] Strings stack_tracer_words(const fs::path& log);

/// The tracer's own program. It ends as the command does.
[[noreturn]] void trace_stacks(const Strings& arguments);

}  // namespace benchpair::profiling
