#include "common/analysis/coarse_clock.hpp"

#include <cmath>

#include "common/analysis/doubt.hpp"
#include "common/analysis/series.hpp"

namespace benchpair {

void check_cpu_clock(const Scenario& scenario, ScenarioResult& result) {
  if (scenario.cpu_tick_ms == 0) return;
  bool has_taken_back = false;
  for (auto& endpoint : result.endpoints) {
    const Metric& metric = scenario.metrics[endpoint.metric];
    if (!endpoint.gated || endpoint.kind != Kind::kRatio || metric.unit != "ms" ||
        !contains(lowercase(metric.quantity), "cpu"))
      continue;
    const double read_ms = endpoint.sides.base.value_or(stats::Summary{}).median *
                           static_cast<double>(metric.repetitions.value_or(1));
    const double margin = std::abs(std::log(endpoint.estimate.value_or(1)) - log_limit(endpoint));
    if (margin * read_ms > scenario.cpu_tick_ms) continue;
    endpoint.verdict = Verdict::kInconclusive;
    raise_doubt(
        endpoint, Doubt::kAudit,
        {.cause = fmt::format(
             "this machine's CPU clock ticks only every {:.0f} ms, which is too coarse for so "
             "short a run; gate wall time, or give it more work",
             scenario.cpu_tick_ms)});
    has_taken_back = true;
  }
  if (has_taken_back) result.verdict = overall(result.endpoints);
}

}  // namespace benchpair
