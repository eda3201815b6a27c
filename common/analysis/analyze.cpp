#include "common/analysis/analyze.hpp"

#include <algorithm>
#include <list>

#include "common/analysis/heap.hpp"
#include "common/analysis/layouts.hpp"
#include "common/analysis/measure.hpp"
#include "common/artifact/gates.hpp"
#include "common/artifact/limits.hpp"
#include "common/checks/correctness.hpp"
#include "common/checks/coverage.hpp"
#include "common/protocols/heap.hpp"
#include "common/protocols/rounds.hpp"

namespace benchpair {
namespace {

ScenarioFacts facts_of(const Scenario& scenario) {
  ScenarioFacts facts{.name = scenario.name,
                      .commands = scenario.commands,
                      .harness = traits_of(scenario.measure).harness,
                      .decision = scenario.decision,
                      .role = scenario.report_only ? Role::kReportOnly : Role::kDecides,
                      .added = scenario.added,
                      .parts = scenario.parts,

                      .reach = goes_by_reach(scenario) ? scenario.reach : Reach{},
                      .text = scenario.text,
                      .edited_files = scenario.edited_files,
                      .notes = scenario.notes,
                      .method = scenario.method};
  std::ranges::copy_if(
      scenario.benchmarks, std::back_inserter(facts.unmatched),
      [](const Benchmark& benchmark) { return benchmark.presence != Presence::kBoth; });
  for (const auto& benchmark : scenario.benchmarks) {
    if (benchmark.calibration) facts.calibrations[benchmark.name] = *benchmark.calibration;
  }
  for (const auto& metric : scenario.metrics) {
    if (metric.cpus && metric.benchmark && metric.is_time())
      facts.on_all_cpus.push_back(metric.name);
  }
  return facts;
}

/// Scenarios to be measured as one family, each as it is or as rounds over its layouts.
class Family {
 public:
  void add(const Scenario& scenario) { scenarios_.push_back(&scenario); }

  void add(Rounds rounds) {
    Rounds& own = rounds_.emplace(scenarios_.size(), std::move(rounds)).first->second;
    add(views_.emplace_back(own.view()));
  }

  [[nodiscard]] std::vector<Measurement> measure(const Resampling& resampling) const {
    std::vector<Measurement> measurements = measure_together(scenarios_, resampling);
    for (const auto& [index, rounds] : rounds_) rounds.translate(measurements[index]);
    return measurements;
  }

 private:
  std::vector<const Scenario*> scenarios_;
  std::map<std::size_t, Rounds> rounds_;
  std::list<Scenario> views_;
};

bool has_layouts_from_the_start(const Scenario& scenario) {
  return scenario.decision.layouts > 1 && !scenario.layouts.shifts.empty();
}

ScenarioEvidence check_scenario(const Scenario& scenario, std::span<const Scenario> all,
                                Measurement measured) {
  ScenarioEvidence evidence{facts_of(scenario), check_coverage(scenario, all), std::move(measured)};
  evidence.moved = scenario.layouts.moved;
  evidence.heap = measure_heap(scenario);
  if (const auto failure = check_correctness(scenario)) evidence.findings.push_back(*failure);
  add(evidence.findings, check_benchmark_text(scenario, evidence.measured.estimates));
  add(evidence.findings, check_sharing(scenario));
  if (has_layouts_from_the_start(scenario) && evidence.moved < kEnoughMoved)
    evidence.findings.push_back({.cause = Cause::kLittleMoved, .found = evidence.moved});
  return evidence;
}

void add_confirmations(const std::vector<Scenario>& scenarios, const Resampling& resampling,
                       std::vector<ScenarioEvidence>& evidence) {
  Family family;
  std::vector<std::size_t> confirmed;
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    const std::vector<std::size_t> sampled = parts_in_layouts(scenarios[i]);
    if (sampled.empty() || scenarios[i].decision.layouts != kAutoLayouts) continue;
    family.add(Rounds(scenarios[i], kLayoutsToConfirm, sampled));
    confirmed.push_back(i);
  }
  auto index = confirmed.begin();
  for (auto& measurement : family.measure(resampling)) {
    ScenarioEvidence& own = evidence[*index];
    // Another pairing may gate other estimates.
    add(measurement.findings, check_benchmark_text(scenarios[*index++], measurement.estimates));
    own.over_layouts = std::move(measurement);
  }
}

/// What rose with the time of that metric, and where.
std::optional<HeapRise> rise_beside(const Scenario& scenario, std::size_t metric) {
  const auto series =
      std::ranges::find(scenario.heap, heap_subjects(scenario).at(metric), &HeapSeries::metric);
  auto rise = series != scenario.heap.end() ? rise_in(*series) : std::nullopt;
  for (const auto& profile : scenario.profiles) {
    if (rise && profile.figure == rise->figure && profile.metric == series->metric) {
      const std::vector<Growth> functions = explain(profile).functions;
      if (!functions.empty()) rise->function = functions.front().function.name;
    }
  }
  return rise;
}

void add_explanations(const Scenario& scenario, ScenarioEvidence& evidence) {
  for (const auto& profile : scenario.profiles) {
    Explanation explanation = explain(profile);
    explanation.is_for_a_call = scenario.metrics[profile.metric].benchmark.has_value();
    if (!profile.figure) explanation.heap = rise_beside(scenario, profile.metric);
    const auto attach = [&](Measurement& measurement) {
      for (auto& estimate : measurement.estimates) {
        if (estimate.kind == Kind::kRatio && estimate.metric == profile.metric &&
            estimate.heap == profile.figure)
          estimate.explanation = explanation;
      }
    };
    attach(evidence.measured);
    attach(evidence.heap);
    if (evidence.over_layouts) attach(*evidence.over_layouts);
  }
}

Findings check_wholeness(const Artifact& artifact) {
  if (!artifact.failure.empty()) return {{Cause::kFailed, artifact.failure}};
  if (!artifact.complete) return {{Cause::kInterrupted}};
  return artifact.scenarios.empty() && !artifact.shard ? Findings{{Cause::kNoScenario}}
                                                       : Findings{};
}

}  // namespace

Evidence examine(const Artifact& artifact, double effort) {
  const Resampling resampling{artifact.seed, count_cells(artifact), effort};
  Family family;
  for (const auto& scenario : artifact.scenarios) {
    if (has_layouts_from_the_start(scenario)) {
      family.add(Rounds(scenario, scenario.decision.layouts));
    } else {
      family.add(scenario);
    }
  }
  Evidence evidence{.findings = check_wholeness(artifact),
                    .remarks = {artifact.warnings, artifact.noise, artifact.method}};
  for (auto& measured : family.measure(resampling))
    evidence.scenarios.push_back(check_scenario(artifact.scenarios[evidence.scenarios.size()],
                                                artifact.scenarios, std::move(measured)));
  add_confirmations(artifact.scenarios, resampling, evidence.scenarios);
  for (std::size_t i = 0; i < artifact.scenarios.size(); ++i) {
    add_explanations(artifact.scenarios[i], evidence.scenarios[i]);
    add(evidence.findings, check_patterns(artifact.scenarios[i]));
  }
  return evidence;
}

void append(Evidence& whole, Evidence more, const std::string& source) {
  add(whole.findings, more.findings);
  for (const auto list : {&RunRemarks::warnings, &RunRemarks::noise, &RunRemarks::method})
    std::ranges::move(more.remarks.*list, std::back_inserter(whole.remarks.*list));
  for (auto& scenario : more.scenarios) {
    scenario.facts.source = source;
    whole.scenarios.push_back(std::move(scenario));
  }
}

}  // namespace benchpair
