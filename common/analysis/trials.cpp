#include "common/analysis/trials.hpp"

#include <algorithm>
#include <cmath>

#include "common/analysis/series.hpp"
#include "common/stats/bootstrap.hpp"

namespace benchpair {
namespace {

struct Trials {
  stats::Values medians;
  std::size_t fewest_pairs = 0;

  [[nodiscard]] double sd() const { return std::sqrt(stats::variance(medians)); }
  [[nodiscard]] double cv() const { return sd() / stats::mean(medians); }
  [[nodiscard]] bool enough(const TrialsRules& rules) const {
    return std::ssize(medians) >= rules.stable_trials &&
           std::cmp_greater_equal(fewest_pairs, rules.stable_runs);
  }
  [[nodiscard]] bool stable(const TrialsRules& rules) const {
    return enough(rules) && cv() <= rules.stable_cv;
  }
};

Trials trials_of(const Series& series, const Column& column) {
  std::map<int, stats::Values> ratios;
  for (std::size_t i = 0; i < series.size(); ++i) {
    ratios[series[i]->trial].push_back(column.values.head[i] / column.values.base[i]);
  }
  Trials trials{.fewest_pairs = series.size()};
  for (const auto& [trial, values] : ratios) {
    trials.medians.push_back(stats::median(values));
    trials.fewest_pairs = std::min(trials.fewest_pairs, values.size());
  }
  return trials;
}

std::string instability(const Trials& trials, const TrialsRules& rules) {
  if (!trials.enough(rules)) {
    return fmt::format("a stable row needs {} trials of {} pairs; raise --trials or --runs",
                       rules.stable_trials, rules.stable_runs);
  }
  return fmt::format("its trials vary by more than {}; try a quieter machine or more --runs",
                     percent(rules.stable_cv));
}

}  // namespace

void analyze_trials(const Scenario& scenario, const Series& series, std::uint64_t seed,
                    int resamples, ScenarioResult& result) {
  const Decision& decision = scenario.decision;
  const auto& rules = decision.as<TrialsRules>();
  result.pairs = series.size();
  result.resamples = resamples;
  if (std::ssize(series) < std::int64_t{rules.trials} * rules.runs) {
    result.fall_short({fmt::format("only {} of {} trials of {} were measured",
                                   count_of(series.size(), "pair"), rules.trials, rules.runs)});
  }
  for (std::size_t metric = 0; metric < scenario.metrics.size() && !series.empty(); ++metric) {
    const Column column = column_of(series, metric);
    Endpoint& endpoint = result.endpoints.emplace_back(describe(scenario, metric, column, nullptr));
    if (!column.has_ratios) {
      settle_without_ratio(endpoint, column, series.size(), result);
      continue;
    }
    const Trials trials = trials_of(series, column);
    endpoint.estimate = stats::mean(trials.medians);
    endpoint.stable = trials.stable(rules);
    if (!trials.stable(rules) && gate_for(decision, scenario.metrics[metric]) != nullptr) {
      endpoint.reason = instability(trials, rules);
    }
    if (trials.medians.size() < 2) continue;
    endpoint.trial_cv = trials.cv();
    endpoint.trial_sd = trials.sd();
    const auto means = stats::bootstrap_means(trials.medians, resamples, {seed, scenario.name});
    endpoint.interval = stats::percentile_interval(means, decision.confidence);
  }
}

bool trials_are_stable(const Scenario& scenario, const Series& series) {
  for (std::size_t metric = 0; metric < scenario.metrics.size(); ++metric) {
    if (gate_for(scenario.decision, scenario.metrics[metric]) == nullptr) continue;
    const Column column = column_of(series, metric);
    if (column.has_ratios && !trials_of(series, column).stable(scenario.decision.as<TrialsRules>()))
      return false;
  }
  return true;
}

}  // namespace benchpair
