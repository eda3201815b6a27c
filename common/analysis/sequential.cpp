#include "common/analysis/sequential.hpp"

#include <algorithm>
#include <bit>

#include "common/analysis/doubt.hpp"
#include "common/analysis/first_rule.hpp"
#include "common/analysis/stopping.hpp"

namespace benchpair {
namespace {

constexpr const char* kNoPair = "no pair was measured as declared";

/// Both orders in every two pairs, or a penalty for running first would move the estimate.
bool is_balanced(const Series& series) {
  for (std::size_t i = 1; i < series.size(); i += 2) {
    if (series[i]->first == series[i - 1]->first) return false;
  }
  return true;
}

/// The runner starts nothing that would overrun the budget: at most two pairs and an audit pair of
/// every benchmark.
bool is_spent(const Scenario& scenario, const std::vector<Benchmark>& benchmarks) {
  double seconds = scenario.setup_seconds;
  for (const auto& benchmark : benchmarks) {
    double longest = 0;
    for (const Pair* pair : benchmark.pairs) {
      seconds += pair->seconds;
      longest = std::max(longest, pair->seconds);
    }
    seconds += 3 * longest;
  }
  return seconds >= scenario.decision.as<SequentialRules>().budget_seconds;
}

/// A default budget stretches to the fewest pairs that give a verdict.
double seconds_given(const Scenario& scenario) {
  double spent = scenario.setup_seconds;
  for (const auto& pair : scenario.pairs) spent += pair.seconds;
  return std::max(spent, scenario.decision.as<SequentialRules>().budget_seconds);
}

/// After a fall-back that came too late, the lockstep pairs are still the best estimate there is.
PairingChoice final_pairing(const Benchmark& benchmark, std::size_t fewest_pairs) {
  PairingChoice choice = choose_pairing(benchmark);
  const std::size_t consecutive = measured_pairs(benchmark, false).size();
  if (choice.lockstep || choice.contradiction.empty() || consecutive >= fewest_pairs ||
      consecutive >= measured_pairs(benchmark, true).size())
    return choice;
  return {.lockstep = true,
          .reason = fmt::format("lockstep, but {}, and the budget had no room to start again; use "
                                "--pairing consecutive, or raise --budget",
                                choice.contradiction),
          .contradiction = choice.contradiction};
}

void analyze_under_first_rule(const Scenario& scenario, ScenarioResult& result) {
  const Benchmark whole = benchmarks_of(scenario).front();
  const PairingChoice choice = choose_pairing(whole);
  const Series series = measured_pairs(whole, choice.lockstep);
  if (series.empty()) {
    result.fall_short({kNoPair});
  } else if (choice.lockstep) {
    first_rule::analyze_sequential(gated_on_cpu(scenario), whole, series, result);
  } else {
    first_rule::analyze_sequential(scenario, whole, series, result);
  }
  apply_audit(whole, choice, result);
}

}  // namespace

bool is_look(std::size_t pairs) {
  return pairs > 0 && pairs % std::max<std::size_t>(2, std::bit_floor(pairs) / 32) == 0;
}

Note floor_not_reached(const Decision& decision) {
  return {
      fmt::format("the budget ended before {} pairs, so rare slow runs were not ruled out; a "
                  "larger --budget would",
                  decision.as<SequentialRules>().pairs_before_pass)};
}

void remark_on_series(const Series& series, std::size_t fewest_pairs, bool ended,
                      ScenarioResult& result) {
  if (!is_balanced(series)) {
    result.fall_short({"the order of the sides was not balanced; run it again"});
  } else if (series.size() < fewest_pairs) {
    result.fall_short({fmt::format("it has {}, and an interval needs {}; raise --budget",
                                   count_of(series.size(), "pair"), fewest_pairs)});
  } else if (!ended) {
    result.fall_short({fmt::format(
        "the series was cut short after {}, before its rule or its budget ended it; run it again",
        count_of(series.size(), "pair"))});
  }
  if (!result.sampled_as_declared) withhold(result, Verdict::kPass, Doubt::kTooFew);
}

void analyze_sequential(const Scenario& scenario, ScenarioResult& result) {
  if (scenario.decision.rule == kFirstRule) {
    analyze_under_first_rule(scenario, result);
    return;
  }
  const std::vector<Benchmark> benchmarks = benchmarks_of(scenario);
  const double alpha = error_share(scenario);
  const std::size_t fewest_pairs = fewest_for_verdict(scenario, alpha);
  std::vector<PairingChoice> choices;
  std::vector<Stopping> stoppings;
  for (const auto& benchmark : benchmarks) {
    choices.push_back(final_pairing(benchmark, fewest_pairs));
    stoppings.emplace_back(benchmark, choices.back().lockstep, alpha).follow();
  }
  const bool budget_is_spent = is_spent(scenario, benchmarks);
  const bool failed_fast = scenario.decision.as<SequentialRules>().fail_fast &&
                           std::ranges::any_of(stoppings, &Stopping::has_regression);

  const double seconds = seconds_given(scenario);
  std::vector<ScenarioResult> parts(benchmarks.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (measured_pairs(benchmarks[i], choices[i].lockstep).empty()) {
      parts[i].fall_short({kNoPair});
    } else if (const Series series = stoppings[i].write_to(parts[i], budget_is_spent, seconds);
               failed_fast && !stoppings[i].is_done()) {
      parts[i].notes.push_back({"--fail-fast ended the sampling at the first regression"});
    } else {
      remark_on_series(series, fewest_pairs, stoppings[i].is_done() || budget_is_spent, parts[i]);
    }
    apply_audit(benchmarks[i], choices[i], parts[i]);
  }
  join_results(scenario, std::move(parts), result);
}

}  // namespace benchpair
