#pragma once

// The one model of raw observations, for every protocol and every importer.

#include <deque>
#include <map>

#include "common/artifact/benchmark.hpp"
#include "common/artifact/measure.hpp"
#include "common/artifact/metric.hpp"
#include "common/artifact/profile.hpp"
#include "common/artifact/provenance.hpp"
#include "common/artifact/reach.hpp"

namespace benchpair {

inline constexpr int kSchemaVersion = 4;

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
  /// As the program gave them, in the order of the scenario's metrics from `first_metric` on. It
  /// may end early.
  std::vector<Readings> values;
  /// Of the result, which must be the same on both sides.
  std::string checksum;
  /// A worker's timings of its control workload, in ms.
  Readings control_before;
  Readings control_after;
  /// In lockstep, what makes each of the `values` a real one. Where there is none, it is 1.
  std::vector<Readings> factors;
  /// In lockstep, a descendant left the process group.
  bool escaped = false;
  /// In lockstep and in the pilot. They come in the same order in every pair.
  std::vector<Span> spans;
  std::size_t first_metric = 0;
  /// In a part's first pair: how many of the side's threads could run at once, on average.
  std::optional<double> threads;
  /// On several CPUs: its CPU time over its wall time.
  std::optional<double> cpus_used;

  /// The readings at that place of `values`, converted.
  [[nodiscard]] Readings real(std::size_t place) const {
    Readings readings = values.at(place);
    for (std::size_t i = 0; place < factors.size() && i < factors[place].size(); ++i)
      readings.at(i) *= factors[place][i];
    return readings;
  }
};

/// Only `kMeasure` pairs enter an interval. `kSpot` pairs check a part that is not reached. Where
/// many are reached, they also decide the order in which those are measured.
enum class Phase { kMeasure, kWarmUp, kPilot, kAudit, kSpot };
template <>
struct Names<Phase> {
  static constexpr std::array kValues{"measure", "warm-up", "pilot", "audit", "spot"};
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
  /// Index into the scenario's parts.
  std::size_t part = 0;
  /// Zero for the plain build, or else a place in the scenario's shifts, counted from 1.
  std::size_t layout = 0;
  /// For growths: further readings in lockstep, the head's at each size against the base's at the
  /// size below.
  PerSide<std::optional<Sample>> across;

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

/// Something that both sides had in common, and through which they may have run the same code.
struct Sharing {
  enum class Kind { kPackage, kServer, kHandedFile, kScratchFile, kUnwatched };
  Kind kind = Kind::kPackage;
  std::string subject;
};
template <>
struct Names<Sharing::Kind> {
  static constexpr std::array kValues{"package", "server", "handed-file", "scratch-file",
                                      "unwatched"};
};

/// One of `count` equal shares of a scenario's benchmarks, numbered from 1.
struct Slice {
  int index = 1;
  int count = 1;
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
  std::optional<CorpusCheck> corpus;
  std::vector<Metric> metrics;
  /// In the order in which they ran. Adding one leaves the others where they are.
  std::deque<Pair> pairs;
  /// A part has pairs of its own, and stops on its own: mostly one benchmark. Without any names,
  /// the whole scenario is one part.
  Strings parts;
  /// What checking, listing and calibrating took from the budget.
  double setup_seconds = 0;
  /// Its suite says that its verdict gives no exit code.
  bool report_only = false;
  /// The step of the machine's CPU clock, where that is coarse.
  double cpu_tick_ms = 0;
  Layouts layouts;
  std::vector<Profile> profiles;
  std::vector<HeapSeries> heap;
  Benchmarks benchmarks;
  BenchmarkText text = BenchmarkText::kSame;
  /// The first of the benchmark files that differ between the revisions.
  Strings edited_files;
  /// The suite keys that shaped the samples and that a policy owns, with their values.
  std::map<std::string, std::string> settings;
  std::vector<Sharing> shared;
  Reach reach;
  Slice slice;
};

/// Whether it may have several parts. Other protocols take everything in every pair.
[[nodiscard]] inline bool stops_by_part(const Scenario& scenario) {
  return scenario.decision.protocol() == Protocol::kSequential && !scenario.added;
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
