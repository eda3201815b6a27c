#include "publisher/judgement.hpp"

#include <set>

#include "common/analysis/analyze.hpp"
#include "common/analysis/series.hpp"

namespace benchpair {
namespace {

std::string gates_text(const Decision& decision) {
  Strings gates;
  for (const auto& gate : decision.gates) {
    gates.push_back(gate.metric + (gate.threshold ? " at " + percent(*gate.threshold) : "") +
                    (gate.better ? fmt::format(" ({} is better)", name_of(*gate.better)) : "") +
                    (gate.exact ? " exact" : "") +
                    (gate.max ? fmt::format(" max {}", *gate.max) : "") +
                    (gate.min ? fmt::format(" min {}", *gate.min) : ""));
  }
  return "[" + join(gates, ", ") + "]";
}

std::string benchmarks_text(const Decision& decision) {
  Strings rules;
  for (const auto& rule : decision.benchmarks)
    rules.push_back(
        rule.pattern + ' ' +
        (rule.threshold ? percent(*rule.threshold) : std::string(name_of(rule.treatment))));
  return "[" + join(rules, ", ") + "]";
}

/// Each setting by its name, as text.
Variables settings_of(const Decision& decision) {
  Variables settings{
      {"protocol", std::string(name_of(decision.protocol()))},
      {"pairing", std::string(name_of(decision.pairing))},
      {"gate", gates_text(decision)},
      {"benchmarks", benchmarks_text(decision)},
      {"layouts", decision.layouts == kAutoLayouts ? "auto" : std::to_string(decision.layouts)}};
  for_each_setting(decision, [&](const std::string& name, std::optional<double> value) {
    const bool is_fraction = name == "threshold" || name == "precision" || name == "driftThreshold";
    if (name == "family") return;
    settings[name] = !value ? "none" : is_fraction ? percent(*value) : fmt::format("{}", *value);
  });
  return settings;
}

Strings differences_between(const Decision& theirs, const Decision& ours) {
  const Variables policy = settings_of(ours);
  Strings found;
  for (const auto& [name, value] : settings_of(theirs)) {
    if (policy.contains(name) && policy.at(name) != value)
      found.push_back(fmt::format("{} {} (policy: {})", name, value, policy.at(name)));
  }
  return found;
}

/// An older release samples under its own edition of the rules, which is no looser, and has to be
/// replayed under it. The first had precisions by default, and no layouts.
Decision under_rule(Decision policy, int rule) {
  policy.rule = rule;
  if (rule != kFirstRule) return policy;
  policy.layouts = 1;
  if (!policy.precision) policy.precision = 0.01;
  ScalingLimits& scaling = policy.scaling;
  if (!scaling.slope_precision) scaling.slope_precision = ScalingLimits{}.slope_precision;
  if (!scaling.growth_precision) scaling.growth_precision = ScalingLimits{}.growth_precision;
  return policy;
}

/// Why the samples are not of the kind that the policy asks for; empty when they are.
std::string mismatch(const Scenario& scenario, const ScenarioSpec& spec) {
  if (scenario.decision.protocol() != spec.decision.protocol())
    return "it was not sampled under the policy's protocol";
  if (scenario.measure != spec.traits().name) return "it was not taken with the policy's measure";
  const std::size_t layouts = std::max(scenario.decision.layouts, spec.decision.layouts);
  if (layouts > 1 && scenario.decision.layouts != spec.decision.layouts)
    return "it was not sampled over the policy's code layouts";
  std::set<double> sizes;
  for (const auto& metric : scenario.metrics) {
    if (metric.size) sizes.insert(*metric.size);
  }
  return sizes == std::set<double>(spec.sizes.begin(), spec.sizes.end())
             ? ""
             : "it was not measured at the policy's sizes";
}

class Enforcement {
 public:
  explicit Enforcement(const Suite& policy) : policy_(policy) {
    for (const auto& spec : policy.scenarios) specs_.emplace(spec.name, &spec);
  }

  Analysis analyze_under_policy(Run& run, double effort, std::vector<Note>& differences) {
    Strings mismatches;
    for (auto& scenario : run.artifact.scenarios) {
      const ScenarioSpec* spec = find(scenario.name);
      scenario.report_only = false;
      mismatches.push_back(spec != nullptr ? mismatch(scenario, *spec) : "");
      if (spec == nullptr) {
        scenario.decision.gates.clear();
        continue;
      }
      if (!scenario.added) present_.insert(scenario.name);
      const Decision policy = under_rule(spec->decision, scenario.decision.rule);
      const Strings found = differences_between(scenario.decision, policy);
      if (!found.empty())
        differences.push_back({"The pull request's settings differed, and the policy's were used:",
                               scenario.name + ": " + join(found, ", ")});
      scenario.decision = policy;
    }
    Analysis analysis = analyze(run, effort);
    for (std::size_t i = 0; i < mismatches.size(); ++i)
      adjust(analysis.scenarios[i], mismatches[i]);
    analysis.conclude();
    return analysis;
  }

  void name_missing(Analysis& whole) const {
    for (const auto& spec : policy_.scenarios) {
      if (!present_.contains(spec.name))
        whole.lack({"a scenario that the policy expects is missing:", spec.name});
    }
  }

 private:
  [[nodiscard]] const ScenarioSpec* find(const std::string& name) const {
    return specs_.contains(name) ? specs_.at(name) : nullptr;
  }

  void adjust(ScenarioResult& result, const std::string& mismatch) const {
    if (result.verdict == Verdict::kFailure) return;
    const ScenarioSpec* spec = find(result.name);
    if (!mismatch.empty()) {
      result.fall_short({mismatch});
      result.verdict = std::max(result.verdict, Verdict::kInconclusive);
    } else if (spec == nullptr) {
      result.verdict = Verdict::kReportOnly;
      result.sampled_as_declared = true;
      result.notes = {{"the policy does not have this scenario, so it is not gated"}};
    } else if (spec->report_only && result.sampled_as_declared) {
      result.notes.push_back(
          {fmt::format("the policy only reports this scenario; its own verdict would be {}",
                       name_of(result.verdict))});
      result.verdict = Verdict::kReportOnly;
    }
  }

  const Suite& policy_;
  std::map<std::string, const ScenarioSpec*> specs_;
  std::set<std::string> present_;
};

}  // namespace

Judgement judge(std::vector<Run> runs, const std::optional<Suite>& policy) {
  runs = join_shards(std::move(runs));
  const double effort = kFullEffort / static_cast<double>(runs.size());
  std::optional<Enforcement> enforcement;
  if (policy) enforcement.emplace(*policy);
  Judgement judgement;
  for (auto& run : runs) {
    Analysis analysis = enforcement
                            ? enforcement->analyze_under_policy(run, effort, judgement.differences)
                            : analyze(run, effort);
    append(judgement.whole, analysis, "");
    judgement.sections.push_back({run.name, run.artifact.provenance, std::move(analysis)});
  }
  judgement.whole.warnings.clear();
  if (enforcement) enforcement->name_missing(judgement.whole);
  return judgement;
}

}  // namespace benchpair
