#pragma once

// A build is run under this tracer, which holds each linker as it ends, while its inputs still
// exist. If it has made a binary that is wanted, the link is repeated for each shift. So no build
// system has to know of us, and nothing is compiled once for each layout.
//
// A binary is wanted if the folder has a folder named for the fingerprint of its code. Its links go
// below that, as WHOLE/1, WHOLE/2 and so on, or else the cause of their failure as WHOLE/error.

#include "common/files/files.hpp"
#include "common/support/text.hpp"

namespace benchpair {

inline constexpr std::string_view kLinkTracer = "links";

/// What to put in front of a command of the build.
[[nodiscard]] Strings link_tracer_words(const fs::path& folder,
                                        std::span<const std::size_t> shifts);

/// The tracer's own program. It ends as the command does.
[[noreturn]] void trace_links(const Strings& arguments);

}  // namespace benchpair
