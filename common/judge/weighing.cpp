#include "common/judge/weighing.hpp"

#include <map>

namespace benchpair {
namespace {

bool is_slight(const Estimate& estimate) {
  const double limit = estimate.limit.value_or(1);
  const auto holds = [&](double likely, double worst) {
    return !is_beyond(estimate, likely, limit) &&
           !is_beyond(estimate, worst, large_change(estimate));
  };
  return !estimate.estimate ||
         (holds(*estimate.estimate, worse_bound(estimate)) &&
          (!estimate.mean || holds(estimate.mean->estimate, estimate.mean->bound)));
}

Ground ground_of(const Estimate& estimate, bool is_held) {
  if (!estimate.gated) return Ground::kNothingGated;
  const bool may_decide = !is_held && estimate.reservation == Reservation::kNone;
  const Position position = position_of(estimate);
  // The same code needs no proof that it is no slower.
  const bool looks_the_same = estimate.reached == false && position != Position::kBeyond &&
                              estimate.estimate &&
                              !is_beyond(estimate, *estimate.estimate, large_change(estimate));
  if (looks_the_same || estimate.is_spot_check) return Ground::kWithin;
  if (position == Position::kUnknown) return Ground::kBadSamples;
  if (position == Position::kBeyond) return may_decide ? Ground::kBeyond : Ground::kSurelyWorse;
  if (position == Position::kWithin && may_decide) return Ground::kWithin;
  return is_slight(estimate) ? Ground::kSlightDoubt : Ground::kDoubt;
}

std::optional<Doubt> doubt_of(const Endpoint& endpoint) {
  if (endpoint.reservation == Reservation::kOrder) return Doubt::kOrder;
  if (endpoint.verdict() != Verdict::kInconclusive) return std::nullopt;
  if (endpoint.ground == Ground::kBadSamples) return Doubt::kTooFew;
  return endpoint.ground == Ground::kSurelyWorse ? Doubt::kSize : Doubt::kNoise;
}

/// The weightiest finding against each estimate.
class Charges {
 public:
  void add(const Findings& findings) {
    for (const auto& finding : findings) {
      const Ground ground = weight_of(finding.cause).ground;
      // A failure, or something that is missing, says nothing against what was measured.
      const bool is_against_all = ground == Ground::kBadSamples || ground == Ground::kSuspicion;
      if (ground <= Ground::kWithin || ground == Ground::kBroken) continue;
      if (!finding.estimate.empty()) {
        keep_worse(by_estimate_[finding.estimate], &finding);
      } else if (finding.part) {
        keep_worse(by_part_[*finding.part], &finding);
      } else if (is_against_all) {
        keep_worse(against_all_, &finding);
      }
    }
  }

  [[nodiscard]] const Finding* against(const Estimate& estimate) const {
    const Finding* worst = against_all_;
    if (by_part_.contains(estimate.part)) keep_worse(worst, by_part_.at(estimate.part));
    if (by_estimate_.contains(estimate.name)) keep_worse(worst, by_estimate_.at(estimate.name));
    return worst;
  }

 private:
  static void keep_worse(const Finding*& kept, const Finding* other) {
    if (kept == nullptr || weight_of(other->cause).ground >= weight_of(kept->cause).ground)
      kept = other;
  }

  std::map<std::string, const Finding*> by_estimate_;
  std::map<std::size_t, const Finding*> by_part_;
  const Finding* against_all_ = nullptr;
};

std::vector<Endpoint> endpoints_of(std::vector<Estimate> estimates) {
  std::vector<Endpoint> endpoints;
  for (auto& estimate : estimates) {
    const Ground alone = ground_of(estimate, false);
    const Ground counted = ground_of(estimate, estimate.is_held);
    Endpoint& endpoint = endpoints.emplace_back(Endpoint{std::move(estimate), alone, counted});
    endpoint.doubt = doubt_of(endpoint);
  }
  return endpoints;
}

Ground worst_of(const std::vector<Endpoint>& endpoints) {
  Ground worst = Ground::kNothingGated;
  for (const auto& endpoint : endpoints) worst = std::max(worst, endpoint.counted);
  return worst;
}

/// Under `blocks`, a verdict stands only if the drifted attempts would not change it.
void weigh_drift(WithDrifted drifted, Weighed& weighed) {
  std::vector<Endpoint> endpoints = endpoints_of(std::move(drifted.estimates));
  const Verdict with = ruling_for(worst_of(endpoints)).verdict;
  const Verdict without = ruling_for(worst_of(weighed.endpoints)).verdict;
  if (with != without) {
    for (auto& endpoint : endpoints) endpoint.counted = ground_of(endpoint, true);
    for (auto& endpoint : weighed.endpoints) {
      endpoint.counted = ground_of(endpoint, true);
      if (endpoint.gated && !endpoint.doubt) endpoint.doubt = Doubt::kDrift;
    }
  }
  weighed.with_drifted = worst_of(endpoints);
  weighed.sensitivity = {with, without, drifted.pairs, std::move(endpoints)};
}

}  // namespace

Weighed weigh(Measurement measurement, const Findings& of_scenario) {
  Weighed weighed{endpoints_of(std::move(measurement.estimates)), std::move(measurement.findings)};
  if (measurement.with_drifted) weigh_drift(std::move(*measurement.with_drifted), weighed);

  Charges charges;
  charges.add(of_scenario);
  charges.add(weighed.findings);
  for (auto& endpoint : weighed.endpoints) {
    const Finding* finding = endpoint.gated ? charges.against(endpoint) : nullptr;
    if (finding == nullptr) continue;
    const Weight weight = weight_of(finding->cause);
    endpoint.counted = std::max(endpoint.counted, weight.ground);
    if (weight.ground < endpoint.ground) continue;
    endpoint.ground = weight.ground;
    endpoint.doubt = weight.doubt;
    endpoint.finding = *finding;
  }
  return weighed;
}

}  // namespace benchpair
