#pragma once

// The servers on this machine, as far as /proc tells of them. Nothing is ever sent to one.

#include <sys/types.h>

#include <map>

#include "common/files/files.hpp"

namespace benchpair::process {

/// By address, which is a TCP port in digits or the path of a Unix socket. The process is zero
/// where it is another user's, as a container's is.
using Listeners = std::map<std::string, pid_t>;

[[nodiscard]] Listeners find_listeners();

/// The address in the bytes of a `sockaddr`; empty for one on another machine.
[[nodiscard]] std::string local_address(std::string_view bytes);

}  // namespace benchpair::process
