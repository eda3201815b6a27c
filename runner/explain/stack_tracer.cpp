#include "runner/explain/stack_tracer.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <map>

#include "common/files/descriptor.hpp"
#include "common/stats/random.hpp"
#include "runner/explain/unwinder.hpp"
#include "runner/process/affinity.hpp"
#include "runner/process/command.hpp"
#include "runner/process/traced_command.hpp"

namespace benchpair::profiling {
namespace {

std::int64_t nanoseconds_now() {
  return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

std::string about_thread(pid_t thread, const char* file) {
  return text_if_any(fmt::format("/proc/{0}/task/{0}/{1}", thread, file));
}

pid_t process_of(pid_t thread) {
  const Strings words = split(about_thread(thread, "status"));
  const auto label = std::ranges::find(words, "Tgid:");
  return label + 1 < words.end() ? static_cast<pid_t>(parse_unsigned(label[1]).value_or(0))
                                 : thread;
}

/// How many threads that wait for a CPU are looked at.
constexpr std::size_t kMostQueued = 7;

class StackTracer {
 public:
  StackTracer(const fs::path& log, const Strings& words)
      : command_(words),
        log_(open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
    sigemptyset(&child_signal_);
    sigaddset(&child_signal_, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal_, nullptr);
    prctl(PR_SET_TIMERSLACK, 1);
  }

  [[noreturn]] void run() {
    // Until then, the child is a copy of us.
    while (threads_.empty()) take_in(command_.next());
    for (std::int64_t unspent = 0;;) {
      const std::int64_t began = nanoseconds_now();
      // At uneven times, or a loop of the same period would always be met at one place.
      let_run_until(began + kSampleNanoseconds / 2 +
                    static_cast<std::int64_t>(random_.below(kSampleNanoseconds)));
      std::vector<Moment> moments = choose();
      std::erase_if(moments, [&](const Moment& moment) {
        return !is_still_waiting(moment) && !halt(moment.thread);
      });
      unspent += nanoseconds_now() - began;
      keep_one_for_each_cpu(moments);
      const auto count =
          static_cast<std::uint64_t>((unspent + kSampleNanoseconds / 2) / kSampleNanoseconds);
      unspent -= static_cast<std::int64_t>(count) * kSampleNanoseconds;
      std::string lines;
      for (auto& moment : moments) {
        moment.count = count;
        finish(moment);
        if (count > 0) lines += log_line(moment);
      }
      std::ignore = write_all(log_.get(), lines);
      for (const auto& stop : std::exchange(halted_, {})) stop.resume();
    }
  }

 private:
  void take_in(const process::TraceStop& stop) {
    if (stop.kind() == process::TraceStop::Kind::kExit) {
      threads_.erase(stop.thread());
    } else if (!threads_.contains(stop.thread()) &&
               (stop.kind() == process::TraceStop::Kind::kExec ||
                stop.thread() != command_.root())) {
      threads_[stop.thread()] = process_of(stop.thread());
    }
    // A new process may have the number of an old one.
    if (stop.kind() == process::TraceStop::Kind::kExec ||
        stop.kind() == process::TraceStop::Kind::kExit)
      unwinders_.erase(stop.thread());
    sleeper_.reset();
    stop.resume();
  }

  /// Returns early when a thread stops.
  void doze(std::int64_t nanoseconds) const {
    const timespec patience{0, nanoseconds};
    sigtimedwait(&child_signal_, nullptr, &patience);
  }

  void let_run_until(std::int64_t end) {
    for (std::int64_t left = 0; (left = end - nanoseconds_now()) > 0;) {
      doze(left);
      while (const auto stop = command_.poll()) take_in(*stop);
    }
  }

  /// The threads that can run; or, if none can, the one that ran last.
  std::vector<Moment> choose() {
    std::vector<pid_t> running;
    bool is_profiling = false;
    for (const auto& [thread, process] : threads_) {
      const std::string status = about_thread(thread, "stat");
      const auto name_end = status.rfind(')');
      const char state = name_end + 2 < status.size() && name_end != std::string::npos
                             ? status[name_end + 2]
                             : 'Z';
      const bool is_ours =
          contains(status, "(benchpair-prof)") || contains(status, "(v8:ProfEvntProc)");
      is_profiling |= state == 't' || (state == 'R' && is_ours);
      if (is_ours && thread == ran_last_) ran_last_ = process;
      if (state == 'R' && !is_ours) running.push_back(thread);
    }
    random_.shuffle(running);
    running.resize(std::min(running.size(), cpus_ + kMostQueued));
    if (!running.empty()) ran_last_ = running.front();
    if (!threads_.contains(ran_last_) && !threads_.empty()) ran_last_ = threads_.rbegin()->second;
    const std::int64_t now = nanoseconds_now();
    std::vector<Moment> moments;
    for (const pid_t thread : running) moments.push_back({now, threads_[thread], thread});
    if (running.empty() && !is_profiling && threads_.contains(ran_last_))
      moments.push_back({now, threads_[ran_last_], ran_last_, FunctionKind::kWaiting});
    return moments;
  }

  /// Nothing tells a running thread from one that waits for the CPU, as a helper that wakes often
  /// mostly does. So they are drawn by the CPU time that each has had of late.
  void keep_one_for_each_cpu(std::vector<Moment>& moments) {
    if (moments.size() <= cpus_) return;
    std::map<pid_t, double> lots;
    for (const auto& moment : moments) {
      const double had = std::strtod(about_thread(moment.thread, "schedstat").c_str(), nullptr);
      const double recent = std::clamp<double>(had - std::exchange(cpu_times_[moment.thread], had),
                                               1, kSampleNanoseconds);
      lots[moment.thread] = -std::log1p(-random_.uniform()) / recent;
    }
    std::ranges::sort(moments, {}, [&](const Moment& moment) { return lots[moment.thread]; });
    moments.resize(cpus_);
    ran_last_ = moments.front().thread;
  }

  /// A sleeper is woken for its stack only once, as some calls then fail with EINTR.
  [[nodiscard]] bool is_still_waiting(const Moment& moment) const {
    return moment.state == FunctionKind::kWaiting && sleeper_ && sleeper_->thread == moment.thread;
  }

  /// False if the thread has ended, or does not stop while others are held: after vfork, it cannot
  /// until its child has run.
  bool halt(pid_t thread) {
    constexpr double kLongestHoldSeconds = 0.005;
    const auto began = Clock::now();
    if (ptrace(PTRACE_INTERRUPT, thread, nullptr, nullptr) != 0) threads_.erase(thread);
    while (threads_.contains(thread)) {
      const auto stop = command_.poll();
      if (!stop) {
        if (!halted_.empty() && seconds_since(began) > kLongestHoldSeconds) return false;
        doze(kSampleNanoseconds);
        // A thread that is killed, or that calls exec, can go without a stop.
        if (about_thread(thread, "stat").empty()) threads_.erase(thread);
      } else if (stop->thread() == thread && stop->kind() != process::TraceStop::Kind::kExit &&
                 stop->kind() != process::TraceStop::Kind::kExec) {
        halted_.push_back(*stop);
        return true;
      } else {
        take_in(*stop);
        if (stop->thread() == thread) return false;
      }
    }
    return false;
  }

  void finish(Moment& moment) {
    if (is_still_waiting(moment)) {
      moment.addresses = sleeper_->addresses;
      return;
    }
    moment.addresses = unwinders_.try_emplace(moment.process, moment.process)
                           .first->second.stack_of(moment.thread);
    sleeper_ = moment.state == FunctionKind::kWaiting ? std::optional(moment) : std::nullopt;
    // It begins with the number of the system call, or with -1 outside one.
    if (!sleeper_ && about_thread(moment.thread, "syscall").find_first_of("0123456789") == 0)
      moment.state = FunctionKind::kKernel;
  }

  std::size_t cpus_ = process::allowed_cpus().size();
  process::TracedCommand command_;
  Descriptor log_;
  sigset_t child_signal_{};
  stats::Random random_{1};
  /// Each with its process.
  std::map<pid_t, pid_t> threads_;
  std::map<pid_t, double> cpu_times_;
  std::map<pid_t, Unwinder> unwinders_;
  std::vector<process::TraceStop> halted_;
  pid_t ran_last_ = 0;
  std::optional<Moment> sleeper_;
};

}  // namespace

Strings stack_tracer_words(const fs::path& log) {
  Strings cpus;
  for (const int cpu : process::allowed_cpus()) cpus.push_back(std::to_string(cpu));
  return process::helper_words(kStackTracer, {log, join(cpus, ",")});
}

void trace_stacks(const Strings& arguments) {
  StackTracer tracer(arguments.at(0), {arguments.begin() + 2, arguments.end()});
  // The command keeps the CPUs that we were started on, and we take the others.
  std::vector<int> others;
  for (const auto& word : split(arguments.at(1), ",")) {
    if (const int cpu = std::stoi(word); std::ranges::count(process::allowed_cpus(), cpu) == 0)
      others.push_back(cpu);
  }
  if (!others.empty()) process::pin_to(others);
  tracer.run();
}

}  // namespace benchpair::profiling
