#pragma once

// What to measure and how to decide, from a suite file and flags.

#include "common/artifact/artifact.hpp"
#include "common/files/files.hpp"
#include "common/suite/words.hpp"

namespace benchpair {

enum class OutputCheck { kNone, kExact, kSorted };
template <>
struct Names<OutputCheck> {
  static constexpr std::array kValues{"false", "true", "sorted"};
};

/// Where the `instructions` metric comes from.
enum class Instructions { kNone, kCounters, kValgrind };
template <>
struct Names<Instructions> {
  static constexpr std::array kValues{"none", "counters", "valgrind"};
};

/// When stacks are sampled, to name the functions that got slower.
enum class Explain { kAuto, kAlways, kNever };
template <>
struct Names<Explain> {
  static constexpr std::array kValues{"auto", "always", "never"};
};

struct ScenarioSpec {
  std::string name;
  /// Before `parameters` made it one of several.
  std::string declared_name;
  PerSide<std::string> commands;
  Variables parameters;
  /// In rising order.
  std::vector<std::uint64_t> sizes;
  Measure measure = Measure::kExit;
  std::string ready;
  /// The server that `commands` are clients of.
  std::string service;
  /// The client prints a report.
  bool client_reports = false;
  /// How long the server may take to be ready.
  double start_seconds = 30;
  /// Patterns of the built files whose sizes are recorded.
  Strings files;
  bool shell = false;
  Variables environment;
  std::string input;
  Strings prepare;
  Strings cleanup;
  std::vector<int> exit_codes{0};
  OutputCheck check_output = OutputCheck::kNone;
  /// A pair's two workers are alive at once, and alternate their batches.
  bool interleave = false;
  Instructions instructions = Instructions::kNone;
  double timeout_seconds = 600;
  std::optional<std::uint64_t> seed;
  bool pinned = true;
  std::optional<int> cpu;
  int cpus = 1;
  /// The default budget gives way to the minimum number of pairs; one that was asked for does not.
  bool budget_stretches = true;
  bool report_only = false;
  Explain explain = Explain::kAuto;
  Slice slice;
  Decision decision;

  [[nodiscard]] const MeasureTraits& traits() const { return traits_of(measure); }
};

struct Suite {
  Strings build;
  Strings install;
  Strings setup;
  Strings share;
  Strings fixtures;
  /// For `build`, `install` and `setup`.
  bool shell = false;
  Variables environment;
  bool check_sides = true;
  std::optional<std::uint64_t> seed;
  std::vector<ScenarioSpec> scenarios;
  /// Of keys and flags that do nothing.
  Strings warnings;
  /// SHA-256 of the file and the flags that it was read from.
  std::string fingerprint;
};

/// Suite keys that were given as flags, with their values as typed. They override the file.
using Overrides = std::map<std::string, Strings>;

// Each throws InputError, naming the file and line or the flag.

[[nodiscard]] Suite parse_suite(std::string_view text, const std::string& source,
                                const Overrides& flags = {});
[[nodiscard]] Suite read_suite(const fs::path& path, const Overrides& flags = {});
/// One scenario for each command after the first, which is the base; or one for a lone command,
/// or for the flag `files`.
[[nodiscard]] Suite suite_of_commands(const Strings& commands, const Overrides& flags);

/// Keeps the scenarios with these names, or all of them for no name.
void select_scenarios(Suite& suite, const Strings& names);

}  // namespace benchpair
