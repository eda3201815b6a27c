#include "publisher/policy.hpp"

#include <algorithm>

#include "common/report/figures.hpp"
#include "common/suite/keys.hpp"

namespace benchpair {
namespace {

using report::percent;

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
      {"reach", decision.trusts_reach ? "auto" : "off"},
      {"gate", gates_text(decision)},
      {"benchmarks", benchmarks_text(decision)},
      {"layouts", decision.layouts == kAutoLayouts ? "auto" : std::to_string(decision.layouts)}};
  for_each_setting(decision, [&](const std::string& name, std::optional<double> value) {
    const bool is_fraction = name == "threshold" || name == "precision" || name == "driftThreshold";
    // No suite sets these.
    if (name == "family" || name == "processesBeforePass") return;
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

/// The samples themselves show their measure and their sizes, whatever the artifact says of them.
Variables sampled_with(const Scenario& scenario) {
  ScenarioSpec shown;
  std::set<std::uint64_t> sizes;
  for (const auto& metric : scenario.metrics) {
    if (metric.size) sizes.insert(static_cast<std::uint64_t>(*metric.size));
  }
  shown.sizes = {sizes.begin(), sizes.end()};
  Variables settings = scenario.settings;
  settings["measure"] = scenario.measure;
  settings.erase("sizes");
  settings.merge(sampling_settings({}, shown));
  return settings;
}

/// Where the samples are not of the kind that the policy asks for.
Findings check_sampling(const Scenario& scenario, const Suite& policy, const ScenarioSpec& spec) {
  auto unmet = unmet_settings(sampled_with(scenario), policy, spec);
  const Variables theirs = settings_of(scenario.decision);
  const Variables ours = settings_of(spec.decision);
  const bool has_rounds = std::max(scenario.decision.layouts, spec.decision.layouts) > 1;
  for (const std::string key : {"protocol", "layouts"}) {
    if (theirs.at(key) != ours.at(key) && (key == "protocol" || has_rounds))
      unmet[key] = {theirs.at(key), ours.at(key)};
  }
  Findings findings;
  for (const auto& [key, values] : unmet)
    findings.push_back({Cause::kNotAsThePolicyAsks, key,
                        fmt::format("{} (policy: {})", values.first, values.second)});
  return findings;
}

/// Whether it is the `name`, but for values that the runner took out and left a `${NAME}` for.
bool stands_for(std::string_view shown, std::string_view name) {
  for (bool is_first = true;; is_first = false) {
    const auto opens = shown.find("${");
    const auto closes = shown.find('}', opens);
    if (closes == std::string_view::npos) return !is_first && name.ends_with(shown);
    const auto at = name.find(shown.substr(0, opens));
    if (at == std::string_view::npos || (is_first && at > 0)) return false;
    name.remove_prefix(at + opens);
    shown.remove_prefix(closes + 1);
  }
}

}  // namespace

Policy::Policy(const Suite& suite) : suite_(suite) {
  for (const auto& spec : suite.scenarios) specs_.emplace(spec.name, &spec);
}

Evidence Policy::examine_under_it(Run& run, double effort) {
  std::vector<std::pair<Role, Findings>> rulings;
  for (auto& scenario : run.artifact.scenarios) {
    for (const auto& spec : suite_.scenarios) {
      if (!specs_.contains(scenario.name) && !present_.contains(spec.name) &&
          stands_for(scenario.name, spec.name))
        specs_.emplace(scenario.name, &spec);
    }
    if (!specs_.contains(scenario.name)) {
      scenario.decision.gates.clear();
      rulings.emplace_back(Role::kUnknownToPolicy, Findings{});
      continue;
    }
    const ScenarioSpec& spec = *specs_.at(scenario.name);
    rulings.emplace_back(spec.report_only ? Role::kReportedByPolicy : Role::kDecides,
                         check_sampling(scenario, suite_, spec));
    if (!scenario.added) present_.insert(spec.name);
    if (const Strings found = differences_between(scenario.decision, spec.decision); !found.empty())
      differences_.push_back({Cause::kSettingsDiffered, scenario.name + ": " + join(found, ", ")});
    scenario.decision = spec.decision;
  }
  Evidence evidence = examine(run, effort);
  for (std::size_t i = 0; i < rulings.size(); ++i) {
    evidence.scenarios[i].facts.role = rulings[i].first;
    add(evidence.scenarios[i].findings, rulings[i].second);
  }
  return evidence;
}

Findings Policy::findings() const {
  Findings findings;
  for (const auto& spec : suite_.scenarios) {
    if (!present_.contains(spec.name)) findings.push_back({Cause::kScenarioMissing, spec.name});
  }
  add(findings, differences_);
  return findings;
}

}  // namespace benchpair
