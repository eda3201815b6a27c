#include "common/analysis/layouts.hpp"

#include <set>

#include "common/judge/judge.hpp"
#include "common/protocols/part.hpp"

namespace benchpair {
namespace {

bool is_beyond_any_layout(const Estimate& estimate) {
  return estimate.reached != false && estimate.interval &&
         (estimate.interval->low > kBeyondAnyLayout ||
          estimate.interval->high < 1 / kBeyondAnyLayout);
}

bool may_be_luck(const Scenario& scenario, const Estimate& estimate) {
  return estimate.gated && estimate.kind == Kind::kRatio && !estimate.exact &&
         scenario.metrics[estimate.metric].is_speed() && !is_beyond_any_layout(estimate);
}

}  // namespace

std::vector<std::size_t> parts_to_confirm(const Scenario& scenario,
                                          const ScenarioEvidence& evidence) {
  if (scenario.decision.layouts != kAutoLayouts) return {};
  const Analysis plain =
      judge({.scenarios = {{.findings = evidence.findings, .measured = evidence.measured}}});
  if (plain.verdict != Verdict::kRegression) return {};
  std::set<std::size_t> regressed;
  std::set<std::size_t> open;
  for (const auto& endpoint : plain.scenarios.front().endpoints) {
    if (endpoint.verdict() == Verdict::kInconclusive) open.insert(endpoint.part);
    if (endpoint.verdict() == Verdict::kRegression && may_be_luck(scenario, endpoint))
      regressed.insert(endpoint.part);
  }
  // If the regression that ended the run was luck, the others still need their verdicts.
  const auto* rules = std::get_if<SequentialRules>(&scenario.decision.rules);
  if (rules != nullptr && rules->fail_fast && !regressed.empty()) regressed.merge(open);
  return {regressed.begin(), regressed.end()};
}

std::vector<std::size_t> parts_to_recheck(const Scenario& scenario,
                                          const ScenarioEvidence& evidence) {
  const auto* rules = std::get_if<SequentialRules>(&scenario.decision.rules);
  if (scenario.decision.layouts != kAutoLayouts || rules == nullptr || !scenario.failure.empty())
    return {};
  std::set<std::size_t> parts;
  for (const auto& estimate : evidence.measured.estimates) {
    if (estimate.reached != false && may_be_luck(scenario, estimate)) parts.insert(estimate.part);
  }
  double seconds = 0;
  const std::vector<Part> all = parts_of(scenario);
  for (const std::size_t part : parts)
    seconds += all[part].pairs.empty() ? 0 : all[part].pairs.back()->seconds;
  if (parts.size() > kFewParts || seconds * kPairsOverLayouts > rules->budget_seconds) return {};
  return {parts.begin(), parts.end()};
}

std::vector<std::size_t> parts_in_layouts(const Scenario& scenario) {
  std::set<std::size_t> parts;
  for (const auto& pair : scenario.pairs) {
    if (pair.layout > 0) parts.insert(pair.part);
  }
  return {parts.begin(), parts.end()};
}

}  // namespace benchpair
