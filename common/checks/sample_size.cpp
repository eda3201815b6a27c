#include "common/checks/sample_size.hpp"

#include "common/protocols/blocks.hpp"
#include "common/protocols/unpaired.hpp"

namespace benchpair {
namespace {

/// Both orders in every two pairs, or a penalty for running first would move the estimate.
bool is_balanced(const Series& series) {
  for (std::size_t i = 1; i < series.size(); i += 2) {
    if (series[i]->first == series[i - 1]->first) return false;
  }
  return true;
}

Findings check_saved_samples(const Scenario& scenario, const std::vector<Estimate>& estimates) {
  Findings findings;
  if (!scenario.pairs.empty()) findings.push_back({Cause::kUnpaired});
  for (const auto& estimate : estimates) {
    if (!estimate.gated || !estimate.estimate || estimate.interval) continue;
    findings.push_back(counted(Cause::kTooFewSavedSamples,
                               count_saved_samples(scenario, estimate.metric),
                               kFewestSavedSamples));
    findings.back().estimate = estimate.name;
  }
  return findings;
}

}  // namespace

Findings check_series(const Series& series, std::size_t fewest_pairs, bool ended) {
  if (series.empty()) return {{Cause::kNoPair}};
  if (!is_balanced(series)) return {{Cause::kUnbalanced}};
  if (series.size() < fewest_pairs)
    return {counted(Cause::kTooFewPairs, series.size(), fewest_pairs)};
  return ended ? Findings{} : Findings{counted(Cause::kCutShort, series.size())};
}

Findings check_sample_size(const Scenario& scenario, const Series& series,
                           const Estimates& result) {
  const Decision& decision = scenario.decision;
  if (decision.protocol() == Protocol::kUnpaired)
    return check_saved_samples(scenario, result.estimates);
  if (const auto* rules = std::get_if<TrialsRules>(&decision.rules)) {
    const auto wanted =
        static_cast<std::size_t>(rules->trials) * static_cast<std::size_t>(rules->runs);
    if (series.size() < wanted) return {counted(Cause::kTooFewTrialPairs, series.size(), wanted)};
  }
  const auto* rules = std::get_if<BlocksRules>(&decision.rules);
  if (rules == nullptr || has_all_blocks(series, decision)) return {};
  Findings findings{counted(Cause::kTooFewBlocks, result.sampling.pairs,
                            static_cast<std::size_t>(rules->blocks))};
  if (result.sampling.rejected_attempts > 0) {
    findings.push_back(
        counted(Cause::kAttemptsDrifted, result.sampling.rejected_attempts, series.size()));
    findings.back().limit = rules->drift_threshold;
  }
  return findings;
}

}  // namespace benchpair
