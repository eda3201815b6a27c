#pragma once

#include "common/protocols/series.hpp"

namespace benchpair {

/// What is sampled together, has one pairing, and stops together: one of a
/// framework's benchmarks, a worker's workload at all its sizes, or else the whole scenario.
struct Part {
  const Scenario* scenario = nullptr;
  /// Indexes into the scenario's.
  std::vector<std::size_t> metrics;
  /// In the order in which they ran: those of every phase but the spot check, and that one's.
  Series pairs;
  Series spots;

  void add(const Pair& pair) { (pair.phase == Phase::kSpot ? spots : pairs).push_back(&pair); }
};

/// In the order of the scenario's list; at least one. They have the pairs of the plain build, or
/// else those of the other layouts.
[[nodiscard]] std::vector<Part> parts_of(const Scenario& scenario, bool in_layouts = false);

[[nodiscard]] std::vector<std::size_t> all_metrics(const Scenario& scenario);

/// The whole pairs of that phase and pairing.
[[nodiscard]] Series pairs_of(const Part& part, Phase phase, bool lockstep);
/// The pairs that enter the estimate under that pairing.
[[nodiscard]] inline Series measured_pairs(const Part& part, bool lockstep) {
  return pairs_of(part, Phase::kMeasure, lockstep);
}

/// Zero when it was not pinned.
[[nodiscard]] std::size_t cpus_of(const Part& part);
/// How many of each side's threads could run at once, as its first pair saw; zero if unknown.
[[nodiscard]] PerSide<double> threads_of(const Part& part);

}  // namespace benchpair
