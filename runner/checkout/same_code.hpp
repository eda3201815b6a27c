#pragma once

// Whether the files that the sides were seen to use show that both ran the same code.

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
  /// The head's, from its root.
  Strings fixtures;
  /// What `setup` filled for both.
  fs::path data;
  PerSide<std::optional<BuildTime>> builds;
  /// When the run began.
  std::int64_t began = 0;
};

/// What was seen of one scenario.
struct Sighting {
  PerSide<process::UsedFiles> used;
  /// It names `{head}`, so the base may read from there.
  bool names_head = false;
  /// It has `prepare`, which may put each side's file in one place in turn.
  bool prepares = false;
  /// Inherited and declared, to tell which one leads to a file.
  Variables variables;
};

/// Names the file, the likely cause and the cure; empty when nothing is amiss.
[[nodiscard]] std::string find_same_code(const SideFacts& facts, const Sighting& sighting);

/// Whether the base used a file of its own that is no fixture.
[[nodiscard]] bool uses_own_files(const SideFacts& facts, const process::UsedFiles& base);

/// A program that the base ran from the user's checkout, where git ignores it. Nothing tells
/// whether it was built from the code.
[[nodiscard]] std::optional<fs::path> ignored_program(const SideFacts& facts,
                                                      const process::UsedFiles& base);

}  // namespace benchpair
