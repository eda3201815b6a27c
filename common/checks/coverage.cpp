#include "common/checks/coverage.hpp"

#include <algorithm>

#include "common/artifact/gates.hpp"

namespace benchpair {
namespace {

/// Adds one finding that names them all.
template <typename Holds>
void name_those(const Scenario& scenario, Cause cause, Holds holds, Findings& findings) {
  Strings names;
  for (const auto& benchmark : scenario.benchmarks) {
    if (holds(benchmark)) names.push_back(benchmark.name);
  }
  if (!names.empty())
    findings.push_back(
        {.cause = cause, .subject = join(names, ", "), .found = static_cast<double>(names.size())});
}

void check_presence(const Scenario& scenario, Findings& findings) {
  const auto gated_and = [&](auto... presences) {
    return [=, &scenario](const Benchmark& benchmark) {
      return ((benchmark.presence == presences) || ...) && would_gate(scenario.decision, benchmark);
    };
  };
  // A file that is gone takes no space, and a bundler renames its files with every change.
  if (traits_of(scenario.measure).harness != Harness::kFiles)
    name_those(scenario, Cause::kDropped, gated_and(Presence::kRemoved, Presence::kSkippedByHead),
               findings);
  name_those(scenario, Cause::kIncomparable, gated_and(Presence::kIncomparable), findings);
  name_those(scenario, Cause::kOutOfTime, gated_and(Presence::kOutOfTime), findings);
  name_those(
      scenario, Cause::kMostlyUntimed,
      [](const Benchmark& one) { return one.calibration && one.calibration->is_mostly_untimed; },
      findings);
  // The decision may be the policy's, and not the one that left them out.
  name_those(scenario, Cause::kExcludedButGated, gated_and(Presence::kExcluded), findings);
}

/// Where the gates are the usual ones, and so were not chosen to leave anything out.
void check_each_has_a_gate(const Scenario& scenario, Findings& findings) {
  const auto is_usual = [](const Gate& gate) {
    return gate.metric == "time" || gate.metric == kTimesAndSizes;
  };
  if (std::ranges::none_of(scenario.decision.gates, is_usual)) return;
  std::map<std::size_t, const Metric*> ungated;
  for (const auto& metric : scenario.metrics) {
    if (metric.benchmark) ungated.emplace(*metric.benchmark, &metric);
  }
  for (const auto& metric : scenario.metrics) {
    const auto selected = [&](const Gate& gate) { return selects(gate, metric); };
    if (metric.benchmark && std::ranges::any_of(scenario.decision.gates, selected))
      ungated.erase(*metric.benchmark);
  }
  std::erase_if(ungated, [&](const auto& entry) {
    return rule_for(scenario.decision, scenario.benchmarks.at(entry.first).name).treatment !=
           Treatment::kGate;
  });
  if (ungated.empty()) return;
  Strings names;
  for (const auto& [index, metric] : ungated) names.push_back(scenario.benchmarks.at(index).name);
  findings.push_back({Cause::kNothingToGate, join(names, ", "), ungated.begin()->second->quantity});
}

}  // namespace

Findings check_coverage(const Scenario& scenario, std::span<const Scenario> all) {
  Findings findings;
  if (scenario.added) return findings;
  check_presence(scenario, findings);
  if (scenario.pairs.empty() || (scenario.metrics.empty() && !findings.empty())) return findings;
  for (const auto& gate : scenario.decision.gates) {
    const auto selected = [&](const Metric& metric) { return selects(gate, metric); };
    const auto is_in_a_slice = [&](const Scenario& other) {
      return other.name == scenario.name && std::ranges::any_of(other.metrics, selected);
    };
    // Some of the shards cannot know what the others have. One without benchmarks leaves no
    // scenario, but then none has more than one.
    const auto slices = std::ranges::count(all, scenario.name, &Scenario::name);
    const bool is_whole =
        slices >= scenario.slice.count || (slices > 1 && scenario.parts.size() <= 1);
    if (is_whole && !heap_figure_of(gate) && std::ranges::none_of(scenario.metrics, selected) &&
        std::ranges::none_of(all, is_in_a_slice))
      findings.push_back({Cause::kGateUnmeasured, gate.metric});
  }
  check_each_has_a_gate(scenario, findings);
  return findings;
}

Findings check_benchmark_text(const Scenario& scenario, const std::vector<Estimate>& estimates) {
  Findings findings;
  for (const auto& estimate : estimates) {
    const auto& benchmark = scenario.metrics[estimate.metric].benchmark;
    if (scenario.text == BenchmarkText::kOwn && estimate.gated &&
        !(benchmark && scenario.benchmarks.at(*benchmark).is_untouched))
      findings.push_back(
          {.cause = Cause::kEdited, .estimate = estimate.name, .part = estimate.part});
  }
  return findings;
}

Findings check_sharing(const Scenario& scenario) {
  constexpr std::array kByKind{Cause::kSharedPackage, Cause::kSharedServer, Cause::kHandedFile,
                               Cause::kScratchFile, Cause::kUnwatched};
  const bool took_turns = std::ranges::any_of(scenario.pairs, [](const Pair& pair) {
    return pair.lockstep && (pair.phase == Phase::kMeasure || pair.phase == Phase::kSpot);
  });
  Findings findings;
  for (const auto& [kind, subject] : scenario.shared) {
    if (kind != Sharing::Kind::kScratchFile || took_turns)
      findings.push_back({kByKind.at(static_cast<std::size_t>(kind)), subject});
  }
  return findings;
}

Findings check_patterns(const Scenario& scenario) {
  Findings findings;
  if (!scenario.failure.empty() || scenario.pairs.empty() || scenario.slice.count > 1)
    return findings;
  for (const auto& rule : scenario.decision.benchmarks) {
    const auto matched = [&](const std::string& name) { return matches(rule, name); };
    if (std::ranges::none_of(scenario.benchmarks, matched, &Benchmark::name) &&
        std::ranges::none_of(scenario.parts, matched))
      findings.push_back({Cause::kIdlePattern, scenario.name + ": " + rule.pattern});
  }
  return findings;
}

}  // namespace benchpair
