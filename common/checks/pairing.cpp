#include "common/checks/pairing.hpp"

#include <algorithm>

#include "common/checks/lockstep_checks.hpp"
#include "common/protocols/lockstep_view.hpp"

namespace benchpair {
namespace {

Arrangement arrangement_of(const Part& part) {
  const Scenario& scenario = *part.scenario;
  const MeasureTraits& traits = traits_of(scenario.measure);
  // A framework's own stopwatch serves on all CPUs too.
  Arrangement arrangement{
      traits, traits.harness == Harness::kFramework ? scenario.cpus.size() : cpus_of(part)};
  for (const std::size_t index : part.metrics) {
    const Metric& metric = scenario.metrics[index];
    arrangement.counts_instructions |=
        metric.quantity == "instructions" && !arrangement.traits.times_itself();
    arrangement.has_sizes |= metric.size.has_value();
  }
  return arrangement;
}

PairingChoice in_lockstep(const Part& part) {
  return {.lockstep = true,
          .by_cpu = is_judged_by_cpu(*part.scenario, true),
          .audits = pairs_of(part, Phase::kAudit, false).size()};
}

}  // namespace

PairingChoice choose_pairing(const Part& part) {
  const Scenario& scenario = *part.scenario;
  const Pairing asked = scenario.decision.pairing;
  if (asked == Pairing::kConsecutive || scenario.added) return {};
  if (const auto obstacle = against_lockstep(arrangement_of(part)))
    return {.objection = {{.obstacle = *obstacle}}};
  if (scenario.cpu_tick_ms > 0)
    return {
        .objection = {{.kind = Objection::Kind::kCoarseClock, .tick_ms = scenario.cpu_tick_ms}}};
  if (std::ranges::count(part.pairs, Rejection::kClash, &Pair::rejected) > 0)
    return {.objection = {{Objection::Kind::kClash}}, .is_contradicted = true};

  PairingChoice choice = in_lockstep(part);
  choice.needs_pilot = pairs_of(part, Phase::kPilot, true).empty();
  if (asked == Pairing::kAuto) {
    const PilotReading pilot = read_pilot(part);
    // An earlier release may have gone on in lockstep.
    if (pilot.objection)
      return {.objection = pilot.objection,
              .is_contradicted = !measured_pairs(part, true).empty(),
              .needs_pilot = pilot.goes_on};
    choice.needs_pilot = pilot.goes_on;
  }
  const AuditReading audit = read_audit(part);
  if (audit.contradiction && asked == Pairing::kAuto) choice = {};
  choice.objection = audit.contradiction;
  choice.is_contradicted = audit.contradiction.has_value();
  choice.needs_audit = choice.lockstep && audit.is_short;
  choice.in_doubt = choice.lockstep && audit.in_doubt;
  return choice;
}

PairingChoice final_pairing(const Part& part, std::size_t fewest_pairs) {
  const PairingChoice choice = choose_pairing(part);
  const std::size_t consecutive = measured_pairs(part, false).size();
  if (choice.lockstep || !choice.is_contradicted || consecutive >= fewest_pairs ||
      consecutive >= measured_pairs(part, true).size())
    return choice;
  PairingChoice late = in_lockstep(part);
  late.objection = choice.objection;
  late.is_contradicted = true;
  return late;
}

Findings check_pairing(const PairingChoice& choice, std::span<const Estimate> estimates) {
  Findings findings;
  if (!choice.lockstep) return findings;
  const bool would_pass = std::ranges::all_of(estimates, [](const Estimate& estimate) {
    return !estimate.gated || position_of(estimate) == Position::kWithin;
  });
  if (choice.needs_audit || (choice.in_doubt && would_pass))
    findings.push_back({Cause::kTooFewAudits});
  if (choice.is_contradicted)
    findings.push_back({.cause = Cause::kLockstepContradicted, .objection = choice.objection});
  return findings;
}

}  // namespace benchpair
