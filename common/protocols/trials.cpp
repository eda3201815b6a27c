#include "common/protocols/trials.hpp"

#include <algorithm>
#include <cmath>

#include "common/protocols/series.hpp"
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

}  // namespace

Estimates estimate_trials(const Scenario& scenario, const Series& series, std::uint64_t seed,
                          int resamples) {
  const Decision& decision = scenario.decision;
  Estimates result{.sampling = {.pairs = series.size(), .resamples = resamples}};
  const auto& rules = decision.as<TrialsRules>();
  for (std::size_t metric = 0; metric < scenario.metrics.size() && !series.empty(); ++metric) {
    const Column column = column_of(series, metric);
    Estimate& estimate = result.estimates.emplace_back(describe(scenario, metric, column, nullptr));
    if (!column.has_ratios) {
      estimate.irregularity = irregularity_of(column, series.size());
      continue;
    }
    const Trials trials = trials_of(series, column);
    estimate.estimate = stats::mean(trials.medians);
    estimate.stable = trials.stable(rules);
    if (!trials.stable(rules) && gate_for(scenario, scenario.metrics[metric]) != nullptr) {
      estimate.reservation = trials.enough(rules) ? Reservation::kUnstable : Reservation::kTooFew;
    }
    if (trials.medians.size() < 2) continue;
    estimate.trial_cv = trials.cv();
    estimate.trial_sd = trials.sd();
    const auto means = stats::bootstrap_means(trials.medians, resamples, {seed, scenario.name});
    estimate.interval = stats::percentile_interval(means, decision.confidence);
  }
  return result;
}

bool trials_are_stable(const Scenario& scenario, const Series& series) {
  for (std::size_t metric = 0; metric < scenario.metrics.size(); ++metric) {
    if (gate_for(scenario, scenario.metrics[metric]) == nullptr) continue;
    const Column column = column_of(series, metric);
    if (column.has_ratios && !trials_of(series, column).stable(scenario.decision.as<TrialsRules>()))
      return false;
  }
  return true;
}

}  // namespace benchpair
