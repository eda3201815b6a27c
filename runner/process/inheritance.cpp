#include "runner/process/inheritance.hpp"

#include <sys/prctl.h>
#include <csignal>

#include "runner/process/affinity.hpp"
#include "runner/process/confinement.hpp"

namespace benchpair::process {
namespace {

struct Inheritance {
  Inheritance() noexcept {
    sigprocmask(SIG_BLOCK, nullptr, &blocked);
    for (int signal = 1; signal < SIGSYS; ++signal) {
      struct sigaction action {};
      if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
        sigaddset(&ignored, signal);
    }
  }

  long timer_slack = prctl(PR_GET_TIMERSLACK);
  sigset_t blocked{};
  sigset_t ignored{};
};

/// Taken before main, which changes some of it at once.
const Inheritance kInherited;

}  // namespace

void restore_inheritance() {
  prctl(PR_SET_TIMERSLACK, kInherited.timer_slack);
  for (int signal = 1; signal < SIGSYS; ++signal) {
    if (sigismember(&kInherited.ignored, signal) == 1) std::signal(signal, SIG_IGN);
  }
  sigprocmask(SIG_SETMASK, &kInherited.blocked, nullptr);
}

void hide_pinning(Command& command) {
  static const bool has_two = allowed_cpus().size() > 1 && cpu_quota().value_or(2) > 1;
  // Two are enough for the usual collector, and more threads would only take turns.
  if (has_two) prepend_to(command, "JAVA_TOOL_OPTIONS", "-XX:ActiveProcessorCount=2", ' ');
}

}  // namespace benchpair::process
