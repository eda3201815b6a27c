#include "common/analysis/unpaired.hpp"

#include <algorithm>
#include <cmath>

#include "common/analysis/doubt.hpp"
#include "common/stats/distributions.hpp"
#include "common/stats/median.hpp"

namespace benchpair {
namespace {

constexpr std::size_t kFewestSamples = 5;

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

void judge(Endpoint& endpoint, const Metric& metric, const Column& column, double confidence) {
  const auto& [base, head] = column.values;
  const double estimate = std::log(stats::median(head) / stats::median(base));
  const std::size_t fewest = std::min(base.size(), head.size());
  const auto& errors = metric.relative_errors;
  if (fewest < kFewestSamples && !errors) {
    set_estimate(endpoint, estimate, std::nullopt);
    if (endpoint.gated)
      raise_doubt(endpoint, Doubt::kTooFew,
                  {.cause = fmt::format(
                       "a side has {}, and an interval needs {}",
                       fewest == 1 ? "one sample or only a summary" : count_of(fewest, "sample"),
                       kFewestSamples)});
    return;
  }
  const double half_width =
      errors ? stats::normal_critical(confidence) * std::hypot(errors->base, errors->head)
             : stats::t_critical(confidence, static_cast<double>(fewest - 1)) *
                   std::hypot(log_median_error(base), log_median_error(head));
  set_estimate(endpoint, estimate, {{estimate - half_width, estimate + half_width}});
  if (!endpoint.gated) return;
  endpoint.verdict = verdict_of_bounds(endpoint);
  if (endpoint.verdict == Verdict::kInconclusive)
    raise_doubt(endpoint, Doubt::kNoise, {Protocol::kUnpaired});
}

}  // namespace

void analyze_unpaired(const Scenario& scenario, ScenarioResult& result) {
  if (scenario.pairs.empty()) return;
  const Decision& decision = scenario.decision;
  const auto gated = std::ranges::count_if(scenario.metrics, [&](const Metric& metric) {
    return gate_for(decision, metric) != nullptr;
  });
  const double family_confidence =
      1 - (1 - decision.confidence) / static_cast<double>(std::max<std::ptrdiff_t>(gated, 1));
  for (std::size_t metric = 0; metric < scenario.metrics.size(); ++metric) {
    const Column column = readings_of(scenario.pairs.front(), metric);
    Endpoint& endpoint = result.endpoints.emplace_back(describe(scenario, metric, column));
    if (column.has_ratios) {
      judge(endpoint, scenario.metrics[metric], column,
            endpoint.gated ? family_confidence : decision.confidence);
    } else {
      settle_without_ratio(endpoint, column, 1, result);
    }
  }
  result.verdict = overall(result.endpoints);
  result.notes.push_back(
      {"the samples are unpaired: anything that changed on the machine between the two runs looks "
       "like a change in the code"});
}

}  // namespace benchpair
