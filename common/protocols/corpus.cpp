#include "common/protocols/corpus.hpp"

#include <cmath>

#include "common/stats/bootstrap.hpp"

namespace benchpair {
namespace {

struct Replicates {
  /// For each, the mean of its two orders' log ratios.
  stats::Values values;
  stats::Values order_effects;
};

Replicates replicates_of(const Series& series, std::size_t metric) {
  std::map<int, PerSide<Series>> by_first;
  for (const Pair* pair : series) {
    if (column_of({&pair, 1}, metric).has_ratios)
      by_first[pair->trial][pair->first].push_back(pair);
  }
  Replicates replicates;
  for (const auto& [trial, orders] : by_first) {
    if (orders.base.empty() || orders.head.empty()) continue;
    PerSide<double> ratios;
    for (const Side first : kSides) {
      const Column column = column_of(orders[first], metric);
      ratios[first] =
          std::log(stats::median(column.values.head) / stats::median(column.values.base));
    }
    replicates.values.push_back((ratios.base + ratios.head) / 2);
    replicates.order_effects.push_back(ratios.base - ratios.head);
  }
  return replicates;
}

Reservation reservation_of(const Estimate& estimate, std::size_t replicates,
                           const Decision& decision) {
  const auto& rules = decision.as<CorpusRules>();
  if (std::abs(estimate.order_effect.value_or(0)) > std::log1p(rules.order_threshold))
    return Reservation::kOrder;
  if (std::cmp_less(replicates, rules.minimum_replicates)) return Reservation::kTooFew;
  const bool is_too_wide =
      decision.precision && estimate.half_width > std::log1p(*decision.precision);
  return is_too_wide ? Reservation::kTooWide : Reservation::kNone;
}

void compare_speed(Estimate& estimate, const stats::Values& means, const Decision& decision,
                   CorpusResult& corpus) {
  const auto logs = stats::percentile_interval(means, 0.90);
  const auto [low, high] =
      corpus.interval90.emplace(stats::Interval{std::exp(logs.low), std::exp(logs.high)});
  estimate.reservation = reservation_of(estimate, corpus.replicates, decision);
  if (estimate.reservation != Reservation::kNone || !estimate.interval) return;
  if (estimate.interval->high < 1) corpus.speed = "faster";
  if (estimate.interval->low > 1) corpus.speed = "slower";
  corpus.equivalence = low >= 1 / corpus.equivalence_margin && high <= corpus.equivalence_margin
                           ? "equivalent"
                           : "not-equivalent";
}

}  // namespace

Estimates estimate_corpus(const Scenario& scenario, const Series& series, std::uint64_t seed,
                          int resamples) {
  const Decision& decision = scenario.decision;
  Estimates result{.sampling = {.pairs = series.size(), .resamples = resamples}};
  CorpusResult& corpus = result.sampling.corpus.emplace(
      CorpusResult{.equivalence_margin = decision.as<CorpusRules>().equivalence_margin,
                   .check = scenario.corpus.value_or(CorpusCheck{})});
  for (std::size_t metric = 0; metric < scenario.metrics.size(); ++metric) {
    Estimate& estimate = result.estimates.emplace_back(
        describe(scenario, metric, column_of(series, metric), nullptr));
    const Replicates replicates = replicates_of(series, metric);
    if (replicates.values.empty()) continue;
    const auto means = stats::bootstrap_means(replicates.values, resamples, {seed, estimate.name});
    set_estimate(estimate, stats::mean(replicates.values),
                 stats::percentile_interval(means, decision.confidence));
    estimate.sd = std::sqrt(stats::variance(replicates.values));
    estimate.order_effect = stats::mean(replicates.order_effects);
    if (metric > 0) continue;
    corpus.replicates = replicates.values.size();
    compare_speed(estimate, means, decision, corpus);
  }
  return result;
}

}  // namespace benchpair
