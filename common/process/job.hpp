#pragma once

// What a supervisor is asked to run, and what it answers.

#include <array>
#include <chrono>
#include <cstdint>

#include "common/support/text.hpp"

namespace benchpair::process {

using Clock = std::chrono::steady_clock;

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
};

struct Limits {
  /// Zero is no limit. In lockstep, it applies to each side's own turns.
  double timeout_seconds = 0;
  /// Descendants of a command that exits by itself live on, until the supervisor ends.
  bool linger = false;
  /// In lockstep, look for descendants outside the process groups. That takes time between turns.
  bool watch_for_escapes = false;
  bool count_instructions = false;
};

/// One launch runs alone. Two run in lockstep, and the first has the first turn.
struct Job {
  std::vector<Launch> launches;
  Limits limits;
  /// Empty leaves the processes free to use every allowed CPU.
  std::vector<int> cpus;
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
  double turns_ms = 0;
  /// Zero when the machine has no counter.
  std::uint64_t instructions = 0;
  bool escaped = false;
};

using Exits = std::array<Exit, kMostLaunches>;

[[nodiscard]] inline double milliseconds(Clock::duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

[[nodiscard]] inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace benchpair::process
