#include "common/process/tracing.hpp"

#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>

#include "common/files/descriptor.hpp"
#include "common/files/files.hpp"
#include "common/process/child.hpp"
#include "common/support/error.hpp"

namespace benchpair::process {

void resume(const Stop& stop) {
  const bool is_group_stop = stop.event == PTRACE_EVENT_STOP && stop.signal != SIGTRAP;
  ptrace(is_group_stop ? PTRACE_LISTEN : PTRACE_CONT, stop.thread, nullptr,
         static_cast<long>(stop.event == 0 ? stop.signal : 0));
}

void end_like(int status) {
  if (WIFSIGNALED(status)) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(WTERMSIG(status), SIG_DFL);
    kill(getpid(), WTERMSIG(status));
  }
  _exit(WEXITSTATUS(status));
}

TracedCommand::TracedCommand(const Strings& words) {
  const std::vector<char*> arguments = pointers_to(words);
  std::array<int, 2> ends{-1, -1};
  root_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  const Descriptor wait_for_go(ends[0]);
  Descriptor give_go(ends[1]);
  if (char go = 0; root_ == 0) {
    give_go.close();
    std::signal(SIGPIPE, SIG_DFL);
    if (read(wait_for_go.get(), &go, 1) == 1) execvp(arguments.front(), arguments.data());
    _exit(127);
  }
  constexpr long kOptions = PTRACE_O_EXITKILL | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT |
                            PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE;
  if (root_ < 0 || ptrace(PTRACE_SEIZE, root_, nullptr, kOptions) != 0)
    throw RunError("tracing is not allowed here: {}", std::strerror(errno));
  std::ignore = write_all(give_go.get(), "!");
}

std::optional<Stop> TracedCommand::wait(int options) const {
  while (true) {
    int status = 0;
    const auto thread =
        static_cast<pid_t>(TEMP_FAILURE_RETRY(waitpid(-1, &status, __WALL | options)));
    if (thread == 0) return std::nullopt;
    if (thread < 0 || (thread == root_ && !WIFSTOPPED(status))) end_like(status);
    if (WIFSTOPPED(status)) return Stop{thread, WSTOPSIG(status), status >> 16};
  }
}

Stop TracedCommand::next() const {
  return wait(0).value_or(Stop{});
}

std::optional<Stop> TracedCommand::poll() const {
  return wait(WNOHANG);
}

}  // namespace benchpair::process
