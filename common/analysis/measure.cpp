#include "common/analysis/measure.hpp"

#include <algorithm>
#include <list>

#include "common/checks/harness_figure.hpp"
#include "common/checks/pairing.hpp"
#include "common/checks/parallelism.hpp"
#include "common/checks/readings.hpp"
#include "common/checks/sample_size.hpp"
#include "common/protocols/blocks.hpp"
#include "common/protocols/coarse_clock.hpp"
#include "common/protocols/corpus.hpp"
#include "common/protocols/lockstep_view.hpp"
#include "common/protocols/spot_check.hpp"
#include "common/protocols/stopping.hpp"
#include "common/protocols/trials.hpp"
#include "common/protocols/unpaired.hpp"

namespace benchpair {
namespace {

/// Adds one part's estimates to its scenario's, with the findings of every check of its samples.
void add_part(const Part& part, std::size_t index, const PairingChoice& choice, Estimates own,
              Findings findings, Measurement& whole) {
  take_in_pairing(part, choice, own);
  widen_by_clock(*part.scenario, own.estimates);
  for (auto& estimate : own.estimates) estimate.reached = is_reached(*part.scenario, index);
  add(findings, check_parallelism(part, choice.lockstep));
  add(findings, check_pairing(choice, own.estimates));
  for (auto& finding : findings) finding.part = index;
  add(whole.findings, findings);

  std::ranges::move(own.estimates, std::back_inserter(whole.estimates));
  whole.with_drifted = std::move(own.with_drifted);
  own.sampling.pairs = std::max(own.sampling.pairs, whole.sampling.pairs);
  own.sampling.pairings = std::move(whole.sampling.pairings);
  own.sampling.pairings[index] = choice;
  whole.sampling = std::move(own.sampling);
}

void add_spot_check(const Part& part, std::size_t index, Measurement& whole) {
  Estimates own = spot_estimates(part);
  if (read_spot_check(part) != Spot::kLooksTheSame) {
    whole.findings.push_back(
        counted(part.spots.empty() ? Cause::kNoPair : Cause::kCutShort, part.spots.size()));
    whole.findings.back().part = index;
  }
  for (auto& estimate : own.estimates) estimate.reached = false;
  std::ranges::move(own.estimates, std::back_inserter(whole.estimates));
  whole.sampling.pairs = std::max(whole.sampling.pairs, own.sampling.pairs);
}

Measurement describe_added(const Scenario& scenario) {
  Series series;
  for (const auto& pair : scenario.pairs) {
    if (pair.phase == Phase::kMeasure) series.push_back(&pair);
  }
  Measurement measurement;
  for (std::size_t metric = 0; metric < scenario.metrics.size(); ++metric)
    measurement.estimates.push_back(describe(scenario, metric, column_of(series, metric), nullptr));
  return measurement;
}

/// The runner starts nothing that would overrun the budget: at most two pairs and an audit pair of
/// every part.
bool is_spent(const Scenario& scenario, const std::vector<Part>& parts) {
  double seconds = scenario.setup_seconds;
  for (const auto& part : parts) {
    double longest = 0;
    for (const Pair* pair : part.pairs) {
      seconds += pair->seconds;
      longest = std::max(longest, pair->seconds);
    }
    for (const Pair* pair : part.spots) seconds += pair->seconds;
    seconds += 3 * longest;
  }
  return seconds >= scenario.decision.as<SequentialRules>().budget_seconds;
}

/// A default budget stretches to the fewest pairs that give an interval.
double seconds_given(const Scenario& scenario) {
  double spent = scenario.setup_seconds;
  for (const auto& pair : scenario.pairs) spent += pair.seconds;
  return std::max(spent, scenario.decision.as<SequentialRules>().budget_seconds);
}

/// Replays the choice of pairing and the stopping rule for each part.
Measurement replay_sequential(const Scenario& scenario) {
  const std::vector<Part> parts = parts_of(scenario);
  // Of those that are reached, and of the others.
  const std::array alphas{error_share(scenario), error_share(scenario, true)};
  const std::array fewest{fewest_for_interval(scenario, alphas[0]),
                          fewest_for_interval(scenario, alphas[1])};
  const auto kind_of = [&](std::size_t part) { return is_unreached(scenario, part) ? 1U : 0U; };
  std::vector<PairingChoice> choices;
  std::vector<Stopping> stoppings;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    choices.push_back(final_pairing(parts[i], fewest.at(kind_of(i))));
    stoppings.emplace_back(parts[i], choices.back().lockstep, alphas.at(kind_of(i))).follow();
  }
  const bool budget_is_spent = is_spent(scenario, parts);
  const bool failed_fast = scenario.decision.as<SequentialRules>().fail_fast &&
                           std::ranges::any_of(stoppings, &Stopping::has_one_beyond);
  const double seconds = seconds_given(scenario);

  Measurement whole;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Stopping& stopping = stoppings[i];
    // One finding names all of those.
    if (parts[i].pairs.empty() && is_out_of_time(scenario, i)) continue;
    if (is_unreached(scenario, i) && stopping.used_pairs().empty() &&
        !scenario.reach.is_past_spot_checks) {
      add_spot_check(parts[i], i, whole);
      continue;
    }
    add_part(parts[i], i, choices[i], stopping.estimates(seconds),
             failed_fast && !stopping.is_done()
                 ? Findings{{Cause::kEndedByFailFast}}
                 : check_series(stopping.used_pairs(), fewest.at(kind_of(i)),
                                stopping.is_done() || budget_is_spent),
             whole);
  }
  return whole;
}

/// A scenario under a protocol whose size is fixed in advance, which has one part.
struct Fixed {
  explicit Fixed(const Scenario& scenario, Measurement& into)
      : part(parts_of(scenario).front()),
        choice(choose_pairing(part)),
        series(measured_pairs(part, choice.lockstep)),
        measurement(into) {
    if (choice.by_cpu) view = gated_on_cpu(scenario);
  }

  [[nodiscard]] const Scenario& gated() const { return view ? *view : *part.scenario; }

  void finish(Estimates estimates) {
    Findings findings = check_sample_size(*part.scenario, series, estimates);
    add_part(part, 0, choice, std::move(estimates), std::move(findings), measurement);
  }

  Part part;
  PairingChoice choice;
  Series series;
  std::optional<Scenario> view;
  Measurement& measurement;
};

}  // namespace

std::vector<Measurement> measure_together(const std::vector<const Scenario*>& scenarios,
                                          const Resampling& resampling) {
  std::vector<Measurement> measurements(scenarios.size());
  std::list<Fixed> in_family;
  std::vector<BlocksMember> family;
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    const Scenario& scenario = *scenarios[i];
    const Protocol protocol = scenario.decision.protocol();
    const std::uint64_t seed = scenario.seed.value_or(resampling.seed);
    if (!scenario.parts.empty() && !stops_by_part(scenario)) {
      measurements[i].findings.push_back({Cause::kPartsUnderOtherProtocol});
    } else if (scenario.added) {
      measurements[i] = describe_added(scenario);
    } else if (protocol == Protocol::kSequential) {
      measurements[i] = replay_sequential(scenario);
    } else if (protocol == Protocol::kBlocks) {
      const Fixed& fixed = in_family.emplace_back(scenario, measurements[i]);
      family.push_back({&fixed.gated(), seed, fixed.series});
    } else if (Fixed fixed(scenario, measurements[i]); protocol == Protocol::kUnpaired) {
      fixed.finish(estimate_unpaired(scenario));
    } else {
      const auto estimate = protocol == Protocol::kTrials ? estimate_trials : estimate_corpus;
      fixed.finish(estimate(
          fixed.gated(), fixed.series, seed,
          affordable_resamples(scenario.decision.resamples, resampling.cells, resampling.effort)));
    }
  }
  auto member = in_family.begin();
  for (auto& estimates : estimate_blocks(family, resampling.effort))
    member++->finish(std::move(estimates));

  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    add(measurements[i].findings, check_readings(*scenarios[i], measurements[i].estimates));
    add(measurements[i].findings, check_harness_figures(*scenarios[i], measurements[i].estimates));
  }
  return measurements;
}

}  // namespace benchpair
