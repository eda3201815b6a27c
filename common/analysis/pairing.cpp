#include "common/analysis/pairing.hpp"

#include <algorithm>

#include "common/analysis/doubt.hpp"
#include "common/analysis/first_rule.hpp"
#include "common/analysis/lockstep_checks.hpp"
#include "common/analysis/parallelism.hpp"
#include "common/stats/median.hpp"

namespace benchpair {
namespace {

Arrangement arrangement_of(const Benchmark& benchmark) {
  const Scenario& scenario = *benchmark.scenario;
  Arrangement arrangement{traits_of(scenario.measure), cpus_of(benchmark)};
  for (const std::size_t index : benchmark.metrics) {
    const Metric& metric = scenario.metrics[index];
    arrangement.counts_instructions |=
        metric.quantity == "instructions" && !arrangement.traits.times_itself();
    arrangement.has_sizes |= metric.size.has_value();
  }
  return arrangement;
}

void show_audited_wall_time(const Benchmark& benchmark, ScenarioResult& result) {
  const Scenario& scenario = *benchmark.scenario;
  const auto wall = std::ranges::find(result.endpoints, "wall", &Endpoint::name);
  if (wall == result.endpoints.end()) return;
  const Series audits = pairs_of(benchmark, Phase::kAudit, false);
  const Column column = column_of(audits, wall->metric);
  *wall = describe(scenario, wall->metric, column, nullptr);
  wall->pairs = audits.size();
  wall->stands_for.reset();
  for (auto& endpoint : result.endpoints) {
    if (endpoint.name == "cpu" && gate_for(scenario.decision, {.name = "wall"}) != nullptr)
      endpoint.stands_for = wall->metric;
  }
  result.pairing_reason += fmt::format("; wall is from {}", count_of(audits.size(), "audit pair"));
  if (column.has_ratios)
    set_estimate(*wall, stats::median(column.log_ratios()),
                 stats::median_interval(column.log_ratios(), 1 - scenario.decision.confidence));
  std::rotate(wall, wall + 1, result.endpoints.end());
}

}  // namespace

PairingChoice consecutive_because(std::string_view reason) {
  return {.reason = fmt::format("consecutive pairs, because {}", reason)};
}

PairingChoice conclude_pairing(const Scenario& scenario, PairingChoice choice,
                               const std::string& contradiction) {
  const bool is_auto = scenario.decision.pairing == Pairing::kAuto;
  if (contradiction.empty()) {
    choice.reason = fmt::format("lockstep, {}: the sides took turns on one CPU, {}",
                                is_auto ? "because the pilot found nothing against it" : "as asked",
                                is_judged_by_cpu(scenario, true)
                                    ? "so CPU time decides, not wall time"
                                    : "and each side's times leave out the other's turns");
  } else if (is_auto) {
    choice = consecutive_because(contradiction);
  } else {
    choice.reason =
        fmt::format("lockstep was asked for, but {}; use --pairing auto", contradiction);
  }
  choice.contradiction = contradiction;
  return choice;
}

std::size_t audits_for(std::size_t pairs) {
  constexpr std::size_t kPairsPerAudit = 8;
  return (pairs + kPairsPerAudit / 2) / kPairsPerAudit;
}

PairingChoice choose_pairing(const Benchmark& benchmark) {
  const Scenario& scenario = *benchmark.scenario;
  if (scenario.decision.rule == kFirstRule) return first_rule::choose_pairing(benchmark);
  const Pairing asked = scenario.decision.pairing;
  if (asked == Pairing::kConsecutive || scenario.added) return {};
  if (const auto reason = against_lockstep(arrangement_of(benchmark)); !reason.empty())
    return consecutive_because(reason);
  if (scenario.cpu_tick_ms > 0)
    return consecutive_because(
        fmt::format("this machine's CPU clock ticks only every {:.0f} ms", scenario.cpu_tick_ms));
  if (std::ranges::count(benchmark.pairs, Rejection::kClash, &Pair::rejected) > 0)
    return conclude_pairing(scenario, {}, "a side failed when both ran at once");

  PairingChoice choice{.lockstep = true,
                       .needs_pilot = pairs_of(benchmark, Phase::kPilot, true).empty()};
  if (asked == Pairing::kAuto) {
    const PilotFinding pilot = read_pilot(benchmark);
    if (!pilot.objection.empty()) choice = consecutive_because(pilot.objection);
    choice.needs_pilot = pilot.goes_on;
    if (!choice.lockstep) return choice;
  }
  const AuditFinding audit = read_audit(benchmark);
  choice.needs_audit = audit.is_short;
  choice.audit_is_beyond = audit.is_beyond;
  choice.in_doubt = audit.in_doubt;
  return conclude_pairing(scenario, choice, audit.contradiction);
}

bool is_judged_by_cpu(const Scenario& scenario, bool lockstep) {
  return lockstep && traits_of(scenario.measure).timing == Timing::kCpuTime;
}

Scenario gated_on_cpu(const Scenario& scenario) {
  Scenario view{.name = scenario.name,
                .measure = scenario.measure,
                .decision = scenario.decision,
                .metrics = scenario.metrics};
  auto& gates = view.decision.gates;
  const auto wall = std::ranges::find(gates, "wall", &Gate::metric);
  if (wall == gates.end()) return view;
  const auto cpu = std::ranges::find(gates, "cpu", &Gate::metric);
  if (cpu == gates.end()) {
    wall->metric = "cpu";
  } else {
    cpu->threshold =
        std::min(threshold_of(view.decision, &*cpu), threshold_of(view.decision, &*wall));
    if (wall->max) cpu->max = std::min(*wall->max, cpu->max.value_or(*wall->max));
    if (wall->min) cpu->min = std::max(*wall->min, cpu->min.value_or(0));
    gates.erase(wall);
  }
  return view;
}

void apply_audit(const Benchmark& benchmark, const PairingChoice& choice, ScenarioResult& result) {
  result.lockstep = choice.lockstep;
  result.pairing_reason = choice.reason;
  for (auto& endpoint : result.endpoints) {
    endpoint.lockstep = choice.lockstep;
    if (endpoint.pairs == 0) endpoint.pairs = result.pairs;
  }
  check_parallelism(benchmark, result);
  if (!choice.lockstep) return;
  if (is_judged_by_cpu(*benchmark.scenario, true)) show_audited_wall_time(benchmark, result);
  if (choice.needs_audit || (choice.in_doubt && result.verdict == Verdict::kPass)) {
    result.fall_short(
        {"the sides took turns, and too few runs of each alone checked that; raise --budget"});
    if (benchmark.scenario->decision.rule != kFirstRule)
      withhold(result, Verdict::kPass, Doubt::kTooFew);
  }
  const bool confirmed = result.verdict == Verdict::kRegression && choice.audit_is_beyond;
  if (!choice.contradiction.empty() && !confirmed)
    withhold(
        result, Verdict::kRegression, Doubt::kAudit,
        {.cause = fmt::format("the sides took turns on one CPU, but {}; try --pairing consecutive",
                              choice.contradiction)});
}

}  // namespace benchpair
