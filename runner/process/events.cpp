#include "runner/process/events.hpp"

#include <poll.h>
#include <sys/signalfd.h>

#include <algorithm>
#include <csignal>
#include <tuple>

namespace benchpair::process {

Events::Events(int socket) : socket_(socket) {
  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  children_ = Descriptor(signalfd(-1, &child, SFD_CLOEXEC | SFD_NONBLOCK));
}

Events::Kind Events::wait_for(Child& child, Clock::time_point deadline, int answers) {
  while (!child.has_ended()) {
    // Even after the deadline there is one look, or an answer would be taken for waiting.
    const auto left =
        std::max<std::int64_t>(std::chrono::nanoseconds(deadline - Clock::now()).count(), 0);
    const timespec timeout{left / 1'000'000'000, left % 1'000'000'000};
    std::array<pollfd, 3> watched{
        {{children_.get(), POLLIN, 0}, {socket_, POLLIN, 0}, {answers, POLLIN, 0}}};
    if (ppoll(watched.data(), watched.size(), &timeout, nullptr) == 0) return Kind::kDeadline;
    if (watched[1].revents != 0) return Kind::kOrder;
    if (watched[2].revents != 0) return Kind::kAnswered;
    signalfd_siginfo drained{};
    if (watched[0].revents != 0) std::ignore = read(children_.get(), &drained, sizeof drained);
  }
  return Kind::kEnded;
}

}  // namespace benchpair::process
