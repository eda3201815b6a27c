#pragma once

// The one model of raw observations, for every protocol and every importer.

#include <deque>
#include <map>

#include "common/artifact/measure.hpp"
#include "common/artifact/profile.hpp"
#include "common/artifact/provenance.hpp"
#include "common/support/text.hpp"

namespace benchpair {

inline constexpr int kSchemaVersion = 3;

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
  /// The calls that each reading is the mean of.
  std::optional<std::uint64_t> repetitions;
  /// Index into the scenario's benchmarks.
  std::size_t benchmark = 0;
  /// False for a counter that could be either. A gate on it must say, so artifacts need not.
  bool knows_direction = true;
  /// How many CPUs it was measured on, if not on the scenario's.
  std::optional<std::size_t> cpus;
  /// In saved results without samples: each side's standard error, over its reading.
  std::optional<PerSide<double>> relative_errors;
};

/// Whether it is a time or a rate, which the speed of the code decides.
[[nodiscard]] inline bool is_speed(const Metric& metric) {
  return metric.quantity == "time" || metric.unit == "ms" || metric.unit.ends_with("/s") ||
         metric.unit.ends_with("/sec");
}

// Which gate decides on a metric.

[[nodiscard]] bool selects(const Gate& gate, const Metric& metric);
/// By its name before its quantity. None if its benchmark is only reported.
[[nodiscard]] const Gate* gate_for(const Decision& decision, const Metric& metric);
/// That of its benchmark, unless the gate is exact; or else the gate's, or else the decision's.
[[nodiscard]] double threshold_of(const Decision& decision, const Gate* gate,
                                  const Metric& metric = {});
/// Whether there are gates, and none needs statistics.
[[nodiscard]] bool is_all_exact(const Decision& decision);

/// A framework names a metric "benchmark quantity", or for its benchmark alone.
[[nodiscard]] std::string benchmark_name(const Metric& metric);
[[nodiscard]] bool matches(const BenchmarkRule& rule, const std::string& benchmark);
/// A rule that changes nothing, if none matches.
[[nodiscard]] BenchmarkRule rule_for(const Decision& decision, const std::string& benchmark);

/// What one process read for one metric: nothing, a value, or repeats whose median counts.
using Readings = std::vector<double>;

/// One stretch of timed work in a sample: a process, or a workload's batches.
struct Span {
  /// How long the timed part really took.
  double timed_ms = 0;
  /// In lockstep, the time in its turns for which the side ran or waited, and the waiting alone.
  double own_ms = 0;
  double waited_ms = 0;

  Span& operator+=(const Span& more) {
    return *this = {timed_ms + more.timed_ms, own_ms + more.own_ms, waited_ms + more.waited_ms};
  }
};

/// One side of a pair.
struct Sample {
  /// In the order of the scenario's metrics, from `first_metric` on; it may end early.
  std::vector<Readings> values;
  /// Of the result, which must be the same on both sides.
  std::string checksum;
  /// A worker's timings of its control workload, in ms.
  Readings control_before;
  Readings control_after;
  /// Under the first rule, the summed length of this side's turns.
  std::optional<double> turns_ms;
  /// In lockstep, a descendant left the process group.
  bool escaped = false;
  /// In lockstep and in the pilot. They come in the same order in every pair.
  std::vector<Span> spans;
  std::size_t first_metric = 0;
  /// In a benchmark's first pair: how many of the side's threads could run at once, on average.
  std::optional<double> threads;
  /// On several CPUs: its CPU time over its wall time.
  std::optional<double> cpus_used;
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
  /// Index into the scenario's benchmarks.
  std::size_t benchmark = 0;
  /// Zero for the plain build, or else a place in the scenario's shifts, counted from 1.
  std::size_t layout = 0;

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

/// The links of each side's own native code that differ only in where the code lies.
struct Layouts {
  /// The bytes of padding in front of the code, in each.
  std::vector<std::size_t> shifts;
  /// The share of the code that was seen to lie at several offsets in a cache line.
  double moved = 0;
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
  /// Caveats that a reader can act on; and remarks on how it was measured, for the details.
  Strings notes;
  Strings method;
  /// A framework's benchmarks that were not compared, by reason: added, removed, skipped by the
  /// framework, or excluded by the decision.
  std::map<std::string, Strings> unmatched;
  std::optional<CorpusCheck> corpus;
  std::vector<Metric> metrics;
  /// In the order in which they ran. Adding one leaves the others where they are.
  std::deque<Pair> pairs;
  /// The names of those that have pairs of their own, and stop on their own. Without any, the whole
  /// scenario is one.
  Strings benchmarks;
  /// What checking, listing and calibrating took from the budget.
  double setup_seconds = 0;
  /// Its suite says that its verdict gives no exit code.
  bool report_only = false;
  /// The step of the machine's CPU clock, where that is coarse.
  double cpu_tick_ms = 0;
  Layouts layouts;
  std::vector<Profile> profiles;
};

/// Whether its benchmarks may have pairs of their own. Other protocols take all in every pair.
[[nodiscard]] inline bool stops_by_benchmark(const Scenario& scenario) {
  return scenario.decision.protocol() == Protocol::kSequential &&
         scenario.decision.rule != kFirstRule && !scenario.added;
}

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
  /// What a reader can act on; what matters only if noise keeps a verdict back; and the rest.
  Strings warnings;
  Strings noise;
  Strings method;
  std::optional<Shard> shard;
  Provenance provenance;
  std::vector<Scenario> scenarios;
};

}  // namespace benchpair
