#include "common/analysis/benchmark.hpp"

#include <algorithm>
#include <numeric>

namespace benchpair {

std::vector<Benchmark> benchmarks_of(const Scenario& scenario, bool in_layouts) {
  std::vector<Benchmark> benchmarks(std::max<std::size_t>(scenario.benchmarks.size(), 1),
                                    {&scenario});
  for (std::size_t i = 0; i < scenario.metrics.size(); ++i)
    benchmarks.at(scenario.metrics[i].benchmark).metrics.push_back(i);
  for (const auto& pair : scenario.pairs) {
    if ((pair.layout > 0) == in_layouts) benchmarks.at(pair.benchmark).pairs.push_back(&pair);
  }
  return benchmarks;
}

std::vector<std::size_t> all_metrics(const Scenario& scenario) {
  std::vector<std::size_t> metrics(scenario.metrics.size());
  std::iota(metrics.begin(), metrics.end(), 0);
  return metrics;
}

Series pairs_of(const Benchmark& benchmark, Phase phase, bool lockstep) {
  Series series;
  for (const Pair* pair : benchmark.pairs) {
    if (pair->phase == phase && pair->lockstep == lockstep && pair->whole() &&
        pair->rejected != Rejection::kClash)
      series.push_back(pair);
  }
  return series;
}

void join_results(const Scenario& scenario, std::vector<ScenarioResult> parts,
                  ScenarioResult& whole) {
  const auto in_lockstep = std::ranges::count(parts, true, &ScenarioResult::lockstep);
  whole.lockstep = 2 * in_lockstep >= std::ssize(parts);
  whole.pairing_reason =
      std::ranges::find(parts, whole.lockstep, &ScenarioResult::lockstep)->pairing_reason;
  std::map<std::pair<std::string, Shown>, Strings> remarks;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    ScenarioResult& part = parts[i];
    const std::string name = scenario.benchmarks.empty() ? "" : scenario.benchmarks[i];
    whole.verdict = std::max(whole.verdict, part.verdict);
    whole.pairs = std::max(whole.pairs, part.pairs);
    whole.sampled_as_declared &= part.sampled_as_declared;
    if (part.pairing_reason != whole.pairing_reason)
      remarks[{part.pairing_reason, Shown::kInDetails}].push_back(name);
    for (const auto& note : part.notes) remarks[{note.text, note.shown}].push_back(name);
    std::ranges::move(part.endpoints, std::back_inserter(whole.endpoints));
  }
  for (const auto& [remark, names] : remarks) {
    const auto& [text, shown] = remark;
    whole.notes.push_back(names.size() == parts.size()
                              ? Note{text, "", shown}
                              : Note{text + "; that is for", join(names, ", "), shown});
  }
}

}  // namespace benchpair
