#pragma once

// Which files a command and its descendants execute, read and write, and what they connect to. A
// library that is mapped is opened first, so it is among them.

#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "runner/process/traps.hpp"

namespace benchpair::process {

struct FileUse {
  /// When the file had last been changed as it was executed, in ns; none if it was only read.
  std::optional<std::int64_t> executed_version;
};

/// By their real paths.
using UsedFiles = std::map<fs::path, FileUse>;

/// A file's identity outlasts a renaming, which is how a careful program puts it in place.
struct FileLog {
  UsedFiles used;
  /// The identities of those that it opened for writing.
  std::set<std::string> written;
  /// What it read: that which it found, with the identities, and that which it had made itself.
  std::map<fs::path, std::string> inputs;
  std::set<fs::path> read_back;
  /// On this machine, as `Listeners` has them.
  std::set<std::string> addresses;
  /// Those that it opened, as it must to list them.
  std::set<fs::path> folders;
  /// Of those in `plan_traps`.
  std::set<Place> trapped;
};

/// Runs in a forked child just before exec, and forks once more. It returns in the new process, and
/// the old one appends to `log` until that one ends, and then ends the same way. Only the calls
/// that open a file or connect are stopped, so the command runs at nearly its own speed.
void trace_files_into(const char* log);

/// Nothing where tracing was not allowed.
[[nodiscard]] std::optional<FileLog> read_file_log(const fs::path& log);

/// The time on the clock of files, in ns: of now, and of the file's last change.
[[nodiscard]] std::int64_t file_clock_now();
/// Waits a few ms, for a time that is after every earlier change and not after any later one.
[[nodiscard]] std::int64_t next_file_clock_tick();
[[nodiscard]] std::int64_t time_of_change(const fs::path& file);

}  // namespace benchpair::process
