#pragma once

// What a supervisor is asked to run, and what it answers.

#include <array>
#include <chrono>
#include <cstdint>

#include "common/support/clock.hpp"
#include "common/support/text.hpp"
#include "runner/process/turns.hpp"

namespace benchpair::process {

/// Standard input, output and error, then a worker's requests and replies.
inline constexpr std::size_t kStreams = 5;
inline constexpr std::size_t kMostLaunches = 2;

struct Launch {
  std::string program;
  std::string directory;
  Strings arguments;
  Strings environment;
  /// -1 is /dev/null for a standard stream, and closed for the others.
  std::array<int, kStreams> streams{-1, -1, -1, -1, -1};
  /// In lockstep, the side's part in a round ends once this can be read.
  int answers = -1;
  /// If not empty, the files that it uses are logged here.
  std::string file_log;
  /// So many times in a row, under one parent that adds up their use.
  std::size_t runs = 1;
};

struct Limits {
  /// Zero is no limit. In lockstep, it applies to each side's own turns in a round.
  double timeout_seconds = 0;
  /// Shorter turns of lockstep share the noise more evenly, but each costs two switches and some
  /// cache. Both 0.4 and 1 ms give native code less precision for the time.
  double turn_ms = 0.6;
  /// Descendants live on, until the supervisor ends or runs a job without this.
  bool linger = false;
  /// In lockstep, a side that is done has its turns burnt, so the other keeps half of the CPU.
  bool stand_in = false;
  bool count_instructions = false;
  /// Of a lone launch: look now and then at how many of its threads could run.
  bool count_threads = false;
};

/// One launch runs alone. Two run in lockstep, and the first has the first turn.
struct Job {
  std::vector<Launch> launches;
  Limits limits;
  /// Empty leaves the processes free to use every allowed CPU.
  std::vector<int> cpus;
};

/// What a supervisor is told while a job is under way.
struct Order {
  enum class Kind {
    kCancel,
    /// In lockstep: kill these sides, and go on with the other.
    kEnd,
    /// After a round of lockstep: run these sides until they answer.
    kRunToAnswer,
    /// The same, until they end.
    kRunToEnd
  };
  Kind kind = Kind::kCancel;
  std::array<bool, kMostLaunches> sides{};
};

enum class Ending { kExited, kSignalled, kTimedOut, kCancelled, kNotStarted };

struct Exit {
  Ending ending = Ending::kNotStarted;
  /// The exit code, the signal or errno.
  int code = 0;
  Clock::time_point started;
  Clock::time_point ended;
  /// User and system time, of threads and waited-for children too.
  double cpu_ms = 0;
  double peak_rss_bytes = 0;
  /// Of its latest round.
  Turns turns;
  /// Zero when the machine has no counter.
  std::uint64_t instructions = 0;
  bool escaped = false;
  /// The time that its threads could have run for, had they had the CPUs (or two, if it had one).
  double wanted_cpu_ms = 0;
};

using Exits = std::array<Exit, kMostLaunches>;

/// What a supervisor sends after a job, and after each round of one in lockstep.
struct Report {
  Exits exits;
  /// Otherwise the sides are stopped until the next order.
  bool is_final = true;
};

[[nodiscard]] inline double milliseconds(Clock::duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

[[nodiscard]] inline Clock::duration timeout_of(const Limits& limits) {
  constexpr double kNever = 1e9;
  const std::chrono::duration<double> seconds(limits.timeout_seconds > 0 ? limits.timeout_seconds
                                                                         : kNever);
  return std::chrono::duration_cast<Clock::duration>(seconds);
}

}  // namespace benchpair::process
