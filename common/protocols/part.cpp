#include "common/protocols/part.hpp"

#include <algorithm>
#include <numeric>

namespace benchpair {

std::vector<Part> parts_of(const Scenario& scenario, bool in_layouts) {
  std::vector<Part> parts(std::max<std::size_t>(scenario.parts.size(), 1), {&scenario});
  for (std::size_t i = 0; i < scenario.metrics.size(); ++i)
    parts.at(scenario.metrics[i].part).metrics.push_back(i);
  for (const auto& pair : scenario.pairs) {
    if ((pair.layout > 0) == in_layouts) parts.at(pair.part).add(pair);
  }
  return parts;
}

std::vector<std::size_t> all_metrics(const Scenario& scenario) {
  std::vector<std::size_t> metrics(scenario.metrics.size());
  std::iota(metrics.begin(), metrics.end(), 0);
  return metrics;
}

Series pairs_of(const Part& part, Phase phase, bool lockstep) {
  Series series;
  for (const Pair* pair : part.pairs) {
    if (pair->phase == phase && pair->lockstep == lockstep && pair->whole() &&
        pair->rejected != Rejection::kClash)
      series.push_back(pair);
  }
  return series;
}

std::size_t cpus_of(const Part& part) {
  const Scenario& scenario = *part.scenario;
  std::size_t most = scenario.cpus.size();
  for (const std::size_t index : part.metrics)
    most = std::max(most, scenario.metrics[index].cpus.value_or(0));
  return most;
}

PerSide<double> threads_of(const Part& part) {
  PerSide<double> threads;
  for (const Side side : kSides) {
    if (!part.pairs.empty())
      threads[side] = part.pairs.front()->samples[side].value_or(Sample{}).threads.value_or(0);
  }
  return threads;
}

}  // namespace benchpair
