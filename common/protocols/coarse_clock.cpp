#include "common/protocols/coarse_clock.hpp"

#include <cmath>

#include "common/protocols/series.hpp"

namespace benchpair {

std::optional<stats::Interval> within_one_tick(const Scenario& scenario, const Estimate& estimate) {
  if (scenario.cpu_tick_ms == 0 || !estimate.gated || estimate.kind != Kind::kRatio ||
      estimate.measures != MetricKind::kTime || estimate.clock != MetricClock::kCpu ||
      !estimate.estimate)
    return std::nullopt;
  const double read_ms =
      estimate.sides.base.value_or(stats::Summary{}).median *
      static_cast<double>(scenario.metrics[estimate.metric].repetitions.value_or(1));
  const double factor = std::exp(std::min(scenario.cpu_tick_ms / read_ms, 20.0));
  return stats::Interval{*estimate.estimate / factor, *estimate.estimate * factor};
}

void widen_by_clock(const Scenario& scenario, std::vector<Estimate>& estimates) {
  for (auto& estimate : estimates) {
    if (const auto range = within_one_tick(scenario, estimate)) {
      widen_to(estimate, range->low);
      widen_to(estimate, range->high);
    }
  }
}

}  // namespace benchpair
