#pragma once

#include "common/files/files.hpp"
#include "common/support/text.hpp"

namespace benchpair {

/// A suite proposed for a project, from the files in its folder.
struct Proposal {
  /// "npm", "Go", ...; empty when none was recognised.
  Strings kinds;
  Strings install;
  Strings build;
  Strings fixtures;
  struct Scenario {
    std::string name;
    std::string command;
    /// Empty for a guess that the user should replace.
    std::string measure;
  };
  std::vector<Scenario> scenarios;
  /// Workflow steps that install the toolchain.
  std::string steps;
  /// The same for GitLab: a container image, and commands.
  std::string image = "buildpack-deps:stable";
  Strings set_up;
  /// Definitions, each of which may have several cases.
  std::size_t benchmarks = 0;
  bool has_submodules = false;
  bool has_large_files = false;
};

[[nodiscard]] Proposal propose_suite(const fs::path& folder);
[[nodiscard]] std::string suite_text(const Proposal& proposal);

}  // namespace benchpair
