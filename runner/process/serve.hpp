#pragma once

namespace benchpair::process {

/// The life of a supervisor process: runs the jobs that arrive on `socket`. When the other end
/// closes, for whatever reason, it kills all its descendants and exits.
[[noreturn]] void serve(int socket) noexcept;

}  // namespace benchpair::process
