#include "common/suite/decision_settings.hpp"

namespace benchpair {
namespace {

constexpr int kMostPairs = 1'000'000;

Gate read_gate(const Setting& setting, std::string metric) {
  Gate gate{std::move(metric)};
  if (!setting.is_table()) {
    if (gate.metric.empty()) return {setting.text()};
    gate.threshold = setting.fraction();
    return gate;
  }
  for (const auto& [key, value] : setting.members({"metric", "threshold", "direction"})) {
    if (key == "metric") gate.metric = value.text();
    if (key == "threshold") gate.threshold = value.fraction();
    if (key == "direction") gate.better = value.choice<Direction>();
  }
  if (gate.metric.empty()) setting.fail("this gate names no metric");
  return gate;
}

std::string default_gate(const ScenarioSpec& spec) {
  if (spec.instructions == Instructions::kValgrind) return "instructions";
  return std::string(spec.traits().default_gate);
}

std::vector<Gate> read_gates(const Settings& settings, const ScenarioSpec& spec) {
  constexpr std::size_t kMostGates = 100;
  const Setting* setting = settings.find("gate");
  if (setting == nullptr) return {{default_gate(spec)}};
  std::vector<Gate> gates;
  if (setting->is_table() && !setting->members().contains("metric")) {
    for (const auto& [metric, value] : setting->members())
      gates.push_back(read_gate(value, metric));
  } else {
    for (const auto& item : setting->items()) gates.push_back(read_gate(item, ""));
  }
  if (gates.size() > kMostGates)
    setting->fail(fmt::format("at most {} gates are allowed", kMostGates));

  Strings measured{"wall"};
  if (spec.measure == Measure::kExit) measured = {"wall", "cpu", "rss", "instructions"};
  if (spec.instructions == Instructions::kValgrind) measured = {"instructions"};
  for (const auto& gate : gates) {
    if (spec.traits().times_itself || std::ranges::find(measured, gate.metric) != measured.end())
      continue;
    setting->fail(fmt::format("this scenario records {}, and no {}{}", join(measured, ", "),
                              quote(gate.metric), suggestion(gate.metric, measured)));
  }
  return gates;
}

/// Where no protocol is named, a sample size implies its own.
Protocol read_protocol(const Settings& settings, const ScenarioSpec& spec) {
  const Setting* setting = settings.find("protocol");
  if (setting != nullptr)
    return static_cast<Protocol>(setting->index_among({"trials", "blocks", "sequential"}));
  setting = settings.first_of({"blocks", "max-attempts", "trials", "runs", "budget"});
  if (setting != nullptr && (setting->key() == "trials" || setting->key() == "runs"))
    return Protocol::kTrials;
  if (setting != nullptr && setting->key() != "budget") return Protocol::kBlocks;
  return spec.sizes.empty() ? spec.traits().default_protocol : Protocol::kBlocks;
}

Pairing read_pairing(const Settings& settings, const ScenarioSpec& spec, Protocol protocol) {
  const Setting* setting = settings.find("pairing");
  if (setting == nullptr)
    return protocol == Protocol::kSequential ? Pairing::kAuto : Pairing::kConsecutive;
  const auto pairing = setting->choice<Pairing>();
  const auto reason =
      against_lockstep({spec.traits(), spec.pinned ? static_cast<std::size_t>(spec.cpus) : 0,
                        spec.instructions != Instructions::kNone, !spec.sizes.empty()});
  if (pairing == Pairing::kLockstep && !reason.empty())
    setting->fail(fmt::format("the sides cannot take turns, because {}; use auto", reason));
  return pairing;
}

/// Every protocol's settings are checked, whichever is chosen.
Rules read_rules(const Settings& settings, const ScenarioSpec& spec) {
  TrialsRules trials;
  if (const auto* count = settings.find("trials")) trials.trials = count->count(1, 1000);
  if (const auto* runs = settings.find("runs"))
    trials.extended_runs = trials.runs = runs->count(1, kMostPairs / trials.trials);
  BlocksRules blocks;
  if (const auto* count = settings.find("blocks")) {
    blocks.blocks = count->count(blocks.minimum_blocks, kMostPairs);
    blocks.blocks += blocks.blocks % 2;
  }
  blocks.max_attempts = 5 * blocks.blocks;
  if (const auto* attempts = settings.find("max-attempts"))
    blocks.max_attempts = attempts->count(blocks.blocks, 5 * kMostPairs);
  if (const auto* drift = settings.find("drift-threshold"))
    blocks.drift_threshold = drift->fraction();
  SequentialRules sequential{.budget_seconds = spec.traits().default_budget_seconds};
  if (const auto* budget = settings.find("budget"))
    sequential.budget_seconds = budget->number(0.001, 1e6);
  return std::array<Rules, 3>{trials, blocks, sequential}.at(
      static_cast<std::size_t>(read_protocol(settings, spec)));
}

void read_scaling_limits(const Settings& settings, Decision& decision) {
  // A slope is typed as what it adds with each doubling of the size.
  if (const auto* threshold = settings.find("slope-threshold"))
    decision.scaling.slope_threshold = std::log2(1 + threshold->fraction());
  if (const auto* precision = settings.find("slope-precision"))
    decision.scaling.slope_precision = std::log2(1 + precision->fraction());
  if (const auto* threshold = settings.find("growth-threshold"))
    decision.scaling.growth_threshold = threshold->number(1, 1000);
  if (const auto* precision = settings.find("growth-precision"))
    decision.scaling.growth_precision = precision->fraction();
}

}  // namespace

Decision read_decision(const Settings& settings, const ScenarioSpec& spec) {
  Decision decision{.rules = read_rules(settings, spec), .gates = read_gates(settings, spec)};
  decision.pairing = read_pairing(settings, spec, decision.protocol());
  if (decision.protocol() == Protocol::kSequential) {
    decision.threshold = 0.05;
    decision.precision = 0.01;
  }
  read_scaling_limits(settings, decision);
  if (const auto* threshold = settings.find("threshold"))
    decision.threshold = threshold->fraction();
  if (const auto* precision = settings.find("precision"))
    decision.precision = precision->fraction();
  return decision;
}

}  // namespace benchpair
