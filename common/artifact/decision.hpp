#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "common/support/names.hpp"

namespace benchpair {

/// `kUnpaired` is for results that another tool saved.
enum class Protocol { kTrials, kBlocks, kSequential, kCorpus, kUnpaired };
template <>
struct Names<Protocol> {
  static constexpr std::array kValues{"trials", "blocks", "sequential", "corpus", "unpaired"};
};

enum class Pairing { kConsecutive, kLockstep, kAuto };
template <>
struct Names<Pairing> {
  static constexpr std::array kValues{"consecutive", "lockstep", "auto"};
};

/// Which way is better.
enum class Direction { kLower, kHigher };
template <>
struct Names<Direction> {
  static constexpr std::array kValues{"lower", "higher"};
};

/// Makes the metrics of one quantity, or one metric by name, decide the verdict.
struct Gate {
  std::string metric;
  std::optional<double> threshold;
  std::optional<Direction> better;

  bool operator==(const Gate&) const = default;
};

/// Everything that turns a scenario's samples into a verdict, fixed before sampling.
/// Thresholds and precisions are fractions: 0.1 is 10%.
struct Decision {
  Protocol protocol = Protocol::kBlocks;
  Pairing pairing = Pairing::kConsecutive;
  std::vector<Gate> gates;
  double threshold = 0.10;
  double precision = 0.10;
  double confidence = 0.95;
  int resamples = 100'000;

  int trials = 8;
  int runs = 20;
  /// Pairs in each trial after the one extension; `runs` when there is to be none.
  int extended_runs = 100;
  int stable_trials = 8;
  int stable_runs = 20;
  double stable_cv = 0.02;

  int blocks = 20;
  int minimum_blocks = 20;
  int max_attempts = 100;
  double order_threshold = 0.10;
  double drift_threshold = 0.15;
  double slope_threshold = std::log2(1.1);
  double slope_precision = std::log2(1.1);
  /// The most that the head's time may be multiplied by when the size doubles.
  double growth_threshold = 2.5;
  double growth_precision = 0.10;

  double budget_seconds = 30;
  /// The number of scenarios in the suite, which share the error rate.
  int family = 1;
  int pairs_before_pass = 50;
  int max_pairs = 5000;

  double equivalence_margin = 1.1;

  bool operator==(const Decision&) const = default;
};

/// Calls `visit(JSON name, pointer to member)` for each numeric setting.
template <typename Visit>
void for_each_setting(Visit visit) {
  visit("threshold", &Decision::threshold);
  visit("precision", &Decision::precision);
  visit("confidence", &Decision::confidence);
  visit("resamples", &Decision::resamples);
  visit("trials", &Decision::trials);
  visit("runs", &Decision::runs);
  visit("extendedRuns", &Decision::extended_runs);
  visit("stableTrials", &Decision::stable_trials);
  visit("stableRuns", &Decision::stable_runs);
  visit("stableCv", &Decision::stable_cv);
  visit("blocks", &Decision::blocks);
  visit("minimumBlocks", &Decision::minimum_blocks);
  visit("maxAttempts", &Decision::max_attempts);
  visit("orderThreshold", &Decision::order_threshold);
  visit("driftThreshold", &Decision::drift_threshold);
  visit("slopeThreshold", &Decision::slope_threshold);
  visit("slopePrecision", &Decision::slope_precision);
  visit("growthThreshold", &Decision::growth_threshold);
  visit("growthPrecision", &Decision::growth_precision);
  visit("budgetSeconds", &Decision::budget_seconds);
  visit("family", &Decision::family);
  visit("pairsBeforePass", &Decision::pairs_before_pass);
  visit("maxPairs", &Decision::max_pairs);
  visit("equivalenceMargin", &Decision::equivalence_margin);
}

}  // namespace benchpair
