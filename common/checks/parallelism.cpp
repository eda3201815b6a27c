#include "common/checks/parallelism.hpp"

#include <algorithm>

namespace benchpair {
namespace {

Findings check_on_one_cpu(const Scenario& scenario, const PerSide<double>& threads) {
  const auto is_wide = [](const Metric& metric) { return metric.cpus.has_value(); };
  const bool is_lost = loses_parallelism(threads);
  if ((!is_lost && std::max(threads.base, threads.head) < kRealParallelism) ||
      std::ranges::any_of(scenario.metrics, is_wide))
    return {};
  return {{is_lost ? Cause::kThreadsLost : Cause::kThreadsUnmeasured}};
}

}  // namespace

bool loses_parallelism(const PerSide<double>& threads) {
  return threads.base >= kSomeParallelism && threads.head > 0 &&
         threads.head < kLeastThreadsKept * threads.base;
}

Findings check_parallelism(const Part& part, bool lockstep) {
  const PerSide<double> threads = threads_of(part);
  if (cpus_of(part) == 1) return check_on_one_cpu(*part.scenario, threads);

  stats::Values used;
  for (const Pair* pair : measured_pairs(part, lockstep)) {
    if (pair->samples.base && pair->samples.base->cpus_used)
      used.push_back(*pair->samples.base->cpus_used);
  }
  if (threads.base < kSomeParallelism || used.empty() ||
      stats::median(used) >= kLeastCpusGranted * threads.base)
    return {};
  return {{.cause = Cause::kBaseStarved, .found = stats::median(used), .expected = threads.base}};
}

}  // namespace benchpair
