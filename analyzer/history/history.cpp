#include "analyzer/history/history.hpp"

#include <algorithm>

#include "common/analysis/analyze.hpp"
#include "common/artifact/gates.hpp"
#include "common/formats/open.hpp"
#include "common/protocols/series.hpp"

namespace benchpair::history {
namespace {

std::vector<fs::path> files_in(const Strings& paths) {
  std::vector<fs::path> files;
  for (const auto& path : paths) {
    if (!fs::is_directory(path)) {
      files.emplace_back(path);
      continue;
    }
    for (const auto& entry :
         fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
      if (entry.path().extension() == ".json" && !entry.is_directory())
        files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

using Gathered = std::map<std::pair<std::string, std::string>, std::pair<Trend, std::vector<Step>>>;

/// Follows the metrics that the gates select, under any protocol.
void gather(const Scenario& scenario, const ScenarioResult& result, Step step, Gathered& gathered) {
  if (result.verdict() == Verdict::kFailure) return;
  for (const auto& endpoint : result.endpoints) {
    if (!endpoint.estimate || !endpoint.interval || endpoint.interval->low <= 0) continue;
    std::string name = endpoint.name;
    if (endpoint.stands_for) {
      const Metric& metric = scenario.metrics[*endpoint.stands_for];
      const Gate* gate = gate_for(scenario, metric);
      if (gate == nullptr && !(scenario.corpus && endpoint.metric == 0)) continue;
      name = metric.name;
      step.threshold = threshold_of(scenario, gate, metric);
    } else if (endpoint.heap && endpoint.gated && endpoint.kind == Kind::kRatio) {
      step.threshold = threshold_of(endpoint);
    } else {
      continue;
    }
    step.verdict = endpoint.verdict();
    step.change = {std::log(*endpoint.estimate),
                   std::log(endpoint.interval->high / endpoint.interval->low) / 2};
    auto& [trend, steps] = gathered[{scenario.name, name}];
    trend = {scenario.name, name, endpoint.unit, endpoint.measures, endpoint.better};
    steps.push_back(step);
  }
}

}  // namespace

History read_history(const Strings& paths) {
  History history;
  Gathered gathered;
  const std::vector<fs::path> files = files_in(paths);
  for (const auto& file : files) {
    try {
      const Artifact artifact = formats::open_artifact(file);
      if (!artifact.complete || !artifact.failure.empty())
        throw InputError("{}: the run failed or was interrupted", file.string());
      const Analysis analysis = analyze(artifact);
      const Provenance& from = artifact.provenance;
      const Step step{.file = file.filename(),
                      .created_at = from.created_at,
                      .commit = from.head_sha,
                      .trees = {from.base.tree, from.head.tree}};
      for (std::size_t i = 0; i < artifact.scenarios.size(); ++i)
        gather(artifact.scenarios[i], analysis.scenarios[i], step, gathered);
    } catch (const InputError& error) {
      history.skipped.emplace_back(error.what());
    }
  }
  if (history.skipped.size() == files.size())
    throw InputError("--history: no artifact could be read{}",
                     files.empty() ? "" : "; " + history.skipped.front());
  for (auto& [key, entry] : gathered) {
    chain_steps(std::move(entry.second), entry.first);
    history.trends.push_back(std::move(entry.first));
  }
  return history;
}

}  // namespace benchpair::history
