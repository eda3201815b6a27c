#include "common/checks/harness_figure.hpp"

#include <algorithm>
#include <cmath>

namespace benchpair {
namespace {

std::optional<Finding> check_figure(const Part& part, std::size_t index,
                                    const Calibration& calibration) {
  const Metric& metric = part.scenario->metrics[index];
  const Column column = column_of(part.pairs, index);
  for (const Side side : kSides) {
    const Readings& harness = calibration.harness[side];
    if (harness.empty()) return Finding{Cause::kNotChecked};
    Readings paired;
    for (const double value : column.values[side]) paired.push_back(cost_of(metric, value));
    if (paired.empty()) continue;
    const double gap = gap_to_harness(paired, harness);
    if (gap <= kMostHarnessGap ||
        (gap <= kMostHarnessGapLater &&
         closest_factor(calibration.ours[side], harness) <= kMostHarnessGap))
      continue;
    return Finding{.cause = Cause::kHarnessDisagrees,
                   .found = stats::median(paired),
                   .expected = stats::median(harness),
                   .side = side};
  }
  return std::nullopt;
}

}  // namespace

double cost_of(const Metric& metric, double value) {
  return metric.kind() == MetricKind::kRate && value > kAsGoodAsZero * 1e3 ? 1e3 / value : value;
}

double closest_factor(const Readings& these, const Readings& those) {
  double closest = HUGE_VAL;
  for (const double one : these) {
    for (const double other : those) {
      if (one > 0 && other > 0) closest = std::min(closest, std::max(one / other, other / one));
    }
  }
  return closest;
}

double gap_to_harness(const Readings& ours, const Readings& harness) {
  const double usual = ours.empty() ? HUGE_VAL : closest_factor({stats::median(ours)}, harness);
  return usual > kMostHarnessGapLater ? usual : closest_factor(ours, harness);
}

std::map<std::size_t, Finding> against_harness_figures(const Scenario& scenario) {
  std::map<std::size_t, Finding> against;
  for (const Part& part : parts_of(scenario)) {
    for (const std::size_t index : part.metrics) {
      const Metric& metric = scenario.metrics[index];
      if (!metric.benchmark || !metric.is_time()) continue;
      const auto& calibration = scenario.benchmarks.at(*metric.benchmark).calibration;
      if (auto finding = calibration ? check_figure(part, index, *calibration) : std::nullopt) {
        finding->part = metric.part;
        against.emplace(*metric.benchmark, *finding);
      }
    }
  }
  return against;
}

Findings check_harness_figures(const Scenario& scenario, std::span<const Estimate> estimates) {
  const auto against = against_harness_figures(scenario);
  Findings findings;
  for (const auto& estimate : estimates) {
    const auto found = against.find(scenario.metrics[estimate.metric].benchmark.value_or(SIZE_MAX));
    if (!estimate.gated || found == against.end()) continue;
    findings.emplace_back(found->second).estimate = estimate.name;
  }
  return findings;
}

}  // namespace benchpair
