#pragma once

// The one model of raw observations, for every protocol and every importer.

#include <map>

#include "common/artifact/measure.hpp"
#include "common/artifact/provenance.hpp"
#include "common/support/text.hpp"

namespace benchpair {

inline constexpr int kSchemaVersion = 2;

enum class Side { kBase, kHead };
template <>
struct Names<Side> {
  static constexpr std::array kValues{"base", "head"};
};
inline constexpr std::array kSides{Side::kBase, Side::kHead};

[[nodiscard]] constexpr Side other(Side side) {
  return side == Side::kBase ? Side::kHead : Side::kBase;
}

template <typename T>
struct PerSide {
  T base = T();
  T head = T();

  T& operator[](Side side) { return side == Side::kBase ? base : head; }
  const T& operator[](Side side) const { return side == Side::kBase ? base : head; }
};

/// One column of a scenario's samples.
struct Metric {
  /// Unique in its scenario, and the name of its endpoint: "wall", "parse:2000".
  std::string name;
  /// What a gate selects it by: "wall", "time".
  std::string quantity;
  std::string unit;
  Direction better = Direction::kLower;
  /// Metrics of one group are one workload at several sizes.
  std::string group;
  std::optional<double> size;
  /// Calls in each timed batch of a worker.
  std::optional<std::uint64_t> repetitions;
};

/// What one process read for one metric: nothing, a value, or repeats whose median counts.
using Readings = std::vector<double>;

/// One side of a pair.
struct Sample {
  /// In the order of the scenario's metrics; it may end early.
  std::vector<Readings> values;
  /// Of the result, which must be the same on both sides.
  std::string checksum;
  /// A worker's timings of its control workload, in ms.
  Readings control_before;
  Readings control_after;
  /// In lockstep, the summed length of this side's turns.
  std::optional<double> turns_ms;
  /// In a lockstep pilot, a descendant left the process group.
  bool escaped = false;
};

/// Only `kMeasure` pairs enter an estimate.
enum class Phase { kMeasure, kWarmUp, kPilot, kAudit };
template <>
struct Names<Phase> {
  static constexpr std::array kValues{"measure", "warm-up", "pilot", "audit"};
};

/// `kClash`: a side failed while both ran at once.
enum class Rejection { kNone, kDrift, kClash };
template <>
struct Names<Rejection> {
  static constexpr std::array kValues{"none", "drift", "clash"};
};

struct Pair {
  Phase phase = Phase::kMeasure;
  Side first = Side::kBase;
  bool lockstep = false;
  /// The trial, or the corpus replicate.
  int trial = 0;
  /// What the pair took from the budget, untimed steps included.
  double seconds = 0;
  Rejection rejected = Rejection::kNone;
  /// A side is absent when it failed, or when the scenario is new in the head.
  PerSide<std::optional<Sample>> samples;

  [[nodiscard]] bool whole() const { return samples.base && samples.head; }
};

/// The untimed pass of a corpus comparison.
struct CorpusCheck {
  std::uint64_t inputs = 0;
  /// How many inputs were left out, by reason.
  std::map<std::string, std::uint64_t> left_out;
  /// Of each side's exact output over the inputs that were kept.
  PerSide<std::string> checksums;
};

struct Scenario {
  std::string name;
  PerSide<std::string> commands;
  std::string measure;
  /// Overrides the artifact's.
  std::optional<std::uint64_t> seed;
  /// The CPUs that it was pinned to; none when it was not.
  std::vector<int> cpus;
  Decision decision;
  /// The base lacks it, so only the head was measured.
  bool added = false;
  /// Why sampling ended, if something broke.
  std::string failure;
  /// Caveats about how it was measured.
  Strings notes;
  /// A framework's benchmarks that were not compared, by reason: added, removed or skipped.
  std::map<std::string, Strings> unmatched;
  std::optional<CorpusCheck> corpus;
  std::vector<Metric> metrics;
  /// In the order in which they ran.
  std::vector<Pair> pairs;
};

/// One of `count` runs that split a suite, numbered from 1.
struct Shard {
  int index = 1;
  int count = 1;
  /// SHA-256 of the whole suite's scenario names and decisions.
  std::string plan;
};

struct Artifact {
  std::uint64_t seed = 0;
  /// False when the run was interrupted.
  bool complete = true;
  /// Why no scenario could run, such as a failed build.
  std::string failure;
  Strings warnings;
  std::optional<Shard> shard;
  Provenance provenance;
  std::vector<Scenario> scenarios;
};

}  // namespace benchpair
