#include "common/analysis/doubt.hpp"

#include <algorithm>
#include <cmath>

#include "common/analysis/series.hpp"

namespace benchpair {
namespace {

constexpr double kMostBlocksWorthSuggesting = 10'000;

std::string width_text(const Endpoint& endpoint, double log_width) {
  return endpoint.kind == Kind::kSlope ? fmt::format("{:.2f}", log_width)
                                       : percent(std::expm1(std::min(log_width, 20.0)));
}

std::string words_for_width(const Endpoint& endpoint, const Grounds& grounds) {
  if (grounds.protocol == Protocol::kUnpaired) return "the interval spans the threshold";
  if (grounds.protocol != Protocol::kBlocks)
    return fmt::format("after {} the interval still spans the threshold",
                       count_of(grounds.pairs, "pair"));
  const std::string width = width_text(endpoint, endpoint.half_width.value_or(0));
  const std::string problem =
      endpoint.half_width > grounds.precision
          ? fmt::format("the interval is ±{}, wider than the precision of ±{}", width,
                        width_text(endpoint, grounds.precision))
          : fmt::format("the interval of ±{} spans the threshold", width);
  return fmt::format("{} (blocks vary by {})", problem,
                     width_text(endpoint, endpoint.sd.value_or(0)));
}

std::string advice_for_width(const Endpoint& endpoint, const Grounds& grounds) {
  if (grounds.protocol == Protocol::kUnpaired)
    return "save more samples, or measure pairs with bench-run";
  if (grounds.protocol != Protocol::kBlocks)
    return "try a larger --budget, a quieter machine or another --threshold";
  if (endpoint.blocks_needed)
    return fmt::format("about {0} blocks would decide: try --blocks {0}", *endpoint.blocks_needed);
  return fmt::format("over {} blocks would be needed: try a quieter machine or another --threshold",
                     kMostBlocksWorthSuggesting);
}

std::optional<std::uint64_t> blocks_needed(const Endpoint& endpoint, const Grounds& grounds) {
  const double estimate = endpoint.estimate.value_or(1);
  const double distance =
      (endpoint.kind == Kind::kSlope ? estimate : std::log(estimate)) - log_limit(endpoint);
  const double excess =
      endpoint.half_width.value_or(0) / std::min(grounds.precision, std::abs(distance));
  const double needed = 2 * std::ceil(static_cast<double>(grounds.pairs) * excess * excess / 2);
  return needed <= kMostBlocksWorthSuggesting ? std::optional(static_cast<std::uint64_t>(needed))
                                              : std::nullopt;
}

std::string words_for(Doubt doubt, const Endpoint& endpoint, const Grounds& grounds) {
  switch (doubt) {
    case Doubt::kNoise:
      return words_for_width(endpoint, grounds);
    case Doubt::kSize:
      return "it is beyond the threshold, but " + words_for_width(endpoint, grounds);
    case Doubt::kTail:
      return "the head has rare runs that are much worse, which the base lacks and a median hides";
    case Doubt::kOrder:
      return fmt::format("the result moves by {} with the side that runs first",
                         percent(std::expm1(std::abs(endpoint.order_effect.value_or(0)))));
    case Doubt::kDrift:
      return "the verdict changes with the attempts in which the machine's speed drifted";
    case Doubt::kAudit:
      return "the checks of lockstep speak against what it read";
    case Doubt::kTooFew:
      break;
  }
  return "the samples are too few, or were not taken as declared";
}

std::string advice_for(Doubt doubt, const Endpoint& endpoint, const Grounds& grounds) {
  switch (doubt) {
    case Doubt::kNoise:
    case Doubt::kSize:
      return advice_for_width(endpoint, grounds);
    case Doubt::kTail:
      return "compare the p95, or weigh them in with --protocol blocks";
    case Doubt::kOrder:
      // The gap between the two orders has twice the standard error of their mean.
      return std::abs(endpoint.order_effect.value_or(0)) <= 2 * endpoint.half_width.value_or(0)
                 ? "that may be noise: try more --blocks or a quieter machine"
                 : "one run may leave state for the next, which `prepare` can reset";
    case Doubt::kDrift:
      return "try a quieter machine or more --blocks";
    case Doubt::kAudit:
      return "try --pairing consecutive";
    case Doubt::kTooFew:
      break;
  }
  return "see the note";
}

}  // namespace

void raise_doubt(Endpoint& endpoint, Doubt doubt, const Grounds& grounds) {
  endpoint.doubt = doubt;
  if (grounds.protocol == Protocol::kBlocks && (doubt == Doubt::kNoise || doubt == Doubt::kSize))
    endpoint.blocks_needed = blocks_needed(endpoint, grounds);
  endpoint.reason = !grounds.cause.empty()
                        ? grounds.cause
                        : fmt::format("{}; {}", words_for(doubt, endpoint, grounds),
                                      advice_for(doubt, endpoint, grounds));
}

void withhold(ScenarioResult& result, Verdict highest, Doubt doubt, const Grounds& grounds) {
  for (auto& endpoint : result.endpoints) {
    if (!endpoint.gated || endpoint.verdict > highest) continue;
    endpoint.verdict = Verdict::kInconclusive;
    raise_doubt(endpoint, doubt, grounds);
    if (result.verdict <= highest) result.verdict = Verdict::kInconclusive;
  }
}

bool is_surely_worse(const Endpoint& endpoint) {
  return endpoint.verdict == Verdict::kRegression ||
         (endpoint.gated && endpoint.doubt != Doubt::kAudit &&
          verdict_of_bounds(endpoint) == Verdict::kRegression);
}

bool is_surely_worse(const ScenarioResult& scenario) {
  const auto has_one = [](const std::vector<Endpoint>& endpoints) {
    return std::ranges::any_of(endpoints,
                               [](const Endpoint& endpoint) { return is_surely_worse(endpoint); });
  };
  return scenario.verdict != Verdict::kReportOnly &&
         (has_one(scenario.endpoints) ||
          (scenario.sensitivity && has_one(scenario.sensitivity->endpoints)));
}

}  // namespace benchpair
