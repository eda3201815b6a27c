#include "common/protocols/lockstep_view.hpp"

#include <algorithm>
#include <cmath>

#include "common/stats/median.hpp"

namespace benchpair {
namespace {

void show_audited_wall_time(const Scenario& scenario, const Series& audits,
                            std::vector<Estimate>& estimates) {
  const auto wall = std::ranges::find(estimates, "wall", &Estimate::name);
  if (wall == estimates.end()) return;
  const Column column = column_of(audits, wall->metric);
  *wall = describe(scenario, wall->metric, column, nullptr);
  wall->pairs = audits.size();
  wall->stands_for.reset();
  for (auto& estimate : estimates) {
    if (estimate.name == "cpu" && gate_for(scenario, {.name = "wall"}) != nullptr)
      estimate.stands_for = wall->metric;
  }
  if (column.has_ratios)
    set_estimate(*wall, stats::median(column.log_ratios()),
                 stats::median_interval(column.log_ratios(), 1 - scenario.decision.confidence));
  std::rotate(wall, wall + 1, estimates.end());
}

void reach_to_audit(const Series& audits, Estimate& estimate) {
  if (!estimate.stands_for || position_of_interval(estimate) != Position::kBeyond) return;
  const Column column = column_of(audits, *estimate.stands_for);
  if (!column.has_ratios) return;
  const double audited = std::exp(stats::median(column.log_ratios()));
  if (!is_beyond(estimate, audited, estimate.limit.value_or(1))) widen_to(estimate, audited);
}

}  // namespace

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
    cpu->threshold = std::min(threshold_of(view, &*cpu, {}), threshold_of(view, &*wall, {}));
    if (wall->max) cpu->max = std::min(*wall->max, cpu->max.value_or(*wall->max));
    if (wall->min) cpu->min = std::max(*wall->min, cpu->min.value_or(0));
    gates.erase(wall);
  }
  return view;
}

void take_in_pairing(const Part& part, const PairingChoice& choice, Estimates& result) {
  for (auto& estimate : result.estimates) {
    estimate.lockstep = choice.lockstep;
    if (estimate.pairs == 0) estimate.pairs = result.sampling.pairs;
  }
  if (!choice.lockstep) return;
  const Series audits = pairs_of(part, Phase::kAudit, false);
  if (choice.by_cpu) show_audited_wall_time(*part.scenario, audits, result.estimates);
  if (!choice.is_contradicted) return;
  for (auto& estimate : result.estimates) reach_to_audit(audits, estimate);
}

}  // namespace benchpair
