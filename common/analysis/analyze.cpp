#include "common/analysis/analyze.hpp"

#include <algorithm>
#include <cmath>
#include <list>

#include "common/analysis/blocks.hpp"
#include "common/analysis/coarse_clock.hpp"
#include "common/analysis/corpus.hpp"
#include "common/analysis/doubt.hpp"
#include "common/analysis/exact.hpp"
#include "common/analysis/explanation.hpp"
#include "common/analysis/layouts.hpp"
#include "common/analysis/pairing.hpp"
#include "common/analysis/sequential.hpp"
#include "common/analysis/trials.hpp"
#include "common/analysis/unpaired.hpp"
#include "common/artifact/limits.hpp"
#include "common/support/inert.hpp"

namespace benchpair {
namespace {

ScenarioResult begin_result(const Scenario& scenario) {
  ScenarioResult result{.name = scenario.name,
                        .commands = scenario.commands,
                        .protocol = scenario.decision.protocol(),
                        .threshold = scenario.decision.threshold,
                        .added = scenario.added,
                        .report_only = scenario.report_only,
                        .failure = scenario.failure,
                        .unmatched = scenario.unmatched};
  for (const auto& note : scenario.notes) result.notes.push_back({.untrusted = note});
  for (const auto& note : scenario.method) result.notes.push_back({"", note, Shown::kInDetails});
  for (const auto& pair : scenario.pairs) {
    if (result.failure.empty() && pair.rejected != Rejection::kClash && pair.layout == 0)
      result.failure = checksum_mismatch(scenario, pair);
  }
  if (result.failure.empty() && !scenario.added) result.failure = misfit_gate(scenario);
  return result;
}

void describe_added(const Scenario& scenario, ScenarioResult& result) {
  Series series;
  for (const auto& pair : scenario.pairs) {
    if (pair.phase == Phase::kMeasure) series.push_back(&pair);
  }
  for (std::size_t metric = 0; metric < scenario.metrics.size(); ++metric) {
    result.endpoints.push_back(describe(scenario, metric, column_of(series, metric), nullptr));
  }
  result.notes.push_back(
      {"added: the base cannot run it, so the head was measured alone and is not gated"});
}

void require_gated_metrics(const Scenario& scenario, ScenarioResult& result) {
  if (scenario.added || scenario.pairs.empty()) return;
  for (const auto& gate : scenario.decision.gates) {
    const auto selected = [&](const Metric& metric) { return selects(gate, metric); };
    if (std::ranges::none_of(scenario.metrics, selected))
      result.fall_short({"a gated metric was not measured:", gate.metric});
  }
}

/// A run must not leave out what the decision, which may be the policy's, would gate.
void require_excluded_by_decision(const Scenario& scenario, ScenarioResult& result) {
  if (!scenario.unmatched.contains("excluded")) return;
  Strings gated = scenario.unmatched.at("excluded");
  std::erase_if(gated, [&](const std::string& name) {
    return rule_for(scenario.decision, name).treatment != Treatment::kGate;
  });
  if (!gated.empty()) result.fall_short({"gated benchmarks were left out:", join(gated, ", ")});
}

void warn_of_idle_patterns(const Scenario& scenario, Analysis& analysis) {
  if (scenario.decision.benchmarks.empty() || !scenario.failure.empty() || scenario.pairs.empty())
    return;
  Strings names = scenario.benchmarks;
  for (const auto& metric : scenario.metrics) names.push_back(benchmark_name(metric));
  for (const auto& [reason, more] : scenario.unmatched)
    names.insert(names.end(), more.begin(), more.end());
  for (const auto& rule : scenario.decision.benchmarks) {
    if (std::ranges::none_of(names, [&](const std::string& name) { return matches(rule, name); }))
      analysis.warnings.push_back({"a pattern in `benchmarks` matches no whole name:",
                                   scenario.name + ": " + rule.pattern});
  }
}

/// A framework's metrics are named "benchmark quantity", and its times have the quantity "time".
void add_geometric_mean(const Scenario& scenario, ScenarioResult& result) {
  if (traits_of(scenario.measure).harness == Harness::kWorker) return;
  stats::Values logs;
  for (const auto& endpoint : result.endpoints) {
    if (endpoint.kind == Kind::kRatio && endpoint.estimate &&
        scenario.metrics[endpoint.metric].quantity == "time") {
      logs.push_back(std::log(*endpoint.estimate) *
                     (scenario.metrics[endpoint.metric].better == Direction::kLower ? 1 : -1));
    }
  }
  if (logs.size() > 1 && !scenario.corpus) result.geometric_mean = std::exp(stats::mean(logs));
}

void add_explanations(const Scenario& scenario, ScenarioResult& result) {
  for (const auto& profile : scenario.profiles) {
    for (auto& endpoint : result.endpoints) {
      if (endpoint.kind == Kind::kRatio && endpoint.metric == profile.metric)
        endpoint.explanation = explain(profile);
    }
  }
}

void finish_result(const Scenario& scenario, ScenarioResult& result) {
  require_gated_metrics(scenario, result);
  require_excluded_by_decision(scenario, result);
  check_cpu_clock(scenario, result);
  for (auto& endpoint : result.endpoints) {
    // Any other doubt was raised where it arose.
    if (endpoint.verdict == Verdict::kInconclusive && !endpoint.doubt)
      raise_doubt(endpoint, Doubt::kTooFew);
  }
  if (!result.sampled_as_declared)
    result.verdict = std::max(result.verdict, Verdict::kInconclusive);
  if (!result.failure.empty()) {
    result.verdict = Verdict::kFailure;
    if (result.pairs == 0) result.pairing_reason.clear();
    // Beside the cause, a count of missing samples is noise.
    std::erase_if(result.notes, [](const Note& note) { return !note.text.empty(); });
    for (auto& note : result.notes) note.shown = Shown::kInDetails;
  }
}

struct Judging {
  std::uint64_t seed;
  /// Of the whole artifact.
  std::size_t cells;
  double effort;
};

/// Each by its protocol, from the pairs of its plain build.
std::vector<ScenarioResult> judge_together(const std::vector<const Scenario*>& scenarios,
                                           const Judging& judging) {
  std::vector<ScenarioResult> results;
  results.reserve(scenarios.size());
  std::vector<BlocksMember> family;
  struct Audited {
    Benchmark whole;
    PairingChoice choice;
    ScenarioResult* result;
  };
  std::vector<Audited> audited;
  std::list<Scenario> views;
  for (const Scenario* each : scenarios) {
    const Scenario& scenario = *each;
    ScenarioResult& result = results.emplace_back(begin_result(scenario));
    const Protocol protocol = scenario.decision.protocol();
    if (!scenario.benchmarks.empty() && !stops_by_benchmark(scenario)) {
      result.fall_short({"its benchmarks have pairs of their own, which only `sequential` takes"});
      continue;
    }
    if (scenario.added) {
      describe_added(scenario, result);
      continue;
    }
    if (protocol == Protocol::kSequential) {
      analyze_sequential(scenario, result);
      continue;
    }
    const Benchmark whole = benchmarks_of(scenario).front();
    const bool lockstep =
        audited.emplace_back(Audited{whole, choose_pairing(whole), &result}).choice.lockstep;
    const Scenario& judged = is_judged_by_cpu(scenario, lockstep)
                                 ? views.emplace_back(gated_on_cpu(scenario))
                                 : scenario;
    const Series series = measured_pairs(whole, lockstep);
    const std::uint64_t seed = scenario.seed.value_or(judging.seed);
    const int resamples =
        affordable_resamples(scenario.decision.resamples, judging.cells, judging.effort);
    if (protocol == Protocol::kTrials) analyze_trials(judged, series, seed, resamples, result);
    if (protocol == Protocol::kBlocks) family.push_back({&judged, seed, series, &result});
    if (protocol == Protocol::kCorpus) analyze_corpus(scenario, series, seed, resamples, result);
    if (protocol == Protocol::kUnpaired) analyze_unpaired(scenario, result);
  }
  analyze_blocks(family, judging.effort);

  for (const auto& [whole, choice, result] : audited) apply_audit(whole, choice, *result);
  for (std::size_t i = 0; i < scenarios.size(); ++i) finish_result(*scenarios[i], results[i]);
  return results;
}

/// One that declared a count of layouts, and got them, is judged by its rounds.
std::vector<ScenarioResult> judge_as_declared(const std::vector<Scenario>& scenarios,
                                              const Judging& judging) {
  std::vector<const Scenario*> judged;
  std::map<std::size_t, Rounds> rounds;
  std::list<Scenario> views;
  for (const auto& scenario : scenarios) {
    judged.push_back(&scenario);
    if (scenario.decision.layouts <= 1 || scenario.layouts.shifts.empty()) continue;
    Rounds& own =
        rounds.try_emplace(judged.size() - 1, scenario, scenario.decision.layouts).first->second;
    Scenario& view = views.emplace_back(own.view());
    view.commands = scenario.commands;
    view.failure = scenario.failure;
    view.notes = scenario.notes;
    view.method = scenario.method;
    view.unmatched = scenario.unmatched;
    view.setup_seconds = scenario.setup_seconds;
    view.report_only = scenario.report_only;
    judged.back() = &view;
  }
  std::vector<ScenarioResult> results = judge_together(judged, judging);
  for (const auto& [index, own] : rounds) {
    own.translate(results[index]);
    remark_on_movement(scenarios[index], results[index]);
  }
  return results;
}

void confirm_over_layouts(const std::vector<Scenario>& scenarios, const Judging& judging,
                          std::vector<ScenarioResult>& results) {
  std::vector<const Scenario*> judged;
  std::vector<std::pair<std::size_t, Rounds>> rounds;
  std::list<Scenario> views;
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    if (benchmarks_to_confirm(scenarios[i], results[i]).empty()) continue;
    const std::vector<std::size_t> sampled = benchmarks_in_layouts(scenarios[i]);
    if (sampled.empty()) continue;
    rounds.emplace_back(i, Rounds(scenarios[i], kLayoutsToConfirm, sampled));
    judged.push_back(&views.emplace_back(rounds.back().second.view()));
  }
  std::vector<ScenarioResult> over = judge_together(judged, judging);
  for (std::size_t i = 0; i < over.size(); ++i) {
    const auto& [index, own] = rounds[i];
    own.translate(over[i]);
    apply_confirmation(scenarios[index], over[i], results[index]);
  }
}

}  // namespace

std::string checksum_mismatch(const Scenario& scenario, const Pair& pair) {
  for (const Side side : kSides) {
    const auto& sample = pair.samples[side];
    if (scenario.corpus && sample && sample->checksum != scenario.corpus->checksums[side]) {
      return fmt::format("the {}'s output differs from what it gave in the untimed pass",
                         name_of(side));
    }
  }
  const auto& [base, head] = pair.samples;
  if (scenario.corpus || !base || !head || base->checksum == head->checksum) return "";
  constexpr std::size_t kShown = 24;
  return fmt::format(
      "the sides computed different results: checksum '{}' on the base, '{}' on the head",
      one_line(base->checksum, kShown), one_line(head->checksum, kShown));
}

Analysis analyze(const Artifact& artifact, double effort) {
  Analysis analysis;
  for (const auto& warning : artifact.warnings) analysis.warnings.push_back({.untrusted = warning});
  for (const auto& source : artifact.noise)
    analysis.warnings.push_back({"", source, Shown::kWithNoise});
  for (const auto& note : artifact.method)
    analysis.warnings.push_back({"", note, Shown::kInDetails});
  const Judging judging{artifact.seed, count_cells(artifact), effort};
  analysis.scenarios = judge_as_declared(artifact.scenarios, judging);
  confirm_over_layouts(artifact.scenarios, judging, analysis.scenarios);
  for (std::size_t i = 0; i < artifact.scenarios.size(); ++i) {
    add_geometric_mean(artifact.scenarios[i], analysis.scenarios[i]);
    add_explanations(artifact.scenarios[i], analysis.scenarios[i]);
    warn_of_idle_patterns(artifact.scenarios[i], analysis);
  }
  if (!artifact.failure.empty()) {
    analysis.failures.push_back(artifact.failure);
  } else if (!artifact.complete) {
    analysis.lack({"the run was interrupted, so it is incomplete and cannot pass; run it again"});
  } else if (artifact.scenarios.empty() && !artifact.shard) {
    analysis.lack({"the artifact holds no scenario"});
  }
  analysis.conclude();
  return analysis;
}

void append(Analysis& whole, Analysis part, const std::string& source) {
  whole.verdict = std::max(whole.verdict, part.verdict);
  whole.complete &= part.complete;
  for (auto& failure : part.failures) whole.failures.push_back(std::move(failure));
  for (auto& warning : part.warnings) whole.warnings.push_back(std::move(warning));
  for (auto& scenario : part.scenarios) {
    scenario.source = source;
    whole.scenarios.push_back(std::move(scenario));
  }
}

}  // namespace benchpair
