#pragma once

// What the checks of the sides go by.

#include "runner/checkout/redirections.hpp"
#include "runner/process/file_log.hpp"

namespace benchpair {

/// When a side was built in this run, on the clock of files.
struct BuildTime {
  std::int64_t began = 0;
  std::int64_t ended = 0;
};

struct SideFacts {
  Checkouts checkouts;
  /// Each side's source files, from its root.
  PerSide<Strings> files;
  /// Those that are not the same in both revisions.
  Strings differing;
  /// The head's, from its root.
  Strings fixtures;
  /// What `setup` filled for both.
  fs::path data;
  PerSide<std::optional<BuildTime>> builds;
  bool has_build = false;
  /// Each side installed what its own revision asks for.
  bool has_own_install = false;
  /// What `setup` left running that may run the project's code, and whether a file that differs was
  /// opened while it started.
  std::string server;
  bool server_has_the_change = false;
  /// When the run began.
  std::int64_t began = 0;

  [[nodiscard]] bool is_in_a_side(const fs::path& file) const {
    return is_within(file, checkouts.roots.base) || is_within(file, checkouts.roots.head);
  }
};

/// What was seen of one scenario.
struct Sighting {
  PerSide<process::FileLog> logs;
  /// When its first process began, on the clock of files.
  std::int64_t began = 0;
  /// It names `{head}`, so the base may read from there.
  bool names_head = false;
  /// It has `prepare`, which may put each side's file in one place in turn.
  bool prepares = false;
  /// Inherited and declared, to tell which one leads to a file.
  Variables variables;
};

/// Python reads its compiled copy of a module, and only looks at the date of the source.
[[nodiscard]] inline fs::path source_of(const fs::path& file) {
  if (file.parent_path().filename() != "__pycache__") return file;
  const std::string name = file.filename();
  return file.parent_path().parent_path() / (name.substr(0, name.find('.')) + ".py");
}

/// The kernel or a runtime keeps it for itself. A JVM also looks at every other one's counters.
[[nodiscard]] inline bool is_bookkeeping(const fs::path& file) {
  return is_within(file, "/proc") || is_within(file, "/sys") || source_of(file) != file ||
         contains(file.native(), "/hsperfdata_");
}

[[nodiscard]] inline bool is_installed_package(const fs::path& file) {
  return contains(file.native(), "/node_modules/") || contains(file.native(), "/site-packages/");
}

}  // namespace benchpair
