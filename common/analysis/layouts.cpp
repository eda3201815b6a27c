#include "common/analysis/layouts.hpp"

#include <set>

#include "common/judge/judge.hpp"

namespace benchpair {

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
    if (endpoint.verdict() == Verdict::kRegression && endpoint.kind == Kind::kRatio &&
        !endpoint.exact && scenario.metrics[endpoint.metric].is_speed())
      regressed.insert(endpoint.part);
  }
  // If the regression that ended the run was luck, the others still need their verdicts.
  const auto* rules = std::get_if<SequentialRules>(&scenario.decision.rules);
  if (rules != nullptr && rules->fail_fast && !regressed.empty()) regressed.merge(open);
  return {regressed.begin(), regressed.end()};
}

std::vector<std::size_t> parts_in_layouts(const Scenario& scenario) {
  std::set<std::size_t> parts;
  for (const auto& pair : scenario.pairs) {
    if (pair.layout > 0) parts.insert(pair.part);
  }
  return {parts.begin(), parts.end()};
}

}  // namespace benchpair
