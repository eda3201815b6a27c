#pragma once

// Used inside the supervisor process only.

#include "common/files/descriptor.hpp"
#include "runner/process/child.hpp"

namespace benchpair::process {

/// What the supervisor can be woken by. SIGCHLD must be blocked.
class Events {
 public:
  enum class Kind { kEnded, kAnswered, kDeadline, kOrder };

  /// Any activity on `socket`, its closing included, is an order.
  explicit Events(int socket);

  [[nodiscard]] Kind wait_for(Child& child, Clock::time_point deadline, int answers = -1);
  [[nodiscard]] int socket() const { return socket_; }

 private:
  int socket_;
  Descriptor children_;
};

}  // namespace benchpair::process
