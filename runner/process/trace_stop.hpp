#pragma once

#include <sys/types.h>

#include <optional>

namespace benchpair::process {

/// A traced thread that waits to be resumed. No other code reads a tracee's wait status.
class TraceStop {
 public:
  enum class Kind {
    kExec,
    kExit,
    /// A filter has stopped it at the start of a system call.
    kCallBegins,
    /// After `run_to_end_of_call`.
    kCallEnded,
    /// By SIGSTOP or the like, as it would be without a tracer.
    kGroupStop,
    /// A signal is about to be delivered.
    kSignal,
    /// A new thread or process, or the tracer's own interrupt.
    kOther
  };

  /// The next stop of any tracee; nothing if `options` has WNOHANG and there is none. Once `root`
  /// has ended, this process ends in the same way.
  [[nodiscard]] static std::optional<TraceStop> wait(pid_t root, int options = 0);

  [[nodiscard]] pid_t thread() const { return thread_; }
  [[nodiscard]] Kind kind() const;
  /// SIGTRAP is about to be delivered.
  [[nodiscard]] bool is_trap() const;

  /// Lets it go on as it would have without a tracer.
  void resume() const;
  void resume_without_signal() const;
  void run_to_end_of_call() const;

 private:
  TraceStop(pid_t thread, int status) : thread_(thread), status_(status) {}

  pid_t thread_;
  int status_;
};

/// Traces a child and all its descendants, with `more` PTRACE_O options. It takes no privilege, but
/// a container may forbid it.
[[nodiscard]] bool seize(pid_t child, long more);

}  // namespace benchpair::process
