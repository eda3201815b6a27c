#pragma once

// How each benchmark framework is asked for its benchmarks, and then for one at a time.

#include "common/formats/results.hpp"
#include "runner/measures/launcher.hpp"

namespace benchpair {

/// One side's benchmarks, compiled and ready.
struct Listing {
  /// The command that runs each alone.
  std::map<std::string, process::Command> commands;
  Strings skipped;
};

/// Compiles and lists, untimed. What it makes goes in `scratch`. The commands leave their results
/// at `results`, or on standard output for Go. Throws SideFailure.
[[nodiscard]] Listing list_benchmarks(const Launcher& launcher, Side side, const fs::path& scratch,
                                      const fs::path& results);

}  // namespace benchpair
