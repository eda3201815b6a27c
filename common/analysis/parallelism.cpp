#include "common/analysis/parallelism.hpp"

#include <algorithm>

#include "common/analysis/doubt.hpp"

namespace benchpair {
namespace {

/// A runtime's compiler and collector threads alone seldom reach the second.
constexpr double kSomeParallelism = 1.2;
constexpr double kRealParallelism = 1.5;

PerSide<double> threads_of(const Benchmark& benchmark) {
  PerSide<double> threads;
  for (const Side side : kSides) {
    if (!benchmark.pairs.empty())
      threads[side] = benchmark.pairs.front()->samples[side].value_or(Sample{}).threads.value_or(0);
  }
  return threads;
}

void note_unmeasured(const Scenario& scenario, const PerSide<double>& threads,
                     ScenarioResult& result) {
  const auto is_wide = [](const Metric& metric) { return metric.cpus.has_value(); };
  const bool is_lost = loses_parallelism(threads);
  if ((!is_lost && std::max(threads.base, threads.head) < kRealParallelism) ||
      std::ranges::any_of(scenario.metrics, is_wide))
    return;
  result.notes.push_back({fmt::format(
      "{}, but it ran on one CPU, so lost parallelism was not measured; --cpus measures it",
      is_lost ? "the head works in fewer threads at once than the base"
              : "it works in several threads or processes at once")});
}

}  // namespace

bool loses_parallelism(const PerSide<double>& threads) {
  constexpr double kLeastKept = 0.85;
  return threads.base >= kSomeParallelism && threads.head > 0 &&
         threads.head < kLeastKept * threads.base;
}

std::size_t cpus_of(const Benchmark& benchmark) {
  const Scenario& scenario = *benchmark.scenario;
  return benchmark.metrics.empty()
             ? scenario.cpus.size()
             : scenario.metrics[benchmark.metrics.front()].cpus.value_or(scenario.cpus.size());
}

void check_parallelism(const Benchmark& benchmark, ScenarioResult& result) {
  constexpr double kLeastGranted = 0.8;
  const PerSide<double> threads = threads_of(benchmark);
  if (cpus_of(benchmark) == 1) {
    note_unmeasured(*benchmark.scenario, threads, result);
    return;
  }
  stats::Values used;
  for (const Pair* pair : measured_pairs(benchmark, false)) {
    if (pair->samples.base && pair->samples.base->cpus_used)
      used.push_back(*pair->samples.base->cpus_used);
  }
  if (threads.base < kSomeParallelism || used.empty() ||
      stats::median(used) >= kLeastGranted * threads.base)
    return;
  const Grounds grounds{
      .cause = fmt::format("the base had work for {:.1f} CPUs and got {:.1f}, so lost parallelism "
                           "would not show; try a machine whose CPUs are free",
                           threads.base, stats::median(used))};
  // An interval that merely spans the threshold would be let through as noise.
  withhold(result, Verdict::kInconclusive, Doubt::kAudit, grounds);
}

}  // namespace benchpair
