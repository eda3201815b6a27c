#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <variant>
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

/// As a gate's metric: all of the quantities "time" and "bytes".
inline constexpr const char* kTimesAndSizes = "*";

/// Makes the metrics of one quantity, or one metric by name, decide the verdict.
struct Gate {
  std::string metric;
  std::optional<double> threshold;
  std::optional<Direction> better;
  /// Every run of a side gives the same value.
  bool exact = false;
  /// Limits on the head's value.
  std::optional<double> max;
  std::optional<double> min;
  /// What the limits are in; empty if they were bare numbers.
  std::string unit;

  /// From "name", which ":higher", ":lower" and ":exact" may follow.
  [[nodiscard]] static Gate of_text(const std::string& text) {
    const auto colon = text.rfind(':');
    const std::string last = colon == std::string::npos ? "" : text.substr(colon + 1);
    if (last != "exact" && !from_name<Direction>(last)) return {text};
    Gate gate = of_text(text.substr(0, colon));
    gate.exact |= last == "exact";
    if (last != "exact") gate.better = from_name<Direction>(last);
    return gate;
  }

  bool operator==(const Gate&) const = default;
};

enum class Treatment { kGate, kReportOnly, kSkip };
template <>
struct Names<Treatment> {
  static constexpr std::array kValues{"gate", "report-only", "skip"};
};

/// For the benchmarks of a framework whose names match.
struct BenchmarkRule {
  /// `*` and `?` are wild.
  std::string pattern;
  Treatment treatment = Treatment::kGate;
  std::optional<double> threshold;
};

// The settings that one protocol alone has. In each, `for_each` calls `visit(JSON name, member)`.

struct TrialsRules {
  int trials = 8;
  int runs = 20;
  /// Pairs in each trial after the one extension; `runs` when there is to be none.
  int extended_runs = 100;
  int stable_trials = 8;
  int stable_runs = 20;
  double stable_cv = 0.02;

  static void for_each(auto& rules, auto visit) {
    visit("trials", rules.trials);
    visit("runs", rules.runs);
    visit("extendedRuns", rules.extended_runs);
    visit("stableTrials", rules.stable_trials);
    visit("stableRuns", rules.stable_runs);
    visit("stableCv", rules.stable_cv);
  }
};

struct BlocksRules {
  int blocks = 20;
  int minimum_blocks = 20;
  int max_attempts = 100;
  double order_threshold = 0.10;
  double drift_threshold = 0.15;

  static void for_each(auto& rules, auto visit) {
    visit("blocks", rules.blocks);
    visit("minimumBlocks", rules.minimum_blocks);
    visit("maxAttempts", rules.max_attempts);
    visit("orderThreshold", rules.order_threshold);
    visit("driftThreshold", rules.drift_threshold);
  }
};

/// As far as a default budget grows.
inline constexpr double kLongestBudgetSeconds = 600;

struct SequentialRules {
  double budget_seconds = 30;
  /// The number of scenarios in the suite, which share the error rate.
  int family = 1;
  int pairs_before_pass = 50;
  int max_pairs = 5000;
  /// The first regression ends the scenario.
  bool fail_fast = false;
  /// However many calls each holds. Of a dozen processes, one at least is nearly sure to show a
  /// slowness that hits three in ten.
  int processes_before_pass = 12;

  static void for_each(auto& rules, auto visit) {
    visit("budgetSeconds", rules.budget_seconds);
    visit("family", rules.family);
    visit("pairsBeforePass", rules.pairs_before_pass);
    visit("processesBeforePass", rules.processes_before_pass);
    visit("maxPairs", rules.max_pairs);
    visit("failFast", rules.fail_fast);
  }
};

struct CorpusRules {
  int replicates = 20;
  int minimum_replicates = 20;
  double order_threshold = 0.10;
  double equivalence_margin = 1.1;

  static void for_each(auto& rules, auto visit) {
    visit("blocks", rules.replicates);
    visit("minimumBlocks", rules.minimum_replicates);
    visit("orderThreshold", rules.order_threshold);
    visit("equivalenceMargin", rules.equivalence_margin);
  }
};

struct UnpairedRules {
  static void for_each(auto& /*rules*/, auto /*visit*/) {}
};

/// In the order of `Protocol`.
using Rules = std::variant<TrialsRules, BlocksRules, SequentialRules, CorpusRules, UnpairedRules>;

[[nodiscard]] inline Rules default_rules(Protocol protocol) {
  constexpr std::array<Rules, std::variant_size_v<Rules>> kDefaults{
      TrialsRules{}, BlocksRules{}, SequentialRules{}, CorpusRules{}, UnpairedRules{}};
  return kDefaults.at(static_cast<std::size_t>(protocol));
}

/// The limits on how time grows over a size grid.
struct ScalingLimits {
  double slope_threshold = std::log2(1.1);
  std::optional<double> slope_precision = std::log2(1.1);
  /// The most that the head's time may be multiplied by when the size doubles.
  double growth_threshold = 2.5;
  std::optional<double> growth_precision = 0.10;
};

/// For `Decision::layouts`: the plain build, and then `kLayoutsToConfirm` after a regression.
inline constexpr std::size_t kAutoLayouts = 0;
/// One for each step of 16 bytes in the 64 over which the speed of code repeats.
inline constexpr std::size_t kLayoutsToConfirm = 4;
inline constexpr std::size_t kMostLayouts = 64;

/// Everything that turns a scenario's samples into a verdict, fixed before sampling.
/// Thresholds and precisions are fractions: 0.1 is 10%.
struct Decision {
  Rules rules = BlocksRules{};
  Pairing pairing = Pairing::kConsecutive;
  std::vector<Gate> gates;
  double threshold = 0.10;
  /// The widest half-width that may decide; none for any.
  std::optional<double> precision = 0.10;
  double confidence = 0.95;
  int resamples = 100'000;
  ScalingLimits scaling;
  /// Over how many code layouts the sides are compared; 1 is the plain build alone.
  std::size_t layouts = 1;
  /// A benchmark that touches nothing that differs gets only a spot check.
  bool trusts_reach = true;
  /// The first that matches counts.
  std::vector<BenchmarkRule> benchmarks;

  /// Lets an interval of any width decide.
  void drop_precisions() {
    precision = scaling.slope_precision = scaling.growth_precision = std::nullopt;
  }

  [[nodiscard]] Protocol protocol() const { return static_cast<Protocol>(rules.index()); }
  /// The settings of the protocol, which must be that one.
  template <typename Own>
  [[nodiscard]] const Own& as() const {
    return std::get<Own>(rules);
  }
  template <typename Own>
  [[nodiscard]] Own& as() {
    return std::get<Own>(rules);
  }
};

/// Calls `visit(JSON name, member)` for each numeric setting that the decision's protocol has.
void for_each_setting(auto& decision, auto visit) {
  visit("threshold", decision.threshold);
  visit("precision", decision.precision);
  visit("confidence", decision.confidence);
  visit("resamples", decision.resamples);
  visit("slopeThreshold", decision.scaling.slope_threshold);
  visit("slopePrecision", decision.scaling.slope_precision);
  visit("growthThreshold", decision.scaling.growth_threshold);
  visit("growthPrecision", decision.scaling.growth_precision);
  std::visit([&](auto& rules) { rules.for_each(rules, visit); }, decision.rules);
}

}  // namespace benchpair
