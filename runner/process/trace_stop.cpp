#include "runner/process/trace_stop.hpp"

#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace benchpair::process {
namespace {

[[noreturn]] void end_like(int status) {
  if (WIFSIGNALED(status)) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(WTERMSIG(status), SIG_DFL);
    kill(getpid(), WTERMSIG(status));
  }
  _exit(WEXITSTATUS(status));
}

}  // namespace

std::optional<TraceStop> TraceStop::wait(pid_t root, int options) {
  while (true) {
    int status = 0;
    const auto thread =
        static_cast<pid_t>(TEMP_FAILURE_RETRY(waitpid(-1, &status, __WALL | options)));
    if (thread == 0) return std::nullopt;
    if (thread < 0 || (thread == root && !WIFSTOPPED(status))) end_like(status);
    if (WIFSTOPPED(status)) return TraceStop(thread, status);
  }
}

TraceStop::Kind TraceStop::kind() const {
  const int signal = WSTOPSIG(status_);
  switch (status_ >> 16) {
    case 0:
      return signal == (SIGTRAP | 0x80) ? Kind::kCallEnded : Kind::kSignal;
    case PTRACE_EVENT_EXEC:
      return Kind::kExec;
    case PTRACE_EVENT_EXIT:
      return Kind::kExit;
    case PTRACE_EVENT_SECCOMP:
      return Kind::kCallBegins;
    case PTRACE_EVENT_STOP:
      return signal == SIGTRAP ? Kind::kOther : Kind::kGroupStop;
    default:
      return Kind::kOther;
  }
}

void TraceStop::resume() const {
  ptrace(kind() == Kind::kGroupStop ? PTRACE_LISTEN : PTRACE_CONT, thread_, nullptr,
         static_cast<long>(kind() == Kind::kSignal ? WSTOPSIG(status_) : 0));
}

bool TraceStop::is_trap() const {
  return kind() == Kind::kSignal && WSTOPSIG(status_) == SIGTRAP;
}

void TraceStop::resume_without_signal() const {
  ptrace(PTRACE_CONT, thread_, nullptr, nullptr);
}

void TraceStop::run_to_end_of_call() const {
  ptrace(PTRACE_SYSCALL, thread_, nullptr, nullptr);
}

bool seize(pid_t child, long more) {
  constexpr long kAlways = PTRACE_O_EXITKILL | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC |
                           PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE;
  return ptrace(PTRACE_SEIZE, child, nullptr, kAlways | more) == 0;
}

}  // namespace benchpair::process
