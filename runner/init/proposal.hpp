#pragma once

#include <set>

#include "runner/init/project.hpp"

namespace benchpair::init {

/// A suite proposed for a project.
struct Proposal {
  /// "npm", "Go", ...; empty when none was recognised.
  Strings kinds;
  Strings install;
  Strings build;
  struct Scenario {
    std::string name;
    std::string command;
    Measure measure = Measure::kExit;
    /// What holds several of its benchmarks, such as "package"; empty if nothing does.
    std::string_view holder;
    /// As the check has counted them.
    std::size_t benchmarks = 0;
  };
  std::vector<Scenario> scenarios;
  /// What the build makes. One may be worth timing, but only its author knows with what input.
  Strings programs;
  /// How to write a first benchmark in each of its languages.
  Strings first_steps;
  /// What failed, and what to edit.
  Strings problems;
  /// Workflow steps that install the toolchain.
  std::string steps;
  /// The same for GitLab: a container image, and commands.
  std::string image = "buildpack-deps:stable";
  Strings set_up;
  bool has_submodules = false;
  bool has_large_files = false;

  /// Notes a tool that could not be asked. Returns whether it could.
  bool has_answered(std::string_view tool, const process::Outcome& outcome,
                    std::string_view advice);
};

/// With `may_build`, a project whose build cannot be asked what it makes is built.
[[nodiscard]] Proposal propose_suite(const Project& project, bool may_build);
[[nodiscard]] std::string suite_text(const Proposal& proposal);
/// Builds the suite and lists its benchmarks. Returns a line for each scenario that has some, and
/// drops those that have none.
[[nodiscard]] std::string check_suite(const Project& project, Proposal& proposal);

// Each adds nothing for a project of another kind.
void propose_cargo(const Project& project, Proposal& proposal);
void propose_cmake(const Project& project, Proposal& proposal);
void propose_go(const Project& project, Proposal& proposal);
void propose_jvm(const Project& project, Proposal& proposal);
void propose_make(const Project& project, Proposal& proposal, bool may_build);
void propose_node(const Project& project, Proposal& proposal);
void propose_python(const Project& project, Proposal& proposal);

/// Each as one word of a command, after a blank and the `flag`.
[[nodiscard]] std::string as_words(const std::set<std::string>& words, std::string_view flag = "");

}  // namespace benchpair::init
