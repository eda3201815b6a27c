#pragma once

// Breakpoints that tell whether a place in a binary is ever run. Each is taken out when it is hit.

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "common/files/files.hpp"

namespace benchpair::process {

/// A binary by its real path, and an offset in that file.
using Place = std::pair<fs::path, std::uint64_t>;

/// Whatever is traced into that file log from now on has these breakpoints.
void plan_traps(const fs::path& log, const std::set<Place>& places);

/// In the tracer.
class Traps {
 public:
  explicit Traps(const fs::path& log);

  [[nodiscard]] bool are_planned() const { return !planned_.empty(); }
  /// After a process has mapped code. Returns false if its memory cannot be written.
  [[nodiscard]] bool arm(pid_t thread);
  /// After an exec.
  void forget(pid_t thread) { armed_.erase(thread); }
  /// At a SIGTRAP. If one of ours caused it, the thread is set to go on as if it had not been
  /// there.
  [[nodiscard]] std::optional<Place> spring(pid_t thread) const;

 private:
  std::map<fs::path, std::map<std::uint64_t, char>> planned_;
  std::map<pid_t, std::set<std::uint64_t>> armed_;
};

}  // namespace benchpair::process
