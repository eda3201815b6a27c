#pragma once

#include "common/analysis/series.hpp"

namespace benchpair {

/// The part of a scenario that is sampled together, has one pairing, and stops together: one of a
/// framework's benchmarks, a worker's workload at all its sizes, or else the whole scenario.
struct Benchmark {
  const Scenario* scenario = nullptr;
  /// Indexes into the scenario's.
  std::vector<std::size_t> metrics;
  /// Of every phase, in the order in which they ran.
  Series pairs;
};

/// In the order of the scenario's list; at least one. They have the pairs of the plain build, or
/// else those of the other layouts.
[[nodiscard]] std::vector<Benchmark> benchmarks_of(const Scenario& scenario,
                                                   bool in_layouts = false);

[[nodiscard]] std::vector<std::size_t> all_metrics(const Scenario& scenario);

/// The whole pairs of that phase and pairing.
[[nodiscard]] Series pairs_of(const Benchmark& benchmark, Phase phase, bool lockstep);
/// The pairs that enter the estimate under that pairing.
[[nodiscard]] inline Series measured_pairs(const Benchmark& benchmark, bool lockstep) {
  return pairs_of(benchmark, Phase::kMeasure, lockstep);
}

/// Joins the results of a scenario's benchmarks. What holds for only some of them names those.
void join_results(const Scenario& scenario, std::vector<ScenarioResult> parts,
                  ScenarioResult& whole);

}  // namespace benchpair
