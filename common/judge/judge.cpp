#include "common/judge/judge.hpp"

#include <set>

#include "common/judge/weighing.hpp"

namespace benchpair {
namespace {

/// Of all that a part has, and apart from those, of what is about every part.
class PartGrounds {
 public:
  explicit PartGrounds(const Weighed& weighed) : of_all_(weighed.with_drifted) {
    for (const auto& endpoint : weighed.endpoints) raise(by_part_[endpoint.part], endpoint.counted);
    for (const auto& finding : weighed.findings)
      raise(finding.part ? by_part_[*finding.part] : of_all_, weight_of(finding.cause).ground);
  }

  [[nodiscard]] Ground of(std::size_t part) const {
    return by_part_.contains(part) ? std::max(by_part_.at(part), of_all_) : of_all_;
  }

 private:
  static void raise(Ground& ground, Ground to) { ground = std::max(ground, to); }

  std::map<std::size_t, Ground> by_part_;
  Ground of_all_;
};

/// Without the doubts about the set-up that the plain build has too. Those withhold a pass from
/// both, and are no reason to believe the plain build more.
Weighed weigh_against(const Weighed& plain, Measurement over_layouts, Findings of_scenario) {
  const auto is_of_set_up = [](const Finding& one) { return weight_of(one.cause).is_of_set_up; };
  std::set<std::pair<Cause, std::optional<std::size_t>>> in_plain;
  for (const auto& finding : plain.findings) in_plain.emplace(finding.cause, finding.part);
  for (const auto& finding : of_scenario) in_plain.emplace(finding.cause, finding.part);
  std::erase_if(of_scenario, is_of_set_up);
  std::erase_if(over_layouts.findings, [&](const Finding& one) {
    return is_of_set_up(one) && in_plain.contains({one.cause, one.part});
  });
  return weigh(std::move(over_layouts), of_scenario);
}

/// The parts for which the pairs in other layouts have an answer. Only a clean pass there takes a
/// regression back: whatever is undecided, cut short or in doubt is no evidence against it.
std::set<std::size_t> parts_decided_by(const Weighed& over, const Weighed& plain, double moved) {
  const PartGrounds grounds(over);
  std::set<std::size_t> regressed;
  for (const auto& endpoint : plain.endpoints) {
    if (endpoint.counted == Ground::kBeyond) regressed.insert(endpoint.part);
  }
  std::set<std::size_t> decided;
  for (const auto& endpoint : over.endpoints) {
    // Code that hardly moved confirms nothing, but its regression is still one.
    const bool regresses = endpoint.counted == Ground::kBeyond &&
                           (moved >= kEnoughMoved || !regressed.contains(endpoint.part));
    const bool casts_doubt =
        endpoint.counted >= Ground::kDoubt && !regressed.contains(endpoint.part) &&
        is_beyond(endpoint, endpoint.estimate.value_or(1), endpoint.limit.value_or(1));
    if (regresses || casts_doubt || grounds.of(endpoint.part) == Ground::kWithin)
      decided.insert(endpoint.part);
  }
  return decided;
}

/// One pairing may have gated CPU time, and the other wall time.
void recall_plain_estimates(const Weighed& plain, Weighed& over) {
  std::map<std::optional<std::size_t>, std::optional<double>> regressions;
  for (const auto& endpoint : plain.endpoints) {
    if (endpoint.ground == Ground::kBeyond && endpoint.stands_for)
      regressions[endpoint.stands_for] = endpoint.estimate;
  }
  for (auto& endpoint : over.endpoints) {
    if (endpoint.gated && endpoint.estimate)
      endpoint.plain_estimate = regressions[endpoint.stands_for];
  }
}

void weigh_layouts(Measurement over_layouts, double moved, ScenarioResult& result, Weighed& plain) {
  const Sampling sampling = over_layouts.sampling;
  const std::set<std::size_t> decided =
      parts_decided_by(weigh_against(plain, over_layouts, result.findings), plain, moved);
  Weighed over = weigh(std::move(over_layouts), result.findings);
  const auto is_left_open = [&](const Endpoint& endpoint) {
    return endpoint.counted == Ground::kBeyond && sampling.pairings.contains(endpoint.part) &&
           !decided.contains(endpoint.part);
  };
  if (std::ranges::any_of(plain.endpoints, is_left_open)) {
    result.findings.push_back(moved < kEnoughMoved
                                  ? Finding{.cause = Cause::kLittleMoved, .found = moved}
                                  : Finding{Cause::kLayoutsUndecided});
  }
  if (decided.empty()) return;

  recall_plain_estimates(plain, over);
  const auto take_decided = [&](auto& kept, auto& offered, auto is_decided) {
    std::erase_if(kept, is_decided);
    std::ranges::copy_if(offered, std::back_inserter(kept), is_decided);
  };
  const bool is_whole = result.parts.empty();
  take_decided(plain.endpoints, over.endpoints,
               [&](const Endpoint& one) { return decided.contains(one.part); });
  take_decided(plain.findings, over.findings, [&](const Finding& one) {
    return one.part ? decided.contains(*one.part) : is_whole;
  });
  std::ranges::stable_sort(plain.endpoints, {}, &Endpoint::part);
  if (is_whole) {
    static_cast<Sampling&>(result) = sampling;
    plain.sensitivity = std::move(over.sensitivity);
    plain.with_drifted = over.with_drifted;
  }
  result.layouts = sampling.layouts;
  result.pairs = std::max(result.pairs, sampling.pairs);
}

/// All of them, and not only the last, as accepting one must not hide another.
using Grounds = std::set<Ground>;

void add_grounds(const Findings& findings, Grounds& grounds) {
  for (const auto& finding : findings) grounds.insert(weight_of(finding.cause).ground);
}

/// Adds to `counted` the grounds that the exit code and the status take from it.
ScenarioResult judge_scenario(ScenarioEvidence evidence, Grounds& counted) {
  ScenarioResult result{std::move(evidence.facts), evidence.measured.sampling};
  result.findings = std::move(evidence.findings);
  Weighed weighed = weigh(std::move(evidence.measured), result.findings);
  if (evidence.over_layouts)
    weigh_layouts(std::move(*evidence.over_layouts), evidence.moved, result, weighed);
  Weighed heap = weigh(std::move(evidence.heap), result.findings);
  add(weighed.findings, heap.findings);
  std::ranges::move(heap.endpoints, std::back_inserter(weighed.endpoints));
  add(result.findings, weighed.findings);
  result.endpoints = std::move(weighed.endpoints);
  result.sensitivity = std::move(weighed.sensitivity);

  Grounds grounds{weighed.with_drifted};
  for (const auto& endpoint : result.endpoints) grounds.insert(endpoint.counted);
  add_grounds(result.findings, grounds);
  result.own_ground = *grounds.rbegin();
  const bool counts = result.role == Role::kDecides || result.own_ground == Ground::kBroken;
  if (counts || result.role == Role::kReportOnly) result.ground = result.own_ground;
  if (counts) counted.merge(grounds);
  return result;
}

bool is_news(const Analysis& analysis) {
  const auto moved = [](const Endpoint& endpoint) {
    return endpoint.gated && (endpoint.ground > Ground::kWithin || has_improved(endpoint));
  };
  return analysis.verdict > Verdict::kPass ||
         std::ranges::any_of(analysis.findings,
                             [](const Finding& one) { return weight_of(one.cause).is_news; }) ||
         std::ranges::any_of(analysis.scenarios, [&](const ScenarioResult& scenario) {
           return std::ranges::any_of(scenario.endpoints, moved);
         });
}

}  // namespace

Analysis judge(Evidence evidence, const Leniency& leniency) {
  Analysis analysis{.findings = std::move(evidence.findings),
                    .remarks = std::move(evidence.remarks)};
  Grounds counted{Ground::kNothingGated};
  add_grounds(analysis.findings, counted);
  Ground shown = *counted.rbegin();
  for (auto& scenario : evidence.scenarios)
    shown = std::max(
        shown,
        analysis.scenarios.emplace_back(judge_scenario(std::move(scenario), counted)).ground);

  const Ground worst = *counted.rbegin();
  analysis.verdict = ruling_for(shown).verdict;
  analysis.exit_code =
      leniency.report_only && worst != Ground::kBroken ? kExitPass : ruling_for(worst).exit_code;
  analysis.is_news = is_news(analysis);

  if (leniency.is_accepted) {
    std::erase_if(counted, [](Ground ground) { return ruling_for(ground).can_be_accepted; });
    analysis.is_accepted = counted.empty();
  }
  analysis.ground = counted.empty() ? Ground::kWithin : *counted.rbegin();
  const bool is_strict = analysis.ground == Ground::kSlightDoubt && !leniency.lets_noise_through;
  analysis.status = ruling_for(is_strict ? Ground::kDoubt : analysis.ground).status;
  return analysis;
}

}  // namespace benchpair
