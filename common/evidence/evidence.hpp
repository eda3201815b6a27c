#pragma once

// All that the judge is given.

#include "common/evidence/estimate.hpp"
#include "common/evidence/finding.hpp"

namespace benchpair {

struct CorpusResult {
  std::string speed = "inconclusive";
  std::string equivalence = "inconclusive";
  double equivalence_margin = 0;
  std::optional<stats::Interval> interval90;
  std::size_t replicates = 0;
  CorpusCheck check;
};

/// How a set of estimates came about.
struct Sampling {
  /// Those that entered an estimate; with several parts, the most that any had.
  std::size_t pairs = 0;
  /// The most that any estimate is from.
  std::size_t layouts = 1;
  /// By part.
  std::map<std::size_t, PairingChoice> pairings;
  std::optional<int> resamples;
  std::optional<std::size_t> degenerate_resamples;
  std::size_t rejected_attempts = 0;
  std::optional<CorpusResult> corpus;
};

/// The same estimates with the drifted attempts put back.
struct WithDrifted {
  std::size_t pairs = 0;
  std::vector<Estimate> estimates;
};

/// What a protocol returns.
struct Estimates {
  std::vector<Estimate> estimates;
  Sampling sampling;
  std::optional<WithDrifted> with_drifted;
};

/// One set of samples: of the plain build, or over code layouts.
struct Measurement : Estimates {
  /// About those samples alone.
  Findings findings;
};

/// How much a scenario's verdict counts. A failure always does.
enum class Role {
  kDecides,
  /// Its suite says that it gives no exit code.
  kReportOnly,
  kReportedByPolicy,
  kUnknownToPolicy
};

/// What a report says of a scenario, whatever its verdict. All text in it is untrusted.
struct ScenarioFacts {
  std::string name;
  PerSide<std::string> commands;
  /// The artifact's name, where several are reported together.
  std::string source;
  Harness harness = Harness::kCommand;
  Decision decision;
  Role role = Role::kDecides;
  bool added = false;
  Strings parts;
  Reach reach;
  /// The benchmarks that not both sides have.
  std::vector<Benchmark> unmatched;
  /// By the benchmark's name.
  std::map<std::string, Calibration> calibrations;
  /// The benchmarks that ran on more CPUs than the scenario's.
  Strings on_all_cpus;
  BenchmarkText text = BenchmarkText::kSame;
  Strings edited_files;
  /// The runner's.
  Strings notes;
  Strings method;
};

struct ScenarioEvidence {
  ScenarioFacts facts;
  /// About the scenario, whichever samples decide.
  Findings findings;
  Measurement measured;
  /// Of the parts that were sampled again after a regression, and the share of the code that moved.
  std::optional<Measurement> over_layouts;
  double moved = 0;
  /// No layout changes it.
  Measurement heap;
};

/// The runner's remarks: what a reader can act on, what matters only if noise keeps a verdict back,
/// and the rest. They are untrusted.
struct RunRemarks {
  Strings warnings;
  Strings noise;
  Strings method;
};

struct Evidence {
  std::vector<ScenarioEvidence> scenarios;
  /// About the run as a whole.
  Findings findings;
  RunRemarks remarks;
};

}  // namespace benchpair
