#include "runner/process/run.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/support/error.hpp"
#include "runner/process/child.hpp"
#include "runner/process/inheritance.hpp"
#include "runner/process/interrupt.hpp"

namespace benchpair::process {
namespace {

constexpr std::size_t kChunk = 1U << 16U;

enum class Flow { kFromChild, kToChild };

/// Returns our end, and hands the child's to `theirs`.
Descriptor make_pipe(Flow flow, std::vector<Descriptor>& theirs, int& stream) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw RunError("cannot make a pipe: {}", std::strerror(errno));
  if (flow == Flow::kToChild) {
    std::swap(ends[0], ends[1]);
  } else {
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
  }
  stream = theirs.emplace_back(ends[1]).get();
  return Descriptor(ends[0]);
}

/// Open for both directions, so that neither end waits for the other to open it.
Descriptor make_named_pipe(const fs::path& path) {
  unlink(path.c_str());
  mkfifo(path.c_str(), S_IRUSR | S_IWUSR);
  Descriptor pipe(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
  if (!pipe) throw RunError("cannot make the pipe {}: {}", path.string(), std::strerror(errno));
  return pipe;
}

/// Appends one chunk, if the pipe has one. Closes the pipe at its end.
bool take(Descriptor& pipe, std::string& bytes) {
  if (!pipe) return false;
  std::array<char, kChunk> buffer;
  const auto count = read(pipe.get(), buffer.data(), buffer.size());
  if (count == 0) pipe.close();
  if (count > 0) bytes.append(buffer.data(), static_cast<std::size_t>(count));
  return count > 0;
}

}  // namespace

Running::Running(Supervisor& supervisor, std::span<const Command> commands,
                 const Conditions& conditions)
    : supervisor_(supervisor), outcomes_(commands.size()) {
  throw_if_interrupted();
  Job job{.limits = conditions.limits, .cpus = conditions.cpus};
  std::vector<Descriptor> theirs;
  for (Command command : commands) {
    if (conditions.cpus.size() == 1) hide_pinning(command);
    // The leak check is a tracer itself, and so will not run under ours. A flag's last value
    // counts.
    if (!command.file_log.empty())
      command.environment["LSAN_OPTIONS"] =
          variable_of(command, "LSAN_OPTIONS") + ":detect_leaks=0";
    connect(command, job.launches.emplace_back(launch_of(command)), theirs);
  }
  for (std::size_t i = 0; in_lockstep() && i < pipes_.size(); ++i)
    job.launches[i].answers = pipes_[i].replies.get();
  if (commands.front().talks && !in_lockstep())
    patience_seconds_ = std::exchange(job.limits.timeout_seconds, 0);
  supervisor_.start(job);
}

void Running::connect(const Command& command, Launch& launch, std::vector<Descriptor>& theirs) {
  auto& streams = launch.streams;
  Pipes& pipes = pipes_.emplace_back();
  pipes.ready_text = command.ready_text;
  if (!command.input.empty()) {
    streams[STDIN_FILENO] =
        theirs.emplace_back(open(command.input.c_str(), O_RDONLY | O_CLOEXEC)).get();
    if (!theirs.back())
      throw RunError("cannot read {} as standard input: {}", command.input.string(),
                     std::strerror(errno));
  }
  if (command.keep_output)
    pipes.output = make_pipe(Flow::kFromChild, theirs, streams[STDOUT_FILENO]);
  pipes.errors = make_pipe(Flow::kFromChild, theirs, streams[STDERR_FILENO]);
  if (command.talks) {
    pipes.requests = make_pipe(Flow::kToChild, theirs, streams[3]);
    pipes.replies = make_pipe(Flow::kFromChild, theirs, streams[4]);
  } else if (!command.talks_in.empty()) {
    pipes.requests = make_named_pipe(command.talks_in / "requests");
    pipes.replies = make_named_pipe(command.talks_in / "replies");
  }
}

Running::~Running() {
  if (over_) return;
  try {
    supervisor_.cancel();
    while (!supervisor_.report().is_final) {
    }
  } catch (const RunError&) {
    // A dead supervisor has taken its children with it.
  }
}

bool Running::take_output(std::size_t index) {
  Outcome& outcome = outcomes_[index];
  Pipes& pipes = pipes_[index];
  const std::size_t searched =
      outcome.output.size() - std::min(outcome.output.size(), pipes.ready_text.size());
  if (!take(pipes.output, outcome.output)) return false;
  if (outcome.ready || outcome.flooded) return false;
  if (!pipes.ready_text.empty() &&
      outcome.output.find(pipes.ready_text, searched) != std::string::npos) {
    outcome.ready = Clock::now();
  }
  outcome.flooded = outcome.output.size() > kLargestFile;
  if (outcome.flooded) supervisor_.cancel();
  if (outcome.ready) supervisor_.order({Order::Kind::kEnd, {index == 0, index == 1}});
  return true;
}

bool Running::take_errors(std::size_t index) {
  std::string& errors = outcomes_[index].errors;
  if (errors.size() > 2 * kChunk) errors.erase(0, errors.size() - kChunk);
  return take(pipes_[index].errors, errors);
}

bool Running::take_replies(std::size_t index) {
  Pipes& pipes = pipes_[index];
  const std::size_t known = pipes.unread_replies.size();
  if (outcomes_[index].flooded || !take(pipes.replies, pipes.unread_replies)) return false;
  pipes.owes_reply &= pipes.unread_replies.find('\n', known) == std::string::npos;
  outcomes_[index].flooded = pipes.unread_replies.size() > kLargestFile;
  if (outcomes_[index].flooded) supervisor_.cancel();
  return true;
}

void Running::pump() {
  std::vector<pollfd> watched;
  const auto watch = [&](int descriptor) { watched.push_back({descriptor, POLLIN, 0}); };
  for (const auto& pipes : pipes_) {
    watch(pipes.output.get());
    watch(pipes.errors.get());
    // In lockstep, the supervisor must see a reply first.
    watch(in_lockstep() ? -1 : pipes.replies.get());
  }
  watch(interrupt_descriptor());
  watch(supervisor_.descriptor());
  const double left_ms = deadline_ ? std::max(0.0, milliseconds(*deadline_ - Clock::now())) : -1;
  if (poll(watched.data(), watched.size(), static_cast<int>(std::ceil(left_ms))) == 0) {
    timed_out_ = true;
    deadline_.reset();
    supervisor_.cancel();
  }
  throw_if_interrupted();

  for (std::size_t i = 0; i < pipes_.size(); ++i) {
    if (watched[3 * i].revents != 0) take_output(i);
    if (watched[3 * i + 1].revents != 0) take_errors(i);
    if (watched[3 * i + 2].revents != 0) take_replies(i);
  }
  if (watched.back().revents != 0) take_report();
}

void Running::take_report() {
  const Report report = supervisor_.report();
  over_ = report.is_final;
  paused_ = !over_;
  for (std::size_t i = 0; i < pipes_.size(); ++i) {
    Exit& exit = outcomes_[i].exit = report.exits.at(i);
    if (timed_out_ && exit.ending == Ending::kCancelled) exit.ending = Ending::kTimedOut;
    // Bounded by what a pipe can hold, since a lingering daemon may write for ever.
    for (std::size_t left = kMebibyte / kChunk; left > 0; --left) {
      const std::array more{take_output(i), take_errors(i), take_replies(i)};
      if (std::ranges::count(more, true) == 0) break;
    }
  }
}

void Running::renew_deadline() {
  if (patience_seconds_ > 0) deadline_ = Clock::now() + timeout_of({patience_seconds_});
}

void Running::tell(std::size_t command, std::string_view request) {
  // A command that is gone is noticed when it is heard.
  std::ignore = write_all(pipes_.at(command).requests.get(), std::string(request) + '\n');
  pipes_[command].owes_reply = true;
}

std::optional<std::string> Running::hear(std::size_t command) {
  Pipes& pipes = pipes_.at(command);
  renew_deadline();
  pipes.owes_reply = !contains(pipes.unread_replies, "\n");
  while (pipes.owes_reply) {
    const bool has_ended = outcomes_[command].exit.ended != Clock::time_point();
    if (over_ || (paused_ && (has_ended || !pipes.replies))) return std::nullopt;
    if (std::exchange(paused_, false))
      supervisor_.order({Order::Kind::kRunToAnswer, {pipes_[0].owes_reply, pipes_[1].owes_reply}});
    pump();
  }
  const auto end = pipes.unread_replies.find('\n');
  std::string reply = pipes.unread_replies.substr(0, end);
  pipes.unread_replies.erase(0, end + 1);
  return reply;
}

const std::vector<Outcome>& Running::finish() {
  for (auto& pipes : pipes_) pipes.requests.close();
  renew_deadline();
  while (!over_) {
    if (std::exchange(paused_, false)) supervisor_.order({Order::Kind::kRunToEnd, {true, true}});
    pump();
  }
  return outcomes_;
}

Outcome run_lingering(const Command& command, double timeout_seconds) {
  return run(command, {{.timeout_seconds = timeout_seconds, .linger = true}}, keeper());
}

std::set<pid_t> lingering() {
  const std::vector<pid_t> all = descendants(keeper().pid());
  return {all.begin(), all.end()};
}

void end_lingering() noexcept {
  try {
    // Even a job that cannot start ends with a sweep.
    keeper().start({.launches = {Launch{}}});
    std::ignore = keeper().report();
  } catch (const RunError&) {
    // A dead supervisor has taken its children with it.
  }
}

Outcome run(const Command& command, const Conditions& conditions, Supervisor& supervisor) {
  return Running(supervisor, {&command, 1}, conditions).finish().front();
}

}  // namespace benchpair::process
