#pragma once

// The one way in which an artifact leaves `bench-run`, without its secrets.

#include "common/artifact/artifact.hpp"
#include "common/cli/command_line.hpp"
#include "common/files/files.hpp"

namespace benchpair {

/// Where artifacts go by default. Git ignores it.
[[nodiscard]] fs::path reports_folder();
/// `--output`, or a new name in the reports folder. Throws InputError if it cannot be written.
[[nodiscard]] fs::path artifact_path(const cli::Arguments& arguments);

struct Saved {
  /// Empty if no place had room.
  fs::path path;
  /// Why that is not the place that was asked for.
  std::string problem;
};

/// Where `path` cannot be written, it takes the first other place that has room.
Saved save_artifact(const Artifact& artifact, const fs::path& path);

/// Saves the artifact, prints its report, and returns the exit code.
int deliver(const Artifact& artifact, const fs::path& path, const cli::Arguments& arguments);

}  // namespace benchpair
