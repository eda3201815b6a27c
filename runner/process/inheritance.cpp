#include "runner/process/inheritance.hpp"

#include <sys/prctl.h>
#include <csignal>

#include "runner/process/affinity.hpp"
#include "runner/process/confinement.hpp"

namespace benchpair::process {
namespace {

struct Inheritance {
  Inheritance() {
    sigprocmask(SIG_BLOCK, nullptr, &blocked);
    for (int signal = 1; signal < SIGSYS; ++signal) {
      struct sigaction action {};
      if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
        ignored.push_back(signal);
    }
  }

  long timer_slack = prctl(PR_GET_TIMERSLACK);
  sigset_t blocked{};
  std::vector<int> ignored;
};

const Inheritance& inheritance() {
  static const Inheritance ours;
  return ours;
}

}  // namespace

void remember_inheritance() {
  inheritance();
}

void restore_inheritance() {
  prctl(PR_SET_TIMERSLACK, inheritance().timer_slack);
  for (const int signal : inheritance().ignored) std::signal(signal, SIG_IGN);
  sigprocmask(SIG_SETMASK, &inheritance().blocked, nullptr);
}

void hide_pinning(Command& command) {
  static const bool has_two = allowed_cpus().size() > 1 && cpu_quota().value_or(2) > 1;
  // Two are enough for the usual collector, and more threads would only take turns.
  if (has_two) prepend_to(command, "JAVA_TOOL_OPTIONS", "-XX:ActiveProcessorCount=2", ' ');
}

}  // namespace benchpair::process
