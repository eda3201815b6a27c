#include "common/analysis/doubt.hpp"

#include <algorithm>
#include <cmath>

#include "common/analysis/series.hpp"

namespace benchpair {
namespace {

constexpr double kMostBlocksWorthSuggesting = 10'000;
constexpr double kLongestBudgetWorthSuggesting = 3600;

std::string width_text(const Endpoint& endpoint, double log_width) {
  return endpoint.kind == Kind::kSlope ? fmt::format("{:.2f}", log_width)
                                       : percent(std::expm1(std::min(log_width, 20.0)));
}

/// On the log scale, from the estimate to the threshold, and to its own bound on that side.
struct Distances {
  explicit Distances(const Endpoint& endpoint) {
    const auto place = [&](double value) {
      return endpoint.kind == Kind::kSlope ? value : std::log(std::max(value, kAsGoodAsZero));
    };
    const double estimate = place(endpoint.estimate.value_or(1));
    const auto [low, high] = endpoint.interval.value_or(stats::Interval{1, 1});
    to_threshold = std::abs(log_limit(endpoint) - estimate);
    to_bound = std::abs(place(estimate < log_limit(endpoint) ? high : low) - estimate);
    if (endpoint.kind == Kind::kRatio)
      negligible = std::clamp(std::abs(log_limit(endpoint)) / 5, 1e-4, negligible);
  }

  double to_threshold = 0;
  double to_bound = 0;
  /// Nobody would wait to learn on which side of the threshold so near a change lies.
  double negligible = 0.01;
};

bool is_at_threshold(const Endpoint& endpoint) {
  const Distances distances(endpoint);
  return endpoint.interval && distances.to_bound < distances.negligible &&
         distances.to_threshold < distances.to_bound / 2;
}

/// An interval narrows with the root of the time. Twice that, because the estimate will move too.
std::optional<double> budget_needed(const Endpoint& endpoint, const Grounds& grounds) {
  if (grounds.seconds <= 0 || !endpoint.interval || is_at_threshold(endpoint)) return std::nullopt;
  const Distances distances(endpoint);
  const double excess =
      distances.to_bound /
      std::max(distances.to_threshold, std::min(distances.negligible, distances.to_bound / 2));
  const double seconds = 2 * grounds.seconds * std::max(excess * excess, 1.0);
  if (!(seconds <= kLongestBudgetWorthSuggesting)) return std::nullopt;
  const double step = seconds < 120 ? 10 : 60;
  return std::ceil(seconds / step) * step;
}

std::string words_for_width(const Endpoint& endpoint, const Grounds& grounds) {
  if (grounds.protocol == Protocol::kBlocks && endpoint.half_width > grounds.precision)
    return fmt::format("the noise of ±{} is more than the ±{} that a verdict allows",
                       width_text(endpoint, endpoint.half_width.value_or(0)),
                       width_text(endpoint, grounds.precision));
  return is_at_threshold(endpoint) ? "it is right at the threshold"
                                   : "the noise hides on which side of the threshold it is";
}

std::string advice_for_width(const Endpoint& endpoint, const Grounds& grounds) {
  if (grounds.protocol == Protocol::kUnpaired) return "save more samples";
  if (endpoint.blocks_needed)
    return fmt::format("--blocks {} should decide", *endpoint.blocks_needed);
  if (endpoint.budget_needed)
    return fmt::format("--budget {:.0f} (seconds) should decide", *endpoint.budget_needed);
  return is_at_threshold(endpoint)
             ? "more time would not help, so judge it as a change of that size"
             : "no reasonable time would decide, so try a quieter machine";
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
    case Doubt::kSize:
      return words_for_width(endpoint, grounds);
    case Doubt::kTail:
      return "the head has rare runs that are much worse, and the base does not";
    case Doubt::kOrder:
      return fmt::format("the result moves by {} with the side that runs first",
                         percent(std::expm1(std::abs(endpoint.order_effect.value_or(0)))));
    case Doubt::kDrift:
      return "the machine's speed drifted, and the runs in which it did give another verdict";
    case Doubt::kAudit:
      return "running both sides at once may have hidden or made up a change";
    case Doubt::kTooFew:
      break;
  }
  return "there are too few sound samples";
}

std::string advice_for(Doubt doubt, const Endpoint& endpoint, const Grounds& grounds) {
  switch (doubt) {
    case Doubt::kNoise:
    case Doubt::kSize:
      return advice_for_width(endpoint, grounds);
    case Doubt::kTail:
      return "look for work that only some runs do, or weigh those runs in with --protocol blocks";
    case Doubt::kOrder:
      // The gap between the two orders has twice the standard error of their mean.
      return std::abs(endpoint.order_effect.value_or(0)) <= 2 * endpoint.half_width.value_or(0)
                 ? "that may be noise, so try more --blocks"
                 : "one run may leave state for the next, so reset that with `prepare`";
    case Doubt::kDrift:
      return "try a quieter machine";
    case Doubt::kAudit:
      return "try --pairing consecutive";
    case Doubt::kTooFew:
      break;
  }
  return "the note says why";
}

}  // namespace

void raise_doubt(Endpoint& endpoint, Doubt doubt, const Grounds& grounds) {
  endpoint.doubt = doubt;
  endpoint.budget_needed.reset();
  if (grounds.protocol == Protocol::kBlocks && (doubt == Doubt::kNoise || doubt == Doubt::kSize))
    endpoint.blocks_needed = blocks_needed(endpoint, grounds);
  if (doubt == Doubt::kNoise) endpoint.budget_needed = budget_needed(endpoint, grounds);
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
