#include "runner/process/traced_command.hpp"

#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>

#include "common/files/descriptor.hpp"
#include "common/files/files.hpp"
#include "common/support/error.hpp"
#include "runner/process/child.hpp"

namespace benchpair::process {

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
  if (root_ < 0 || !seize(root_, PTRACE_O_TRACEEXIT))
    throw RunError("tracing is not allowed here: {}", std::strerror(errno));
  std::ignore = write_all(give_go.get(), "!");
}

TraceStop TracedCommand::next() const {
  return TraceStop::wait(root_).value();
}

std::optional<TraceStop> TracedCommand::poll() const {
  return TraceStop::wait(root_, WNOHANG);
}

}  // namespace benchpair::process
