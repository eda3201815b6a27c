#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace benchpair {

/// What one side was made of. Hashes are empty where there was nothing to hash.
struct SideProvenance {
  /// The git tree of the side's own files, or a SHA-256 of them outside git.
  std::string tree;
  // SHA-256 of the side's own copies, before the head's fixtures are laid over the base.
  std::string suite;
  std::string fixtures;
  std::string lock_files;
  std::string commands;
  std::string build;
  std::string environment;
  std::string interpreter;
};

struct Machine {
  std::string cpu;
  std::string kernel;
  std::string governor;
  std::optional<double> load;
};

/// Where a run came from. All of it is a claim until the publisher has checked it.
struct Provenance {
  std::string tool_version;
  /// UTC, as 2026-01-31T12:00:00Z.
  std::string created_at;
  std::string base_sha;
  std::string head_sha;
  std::string merge_sha;
  std::string repository;
  std::optional<std::uint64_t> repository_id;
  std::optional<std::uint64_t> pr_number;
  std::optional<std::uint64_t> run_id;
  std::optional<std::uint64_t> run_attempt;
  bool dirty = false;
  /// Of `bench-run`, without those that name the sides or this machine's files.
  std::vector<std::string> arguments;
  /// Each `${NAME}` in those that stands for a value that was taken out.
  std::vector<std::string> hidden;
  SideProvenance base;
  SideProvenance head;
  Machine machine;
};

// Each calls `visit(JSON name, member)` for every plain field, to read or to write it.

template <typename Side, typename Visit>
void for_each_side_field(Side& side, Visit visit) {
  visit("tree", side.tree);
  visit("suite", side.suite);
  visit("fixtures", side.fixtures);
  visit("lockFiles", side.lock_files);
  visit("commands", side.commands);
  visit("build", side.build);
  visit("environment", side.environment);
  visit("interpreter", side.interpreter);
}

template <typename Host, typename Visit>
void for_each_machine_field(Host& machine, Visit visit) {
  visit("cpu", machine.cpu);
  visit("kernel", machine.kernel);
  visit("governor", machine.governor);
  visit("load", machine.load);
}

template <typename Run, typename Visit>
void for_each_run_field(Run& run, Visit visit) {
  visit("toolVersion", run.tool_version);
  visit("createdAt", run.created_at);
  visit("baseSha", run.base_sha);
  visit("headSha", run.head_sha);
  visit("mergeSha", run.merge_sha);
  visit("repository", run.repository);
  visit("repositoryId", run.repository_id);
  visit("prNumber", run.pr_number);
  visit("runId", run.run_id);
  visit("runAttempt", run.run_attempt);
  visit("dirty", run.dirty);
}

}  // namespace benchpair
