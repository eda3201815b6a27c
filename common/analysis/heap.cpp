#include "common/analysis/heap.hpp"

#include <algorithm>

#include "common/checks/correctness.hpp"
#include "common/checks/coverage.hpp"
#include "common/protocols/heap.hpp"
#include "common/stats/median.hpp"

namespace benchpair {

Measurement measure_heap(const Scenario& scenario) {
  Measurement whole;
  if (!scenario.failure.empty()) return whole;
  const HeapGates gates(scenario);
  auto uncounted = gates.subjects();
  for (const auto& series : scenario.heap) {
    if (series.counts.head.empty() || uncounted.erase(series.metric) == 0) continue;
    if (const auto misfit = check_correctness(gates.view_of(series)))
      whole.findings.push_back(*misfit);
    for (auto& estimate : gates.estimates(series)) {
      if (const std::size_t fewest = gates.fewest_pairs(estimate);
          estimate.gated && estimate.pairs < fewest) {
        whole.findings.push_back(counted(Cause::kTooFewCounts, estimate.pairs, fewest));
        whole.findings.back().estimate = estimate.name;
      }
      whole.estimates.push_back(std::move(estimate));
    }
  }
  Strings missing;
  // Another shard may have what a gate names.
  if (scenario.slice.count == 1) missing = gates.idle();
  for (const auto& [subject, figures] : uncounted)
    missing.push_back(
        gates.view_of({subject}).metrics.at(static_cast<std::size_t>(figures.front())).name);
  if (!missing.empty()) whole.findings.push_back({Cause::kGateUnmeasured, join(missing, ", ")});
  add(whole.findings, check_benchmark_text(scenario, whole.estimates));
  return whole;
}

std::optional<HeapRise> rise_in(const HeapSeries& series) {
  constexpr double kClearRise = 1.05;
  for (const HeapFigure figure : kHeapFigures) {
    const auto [base, head] = figures_of(series, figure);
    if (!base.empty() && !head.empty() &&
        std::ranges::min(head) > kClearRise * std::ranges::max(base))
      return HeapRise{figure, {stats::median(base), stats::median(head)}};
  }
  return std::nullopt;
}

}  // namespace benchpair
