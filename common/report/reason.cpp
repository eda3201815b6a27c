#include "common/report/reason.hpp"

#include <fmt/format.h>
#include <cmath>

#include "common/report/figures.hpp"
#include "common/report/findings.hpp"

namespace benchpair::report {
namespace {

constexpr double kMostBlocksWorthSuggesting = 10'000;
constexpr double kLongestBudgetWorthSuggesting = 3600;

std::string width_text(const Endpoint& endpoint, double log_width) {
  return endpoint.kind == Kind::kSlope ? fmt::format("{:.2f}", log_width)
                                       : percent(std::expm1(std::min(log_width, 20.0)));
}

/// On the log scale, from the value that is in doubt to the threshold, and to its own bound on that
/// side.
struct Distances {
  explicit Distances(const Endpoint& endpoint) {
    const bool of_mean = is_open_by_its_mean(endpoint);
    const Mean mean = endpoint.mean.value_or(Mean{});
    const double value =
        on_log_scale(endpoint, of_mean ? mean.estimate : endpoint.estimate.value_or(1));
    const auto [low, high] = endpoint.interval.value_or(stats::Interval{1, 1});
    const double bound = value < log_limit(endpoint) ? high : low;
    to_threshold = std::abs(log_limit(endpoint) - value);
    to_bound = std::abs(on_log_scale(endpoint, of_mean ? mean.bound : bound) - value);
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

std::string words_for_mean(const Endpoint& endpoint) {
  const Mean mean = endpoint.mean.value_or(Mean{});
  const bool is_past = is_beyond(endpoint, mean.estimate, endpoint.limit.value_or(1));
  return fmt::format("with its worst runs, the head's mean {} {}", is_past ? "is" : "may be",
                     level(endpoint, is_past ? mean.estimate : mean.bound));
}

std::string words_for_width(const Endpoint& endpoint) {
  if (endpoint.reservation == Reservation::kTooWide)
    return fmt::format("the noise of ±{} is more than the ±{} that a verdict allows",
                       width_text(endpoint, endpoint.half_width.value_or(0)),
                       width_text(endpoint, endpoint.precision.value_or(0)));
  if (is_open_by_its_mean(endpoint)) return words_for_mean(endpoint);
  return is_at_threshold(endpoint) ? "it is right at the threshold"
                                   : "the noise hides on which side of the threshold it is";
}

std::string advice_for_width(const ScenarioFacts& scenario, const Endpoint& endpoint) {
  if (scenario.decision.protocol() == Protocol::kUnpaired) return "save more samples";
  if (const auto blocks = blocks_needed(scenario, endpoint))
    return fmt::format("--blocks {} should decide", *blocks);
  if (const auto budget = budget_needed(endpoint))
    return fmt::format("--budget {:.0f} (seconds) should decide", *budget);
  if (is_at_threshold(endpoint))
    return "more time would not help, so judge it as a change of that size";
  // Near its fewest pairs, an interval is that of the extremes, and soon narrows far more.
  constexpr std::size_t kPairsForAForecast = 32;
  if (endpoint.pairs < kPairsForAForecast)
    return fmt::format("it has only {}, so raise --budget", count_of(endpoint.pairs, "pair"));
  return "no reasonable time would decide, so try a quieter machine";
}

std::string words_for_order(const Endpoint& endpoint) {
  return fmt::format("the result moves by {} with the side that runs first",
                     percent(std::expm1(std::abs(endpoint.order_effect.value_or(0)))));
}

std::string reason_of_doubt(const ScenarioFacts& scenario, const Endpoint& endpoint) {
  const std::optional<Finding>& finding = endpoint.finding;
  if (finding && finding->cause == Cause::kSlowRuns)
    return words_for_mean(endpoint) + "; " + words_for(*finding).text;
  if (finding && is_told_in_rows(*finding)) return words_for(*finding).text;
  if (endpoint.doubt == Doubt::kAudit)
    return "the sides may have run the same code; the note says why";
  if (endpoint.doubt == Doubt::kNoise || endpoint.doubt == Doubt::kSize)
    return words_for_width(endpoint) + "; " + advice_for_width(scenario, endpoint);
  if (endpoint.doubt == Doubt::kDrift)
    return "the machine's speed drifted, and the runs in which it did give another verdict; try a "
           "quieter machine";
  if (endpoint.doubt != Doubt::kOrder) return "there are too few sound samples; the note says why";
  // The gap between the two orders has twice the standard error of their mean.
  const bool may_be_noise =
      std::abs(endpoint.order_effect.value_or(0)) <= 2 * endpoint.half_width.value_or(0);
  return words_for_order(endpoint) +
         (may_be_noise ? "; that may be noise, so try more --blocks"
                       : "; one run may leave state for the next, so reset that with `prepare`");
}

/// Under the protocols that gate nothing.
std::string reason_of_reservation(const Decision& decision, const Endpoint& endpoint) {
  if (const auto* trials = std::get_if<TrialsRules>(&decision.rules)) {
    return endpoint.reservation == Reservation::kTooFew
               ? fmt::format("a stable row needs {} trials of {} pairs; raise --trials or --runs",
                             trials->stable_trials, trials->stable_runs)
               : fmt::format(
                     "its trials vary by more than {}; try a quieter machine or more --runs",
                     percent(trials->stable_cv));
  }
  if (endpoint.reservation == Reservation::kOrder) return words_for_order(endpoint);
  if (endpoint.reservation == Reservation::kTooFew)
    return fmt::format("a verdict needs {} replicates",
                       decision.as<CorpusRules>().minimum_replicates);
  return fmt::format("the interval is wider than the precision of ±{}; try more --replicates",
                     percent(decision.precision.value_or(0)));
}

std::string reason_of_irregularity(const Endpoint& endpoint) {
  if (endpoint.irregularity == Irregularity::kMissingInSomeRuns)
    return words_for(Finding{Cause::kMissingInSomeRuns}).text;
  if (endpoint.measures == MetricKind::kTime) return words_for(Finding{Cause::kZeroTime}).text;
  if (endpoint.irregularity == Irregularity::kZeroOnBothSides) return "zero on both sides";
  if (endpoint.irregularity == Irregularity::kRoseFromZero)
    return "rose from zero, so it has no ratio";
  if (endpoint.irregularity == Irregularity::kFellToZero) return "fell to zero";
  return endpoint.estimate ? "it is zero in some runs, so the size of its change is rough"
                           : "it is zero in some runs, so it has no ratio";
}

std::string reason_of_layouts(const Endpoint& endpoint) {
  if (endpoint.verdict() == Verdict::kRegression)
    return fmt::format("confirmed over {} code layouts", endpoint.layouts);
  const double luck = endpoint.plain_estimate.value_or(1) / endpoint.estimate.value_or(1);
  return fmt::format(
      "the plain build is {} slower by code layout alone, which an unrelated change can undo; if "
      "you ship that very binary, set layouts = 1",
      percent((endpoint.better == Direction::kLower ? luck : 1 / luck) - 1));
}

}  // namespace

std::string reason(const ScenarioFacts& scenario, const Endpoint& endpoint) {
  const Protocol protocol = scenario.decision.protocol();
  if (endpoint.reservation != Reservation::kNone &&
      (protocol == Protocol::kTrials || protocol == Protocol::kCorpus))
    return reason_of_reservation(scenario.decision, endpoint);
  if (endpoint.doubt) return reason_of_doubt(scenario, endpoint);
  if (endpoint.reached == false && endpoint.verdict() == Verdict::kRegression)
    return fmt::format(
        "it was not seen to run anything that changed, yet is slower{}",
        endpoint.layouts > 1 ? fmt::format(" over {} code layouts", endpoint.layouts) : "");
  if (endpoint.plain_estimate) return reason_of_layouts(endpoint);
  if (endpoint.irregularity != Irregularity::kNone) return reason_of_irregularity(endpoint);
  const bool is_old_growth = endpoint.kind == Kind::kGrowth &&
                             endpoint.verdict() == Verdict::kRegression && endpoint.sides.base &&
                             endpoint.sides.base->median > endpoint.limit;
  return is_old_growth ? "the base exceeds this growth too" : "";
}

std::optional<std::uint64_t> blocks_needed(const ScenarioFacts& scenario,
                                           const Endpoint& endpoint) {
  if (scenario.decision.protocol() != Protocol::kBlocks ||
      (endpoint.doubt != Doubt::kNoise && endpoint.doubt != Doubt::kSize))
    return std::nullopt;
  const double excess =
      endpoint.half_width.value_or(0) /
      std::min(endpoint.precision.value_or(HUGE_VAL), Distances(endpoint).to_threshold);
  const std::size_t blocks = endpoint.pairs / endpoint.layouts;
  const double needed = 2 * std::ceil(static_cast<double>(blocks) * excess * excess / 2);
  return needed <= kMostBlocksWorthSuggesting ? std::optional(static_cast<std::uint64_t>(needed))
                                              : std::nullopt;
}

// An interval narrows with the root of the time. Twice that, because the estimate will move too.
std::optional<double> budget_needed(const Endpoint& endpoint) {
  if (endpoint.doubt != Doubt::kNoise || endpoint.seconds <= 0 || !endpoint.interval ||
      is_at_threshold(endpoint))
    return std::nullopt;
  const Distances distances(endpoint);
  const double excess =
      distances.to_bound /
      std::max(distances.to_threshold, std::min(distances.negligible, distances.to_bound / 2));
  const double seconds = 2 * endpoint.seconds * std::max(excess * excess, 1.0);
  if (!(seconds <= kLongestBudgetWorthSuggesting)) return std::nullopt;
  const double step = seconds < 120 ? 10 : 60;
  return std::ceil(seconds / step) * step;
}

}  // namespace benchpair::report
