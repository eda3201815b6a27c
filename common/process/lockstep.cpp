#include "common/process/lockstep.hpp"

#include <sys/syscall.h>

#include <algorithm>
#include <csignal>

namespace benchpair::process {
namespace {

/// Shorter turns share the noise more evenly, but each costs two switches and some cache. Both
/// 0.4 and 1 ms give less precision for the time.
constexpr double kTurnMs = 0.6;
constexpr int kTurnsPerEscapeCheck = 8;

/// A side runs until it is half a turn ahead, so the two leapfrog. Neither then runs earlier on
/// average, and a steady drift in the machine's speed cancels.
Clock::duration turn_for(double behind_ms) {
  const std::chrono::duration<double, std::milli> length(
      std::min(behind_ms + kTurnMs / 2, kTurnMs));
  return std::chrono::duration_cast<Clock::duration>(length);
}

/// While it lives, asks the scheduler for a short slice. Since Linux 6.12 that lets us in at once
/// when a turn ends; older kernels ignore it. Children made earlier keep their own.
class PromptWakeUps {
 public:
  PromptWakeUps() { set_slice(100'000); }
  PromptWakeUps(const PromptWakeUps&) = delete;
  PromptWakeUps& operator=(const PromptWakeUps&) = delete;
  ~PromptWakeUps() { set_slice(0); }

 private:
  static void set_slice(std::uint64_t nanoseconds) {
    // The kernel's sched_attr, whose own header clashes with <sched.h>.
    struct {
      std::uint32_t size, policy;
      std::uint64_t flags;
      std::int32_t nice;
      std::uint32_t priority;
      std::uint64_t runtime, deadline, period;
    } attributes{};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0) return;
    attributes.runtime = nanoseconds;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
  }
};

bool has_escaped_descendant(const std::array<Child, kMostLaunches>& children) {
  return std::ranges::any_of(descendants(), [&](pid_t pid) {
    const pid_t group = getpgid(pid);
    return group > 0 && group != children[0].group() && group != children[1].group();
  });
}

}  // namespace

Exits run_in_lockstep(wire::Request& request, Events& events) {
  const Job& job = request.job;
  std::array<Child, kMostLaunches> children{
      {{job.launches.at(0), Child::Start::kStoppedBeforeExec},
       {job.launches.at(1), Child::Start::kStoppedBeforeExec}}};
  request.descriptors.clear();
  const PromptWakeUps prompt;
  const double timeout_ms = milliseconds(timeout_of(job.limits));
  std::array<bool, kMostLaunches> over{};
  for (int turn = 0; !over[0] || !over[1]; ++turn) {
    // The side that is behind goes next, which evens out a turn that ran long. A lone survivor is
    // still stopped and resumed, so that every millisecond of both sides bears the same cost.
    const std::size_t next =
        over[0] || (!over[1] && children[1].exit().turns_ms < children[0].exit().turns_ms) ? 1 : 0;
    Child& child = children.at(next);
    const double behind_ms =
        over.at(1 - next) ? kTurnMs : children.at(1 - next).exit().turns_ms - child.exit().turns_ms;
    const auto began = Clock::now();
    child.signal_group(SIGCONT);
    const auto event = events.wait_for(child, began + turn_for(behind_ms));
    child.signal_group(event == Events::Kind::kEnded ? SIGKILL : SIGSTOP);
    child.exit().turns_ms += milliseconds(Clock::now() - began);
    over.at(next) = event == Events::Kind::kEnded;

    if (job.limits.watch_for_escapes && (over.at(next) || turn % kTurnsPerEscapeCheck == 0))
      child.exit().escaped |= has_escaped_descendant(children);
    if (child.exit().turns_ms > timeout_ms) child.kill(Ending::kTimedOut);
    if (event == Events::Kind::kCancelled || child.exit().ending == Ending::kTimedOut) break;
  }
  for (auto& child : children) child.kill(Ending::kCancelled);
  return {children[0].exit(), children[1].exit()};
}

}  // namespace benchpair::process
