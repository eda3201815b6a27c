#pragma once

// Used inside the supervisor process only.

#include "common/files/descriptor.hpp"
#include "common/process/child.hpp"

namespace benchpair::process {

/// What the supervisor can be woken by. SIGCHLD must be blocked.
class Events {
 public:
  enum class Kind { kEnded, kDeadline, kCancelled };

  /// Any activity on `socket`, its closing included, cancels.
  explicit Events(int socket);

  [[nodiscard]] Kind wait_for(Child& child, Clock::time_point deadline);

 private:
  int socket_;
  Descriptor children_;
};

[[nodiscard]] Clock::duration timeout_of(const Limits& limits);

}  // namespace benchpair::process
