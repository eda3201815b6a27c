#pragma once

// Whether an installation would come out otherwise for the other revision. That shows in the files
// that it reads, whatever its tool and their names.

#include <functional>

#include "common/artifact/artifact.hpp"
#include "common/files/files.hpp"

namespace benchpair {

struct InstallTrial {
  /// The revisions as they were checked out, their files, and those that differ.
  PerSide<fs::path> roots;
  PerSide<Strings> files;
  Strings differing;
  /// The project and its steps. What they read is remembered under this, until any of it changes.
  std::string key;
  /// A new folder, which gets the head's files and those that only the base has.
  fs::path place;
  /// Runs before the watch begins.
  std::function<void()> prepare;
  /// Installs there. Throws RunError.
  std::function<void()> install;
};

/// Words for what the installation reads that differs; empty if it reads no such thing.
[[nodiscard]] std::string difference_read_by(const InstallTrial& trial);

}  // namespace benchpair
