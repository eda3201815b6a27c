#pragma once

#include "common/support/text.hpp"
#include "runner/process/trace_stop.hpp"

namespace benchpair::process {

/// A command with all its threads and descendants, for a process that does nothing but trace it.
/// That process ends as soon as the command does, and in the same way.
class TracedCommand {
 public:
  /// Each stops at fork, clone, exec and exit. Throws RunError where tracing is not allowed.
  explicit TracedCommand(const Strings& words);

  [[nodiscard]] pid_t root() const { return root_; }
  [[nodiscard]] TraceStop next() const;
  /// Nothing if no thread has stopped.
  [[nodiscard]] std::optional<TraceStop> poll() const;

 private:
  pid_t root_;
};

}  // namespace benchpair::process
