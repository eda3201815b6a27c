#include "common/process/run.hpp"

#include <fcntl.h>
#include <poll.h>

#include <cstring>

#include "common/process/interrupt.hpp"
#include "common/support/error.hpp"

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
                 const Conditions& conditions, bool talks)
    : supervisor_(supervisor), outcomes_(commands.size()) {
  throw_if_interrupted();
  Job job{.limits = conditions.limits, .cpus = conditions.cpus};
  std::vector<Descriptor> theirs;
  for (const auto& command : commands) {
    auto& streams = job.launches.emplace_back(launch_of(command)).streams;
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
    if (talks) {
      requests_ = make_pipe(Flow::kToChild, theirs, streams[3]);
      replies_ = make_pipe(Flow::kFromChild, theirs, streams[4]);
    }
  }
  supervisor_.start(job);
}

Running::~Running() {
  if (over_) return;
  try {
    supervisor_.cancel();
    std::ignore = supervisor_.finish();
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
  if (outcome.ready || outcome.flooded) supervisor_.cancel();
  return true;
}

bool Running::take_errors(std::size_t index) {
  std::string& errors = outcomes_[index].errors;
  if (errors.size() > 2 * kChunk) errors.erase(0, errors.size() - kChunk);
  return take(pipes_[index].errors, errors);
}

void Running::pump() {
  std::vector<pollfd> watched;
  const auto watch = [&](int descriptor) { watched.push_back({descriptor, POLLIN, 0}); };
  for (const auto& pipes : pipes_) {
    watch(pipes.output.get());
    watch(pipes.errors.get());
  }
  watch(interrupt_descriptor());
  watch(replies_.get());
  watch(supervisor_.descriptor());
  poll(watched.data(), watched.size(), -1);
  throw_if_interrupted();

  for (std::size_t i = 0; i < pipes_.size(); ++i) {
    if (watched[2 * i].revents != 0) take_output(i);
    if (watched[2 * i + 1].revents != 0) take_errors(i);
  }
  if (take(replies_, unread_replies_) && unread_replies_.size() > kLargestFile) {
    outcomes_.front().flooded = true;
    supervisor_.cancel();
  }
  if (watched.back().revents == 0) return;

  over_ = true;
  const Exits exits = supervisor_.finish();
  for (std::size_t i = 0; i < pipes_.size(); ++i) {
    outcomes_[i].exit = exits.at(i);
    // Bounded by what a pipe can hold, since a lingering daemon may write for ever.
    for (std::size_t left = kMebibyte / kChunk; left > 0; --left) {
      const bool more_output = take_output(i);
      if (!take_errors(i) && !more_output) break;
    }
  }
}

std::optional<std::string> Running::ask(std::string_view request) {
  // A command that is gone is noticed below.
  std::ignore = write_all(requests_.get(), std::string(request) + '\n');
  std::size_t searched = 0;
  while (true) {
    const auto end = unread_replies_.find('\n', searched);
    if (end != std::string::npos) {
      std::string reply = unread_replies_.substr(0, end);
      unread_replies_.erase(0, end + 1);
      return reply;
    }
    if (over_) return std::nullopt;
    searched = unread_replies_.size();
    pump();
  }
}

std::vector<Outcome> Running::finish() {
  requests_.close();
  while (!over_) pump();
  return std::move(outcomes_);
}

Outcome run(const Command& command, const Conditions& conditions, Supervisor& supervisor) {
  return std::move(Running(supervisor, {&command, 1}, conditions).finish().front());
}

}  // namespace benchpair::process
