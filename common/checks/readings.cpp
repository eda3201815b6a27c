#include "common/checks/readings.hpp"

#include <set>

#include "common/protocols/coarse_clock.hpp"
#include "common/protocols/stopping.hpp"

namespace benchpair {
namespace {

std::optional<Finding> check_one(const Scenario& scenario, const Estimate& estimate) {
  const double limit = estimate.limit.value_or(1);
  if (estimate.irregularity == Irregularity::kMissingInSomeRuns)
    return Finding{Cause::kMissingInSomeRuns};
  if (const auto range = within_one_tick(scenario, estimate);
      range && range->low <= limit && limit <= range->high)
    return Finding{.cause = Cause::kClockTooCoarse, .found = scenario.cpu_tick_ms};
  if (estimate.irregularity != Irregularity::kNone && estimate.measures == MetricKind::kTime)
    return Finding{Cause::kZeroTime};
  if (estimate.mean && estimate.mean->has_slow_runs &&
      !is_beyond(estimate, estimate.estimate.value_or(1), limit))
    return Finding{Cause::kSlowRuns};
  return std::nullopt;
}

/// It matters only once the metric has moved.
bool is_direction_a_guess(const Scenario& scenario, const Estimate& estimate) {
  const Metric& metric = scenario.metrics[estimate.metric];
  const Gate* gate = gate_for(scenario, metric);
  return metric.direction != Certainty::kKnown && gate != nullptr && !gate->better &&
         estimate.kind == Kind::kRatio &&
         (has_improved(estimate) || position_of(estimate) == Position::kBeyond);
}

}  // namespace

Findings check_readings(const Scenario& scenario, const std::vector<Estimate>& estimates) {
  Findings findings;
  std::set<std::string> guessed;
  std::set<std::size_t> early;
  const auto* sequential = std::get_if<SequentialRules>(&scenario.decision.rules);
  for (const auto& estimate : estimates) {
    if (!estimate.gated) continue;
    if (auto finding = check_one(scenario, estimate)) {
      finding->estimate = estimate.name;
      finding->part = estimate.part;
      findings.push_back(std::move(*finding));
    }
    if (is_direction_a_guess(scenario, estimate) && guessed.insert(estimate.quantity).second)
      findings.push_back({Cause::kDirectionAssumed, estimate.quantity});
    if (sequential != nullptr && !estimate.exact && estimate.reached != false &&
        position_of(estimate) == Position::kWithin &&
        !has_enough_calls(scenario, estimate.metric, estimate.pairs) &&
        early.insert(estimate.part).second)
      findings.push_back({.cause = Cause::kFewCalls,
                          .expected = static_cast<double>(sequential->pairs_before_pass),
                          .part = estimate.part});
  }
  return findings;
}

}  // namespace benchpair
