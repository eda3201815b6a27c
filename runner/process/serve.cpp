#include "runner/process/serve.hpp"

#include <fcntl.h>
#include <sys/prctl.h>

#include <csignal>

#include "runner/process/affinity.hpp"
#include "runner/process/counter.hpp"
#include "runner/process/group_watch.hpp"
#include "runner/process/lockstep.hpp"

namespace benchpair::process {
namespace {

/// Descriptors below this are a child's streams; keeping them taken means that dup2 never
/// overwrites one that it still needs.
constexpr int kSocket = kStreams;

void isolate(int socket) {
  // In its own session, it outlives a Ctrl-C or a kill of its owner's group, and cleans up.
  setsid();
  prctl(PR_SET_NAME, "benchpair-guard");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_TIMERSLACK, 1);
  dup2(socket, kSocket);
  fcntl(kSocket, F_SETFD, FD_CLOEXEC);
  const int null = fcntl(open("/dev/null", O_RDWR), F_DUPFD, kSocket + 1);
  for (int stream = 0; stream < kSocket; ++stream)
    dup3(null, stream, stream > STDERR_FILENO ? O_CLOEXEC : 0);
  closefrom(kSocket + 1);

  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  // Children inherit no handler. Their stops and resumes do not wake us.
  struct sigaction action {};
  action.sa_flags = SA_NOCLDSTOP;
  for (int signal = 1; signal < SIGSYS; ++signal) sigaction(signal, &action, nullptr);
}

Events::Kind wait_counting_threads(Child& child, Events& events, Clock::time_point deadline,
                                   const Job& job) {
  const auto most = std::max<std::size_t>(2, (job.cpus.empty() ? allowed_cpus() : job.cpus).size());
  const pid_t tracer = job.launches.front().file_log.empty() ? 0 : child.group();
  Clock::duration pause = std::chrono::milliseconds(1);
  double threads = 0;
  for (auto last = Clock::now();;) {
    const auto event = events.wait_for(child, std::min(deadline, Clock::now() + pause));
    const auto now = Clock::now();
    const bool is_over = event != Events::Kind::kDeadline || now >= deadline;
    // The last count stands for the time after it, which can be much of a short run.
    if (!is_over) threads = static_cast<double>(std::min(count_runnable_threads(tracer), most));
    child.exit().wanted_cpu_ms += threads * milliseconds(now - std::exchange(last, now));
    if (is_over) return event;
    // Looking takes a twentieth of the time at most.
    pause = std::clamp<Clock::duration>(20 * (Clock::now() - now), std::chrono::milliseconds(1),
                                        std::chrono::milliseconds(20));
  }
}

Exits run_alone(wire::Request& request, Events& events) {
  const Limits& limits = request.job.limits;
  Child child(request.job.launches.front(), limits.count_instructions
                                                ? Child::Start::kStoppedBeforeExec
                                                : Child::Start::kRunning);
  request.descriptors.clear();
  std::optional<InstructionCounter> counter;
  if (limits.count_instructions) {
    counter.emplace(child.group());
    child.exit().started = Clock::now();
    child.signal_group(SIGCONT);
  }
  const auto deadline = child.exit().started + timeout_of(limits);
  const auto event = limits.count_threads
                         ? wait_counting_threads(child, events, deadline, request.job)
                         : events.wait_for(child, deadline);
  child.kill(event == Events::Kind::kDeadline ? Ending::kTimedOut : Ending::kCancelled);
  if (!limits.linger) child.signal_group(SIGKILL);
  if (counter) child.exit().instructions = counter->count();
  return {child.exit()};
}

void run_jobs() {
  Events events(kSocket);
  std::optional<std::vector<int>> pinned;
  while (auto request = wire::receive_job(kSocket)) {
    const Job& job = request->job;
    if (job.launches.empty()) continue;
    // Children inherit the CPUs, so no migration is timed.
    if (job.cpus != pinned) pin_to(job.cpus.empty() ? allowed_cpus() : job.cpus);
    pinned = job.cpus;
    const Exits exits =
        job.launches.size() == 1 ? run_alone(*request, events) : run_in_lockstep(*request, events);
    if (!job.limits.linger) kill_descendants();
    if (!wire::send_report(kSocket, {exits})) return;
  }
}

}  // namespace

// An exception has to end this fork, and not unwind into its parent's code.
// NOLINTNEXTLINE(bugprone-exception-escape)
void serve(int socket) noexcept {
  isolate(socket);
  run_jobs();
  kill_descendants();
  _exit(0);
}

}  // namespace benchpair::process
