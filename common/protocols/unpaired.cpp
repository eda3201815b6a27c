#include "common/protocols/unpaired.hpp"

#include <algorithm>
#include <cmath>

#include "common/protocols/mean_change.hpp"
#include "common/protocols/series.hpp"
#include "common/stats/distributions.hpp"
#include "common/stats/median.hpp"

namespace benchpair {
namespace {

Column readings_of(const Pair& pair, std::size_t metric) {
  Column column{.has_ratios = true};
  for (const Side side : kSides) {
    const auto& sample = pair.samples[side];
    if (sample && metric < sample->values.size()) column.values[side] = sample->values[metric];
    column.has_ratios &= !column.values[side].empty() && stats::median(column.values[side]) > 0;
  }
  return column;
}

double log_median_error(stats::Values values) {
  for (double& value : values) value = std::log(std::max(value, 1e-30));
  return stats::median_standard_error(std::move(values));
}

void estimate_medians(Estimate& estimate, const Metric& metric, const Column& column,
                      double confidence) {
  const auto& [base, head] = column.values;
  const double change = std::log(stats::median(head) / stats::median(base));
  const std::size_t fewest = std::min(base.size(), head.size());
  const auto& errors = metric.relative_errors;
  if (fewest < kFewestSavedSamples && !errors) {
    set_estimate(estimate, change, std::nullopt);
    return;
  }
  const double half_width =
      errors ? stats::normal_critical(confidence) * std::hypot(errors->base, errors->head)
             : stats::t_critical(confidence, static_cast<double>(fewest - 1)) *
                   std::hypot(log_median_error(base), log_median_error(head));
  set_estimate(estimate, change, {{change - half_width, change + half_width}});
}

}  // namespace

std::size_t count_saved_samples(const Scenario& scenario, std::size_t metric) {
  const Column column = readings_of(scenario.pairs.front(), metric);
  return std::min(column.values.base.size(), column.values.head.size());
}

Estimates estimate_unpaired(const Scenario& scenario) {
  Estimates result;
  if (scenario.pairs.empty()) return result;
  const Decision& decision = scenario.decision;
  const auto gated = std::ranges::count_if(scenario.metrics, [&](const Metric& metric) {
    return gate_for(scenario, metric) != nullptr;
  });
  const double family_confidence =
      1 - (1 - decision.confidence) / static_cast<double>(std::max<std::ptrdiff_t>(gated, 1));

  for (std::size_t metric = 0; metric < scenario.metrics.size(); ++metric) {
    const Column column = readings_of(scenario.pairs.front(), metric);
    Estimate& estimate = result.estimates.emplace_back(describe(scenario, metric, column));
    if (!column.has_ratios) {
      estimate.irregularity = irregularity_of(column, 1);
      continue;
    }
    estimate_medians(estimate, scenario.metrics[metric], column,
                     estimate.gated ? family_confidence : decision.confidence);
    if (estimate.gated && count_saved_samples(scenario, metric) >= kFewestSavedSamples)
      estimate.mean = unpaired_mean(estimate, column.values, decision.confidence);
  }
  return result;
}

}  // namespace benchpair
