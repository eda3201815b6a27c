#include "common/protocols/spot_check.hpp"

#include <algorithm>
#include <cmath>

#include "common/protocols/block_table.hpp"

namespace benchpair {
namespace {

bool looks_worse(const Estimate& estimate) {
  if (!estimate.gated) return false;
  return estimate.estimate ? is_beyond(estimate, *estimate.estimate, estimate.limit.value_or(1))
                           : position_of(estimate) != Position::kWithin;
}

}  // namespace

Series whole_spots(const Part& part) {
  Series series = part.spots;
  std::erase_if(series, [](const Pair* pair) {
    return !pair->whole() || pair->rejected != Rejection::kNone;
  });
  return series;
}

Estimates spot_estimates(const Part& part) {
  const Series series = whole_spots(part);
  Estimates result{.sampling = {.pairs = series.size()}};
  if (series.empty()) return result;
  for (auto& column : block_table(*part.scenario, part.metrics, series)) {
    Estimate& estimate = result.estimates.emplace_back(std::move(column.estimate));
    if (!column.values.empty()) estimate.estimate = std::exp(stats::median(column.values));
    estimate.pairs = series.size();
    estimate.lockstep = series.back()->lockstep;
    estimate.is_spot_check = true;
  }
  return result;
}

Spot read_spot_check(const Part& part) {
  const auto looks_the_same = [](const Part& some) {
    const Estimates own = spot_estimates(some);
    return own.sampling.pairs > 0 && std::ranges::none_of(own.estimates, looks_worse);
  };
  const auto is_no_worse = [&](const Pair* pair) {
    return looks_the_same({part.scenario, part.metrics, {}, {pair}});
  };
  if (looks_the_same(part) || std::ranges::count_if(part.spots, is_no_worse) >= kSpotPairsToClear)
    return Spot::kLooksTheSame;
  return part.spots.size() < kMostSpotPairs ? Spot::kGoesOn : Spot::kLooksWorse;
}

}  // namespace benchpair
