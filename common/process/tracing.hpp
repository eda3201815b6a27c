#pragma once

// What every tracer needs. Tracing our own child takes no privilege.

#include <sys/types.h>

#include <optional>

#include "common/support/text.hpp"

namespace benchpair::process {

/// A traced thread that waits to be resumed.
struct Stop {
  pid_t thread = 0;
  int signal = 0;
  /// A PTRACE_EVENT; zero for a signal that is about to be delivered.
  int event = 0;
};

/// Lets it go on as it would have without a tracer.
void resume(const Stop& stop);

/// Ends this process with a child's status from `waitpid`.
[[noreturn]] void end_like(int status);

/// A command with all its threads and descendants, for a process that does nothing but trace it.
/// That process ends as soon as the command does, and in the same way.
class TracedCommand {
 public:
  /// Each stops at fork, clone, exec and exit. Throws RunError where tracing is not allowed.
  explicit TracedCommand(const Strings& words);

  [[nodiscard]] pid_t root() const { return root_; }
  [[nodiscard]] Stop next() const;
  /// Nothing if no thread has stopped.
  [[nodiscard]] std::optional<Stop> poll() const;

 private:
  [[nodiscard]] std::optional<Stop> wait(int options) const;

  pid_t root_;
};

}  // namespace benchpair::process
