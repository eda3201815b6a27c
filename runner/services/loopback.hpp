#pragma once

#include "common/artifact/artifact.hpp"

namespace benchpair {

/// Two different ports that nothing listens on just now. Throws RunError.
[[nodiscard]] PerSide<int> free_ports();

/// Whether something accepts connections there, on 127.0.0.1 or ::1.
[[nodiscard]] bool is_listening(int port);

}  // namespace benchpair
