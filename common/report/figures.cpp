#include "common/report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/report/rounding.hpp"

namespace benchpair::report {
namespace {

struct Scale {
  double factor;
  const char* unit;
  int decimals;
};

/// The scale in which a value of about `size` reads best.
Scale scale_for(double size, std::string_view unit) {
  if (unit == "ms") {
    if (size >= 10'000) return {1e-3, " s", 2};
    if (size >= 1 || size == 0) return {1, " ms", 2};
    return size >= 1e-3 ? Scale{1e3, " µs", 2} : Scale{1e6, " ns", 2};
  }
  if (unit == "B") {
    if (size >= 0x1p20) return {0x1p-20, " MiB", 1};
    return size >= 0x1p10 ? Scale{0x1p-10, " KiB", 1} : Scale{1, " B", 0};
  }
  if (size >= 1e9) return {1e-9, "G", 2};
  if (size >= 1e6) return {1e-6, "M", 2};
  if (size >= 100 || size == std::floor(size)) return {1, "", 0};
  return {1, "", size >= 0.1 ? 2 : 6};
}

std::string digits(double value, const Scale& scale) {
  return fmt::format("{:.{}f}", value * scale.factor, scale.decimals);
}

/// A ratio's is in percent.
Rounded rounded_change(const Endpoint& endpoint) {
  const double estimate = endpoint.estimate.value_or(1);
  const double limit = endpoint.limit.value_or(1);
  if (endpoint.kind != Kind::kRatio)
    return round_estimate(estimate, endpoint.interval, {0, limit}, 1);
  const auto in_percent = [](double ratio) { return 100 * (ratio - 1); };
  std::optional<stats::Interval> interval = endpoint.interval;
  if (interval) interval = {in_percent(interval->low), in_percent(interval->high)};
  return round_estimate(in_percent(estimate), interval, {-100, 0, in_percent(limit)});
}

/// A rate is never "faster", so that the word goes with one sign wherever it stands.
const char* direction(const Endpoint& endpoint, double difference) {
  const bool rose = difference > 0;
  if (endpoint.kind == Kind::kSlope) return rose ? "steeper" : "flatter";
  if (endpoint.measures == MetricKind::kTime) return rose ? "slower" : "faster";
  if (endpoint.measures == MetricKind::kSize) return rose ? "larger" : "smaller";
  return rose ? "higher" : "lower";
}

/// "12.3% slower".
std::string in_words(const Endpoint& endpoint, const Rounded& rounded, double difference) {
  return fmt::format("{}{} {}", rounded.text(std::abs(difference)),
                     endpoint.kind == Kind::kRatio ? "%" : "", direction(endpoint, difference));
}

/// Some doubts are about the interval itself.
bool has_sound_interval(const Endpoint& endpoint) {
  return endpoint.interval && endpoint.stable != false &&
         (!endpoint.doubt || endpoint.doubt == Doubt::kNoise || endpoint.doubt == Doubt::kTail ||
          endpoint.doubt == Doubt::kEdited || endpoint.is_surely_worse());
}

std::string signed_change(const Endpoint& endpoint) {
  const Rounded rounded = rounded_change(endpoint);
  const auto shown = [&](double value) {
    return rounded.signed_text(value) + (endpoint.kind == Kind::kRatio ? "%" : "");
  };
  const std::string word = direction(endpoint, rounded.estimate);
  if (endpoint.interval && !rounded.interval && rounded.estimate == 0) return "no change";
  const auto [low, high] =
      rounded.interval.value_or(stats::Interval{rounded.estimate, rounded.estimate});
  std::string numbers = shown(rounded.estimate) + ' ';
  if (rounded.interval) numbers += fmt::format("({} to {}) ", shown(low), shown(high));
  if (has_sound_interval(endpoint) && (low > 0 || high < 0)) return numbers + word;
  const bool is_open =
      endpoint.verdict() == Verdict::kInconclusive || !has_sound_interval(endpoint);
  return numbers + (is_open && rounded.estimate != 0 ? "perhaps " + word : "no clear change");
}

std::string against_limit(const Endpoint& endpoint) {
  const double excess = endpoint.estimate.value_or(0) - endpoint.limit.value_or(0);
  if (excess == 0) return "at the limit";
  return fmt::format("{} {} the limit", amount(std::abs(excess), endpoint.unit),
                     excess > 0 ? "over" : "under");
}

/// With enough digits that the change can be worked out from them.
PerSide<std::string> ratio_values(const Endpoint& endpoint, double base, double ratio) {
  constexpr double kMostOnOneScale = 100;
  const int significant = 3 + rounded_change(endpoint).decimals;
  const bool are_far_apart = ratio > kMostOnOneScale || ratio < 1 / kMostOnOneScale;
  const auto is_whole = [](double value) { return std::abs(value - std::round(value)) < 1e-6; };
  const auto scale_of = [&](double value) {
    const double size = are_far_apart ? value : std::min(base, base * ratio);
    Scale scale = scale_for(size, endpoint.unit);
    const bool counts = endpoint.unit != "ms" && scale.factor == 1 && size >= 1 && is_whole(base) &&
                        is_whole(base * ratio);
    const double exponent = std::floor(std::log10(std::clamp(size * scale.factor, 1e-9, 1e15)));
    scale.decimals = counts ? 0 : std::max(0, significant - 1 - static_cast<int>(exponent));
    return scale;
  };
  const Scale left = scale_of(base);
  const Scale right = scale_of(base * ratio);
  const std::string shown = digits(base, left);
  const double start = endpoint.exact ? base : parse_number(shown).value_or(0) / left.factor;
  return {shown + left.unit, digits(start * ratio, right) + right.unit};
}

}  // namespace

std::string percent(double fraction) {
  const double value = 100 * fraction;
  return std::abs(value) >= 100 ? fmt::format("{:.0f}%", value)
                                : fmt::format("{:.3g}%", std::round(value * 100) / 100);
}

std::string amount(double value, std::string_view unit) {
  const Scale scale = scale_for(value, unit);
  return digits(value, scale) + scale.unit;
}

std::string short_amount(double value, std::string_view unit) {
  const Scale scale = scale_for(value, unit);
  return fmt::format("{:.5g}{}", value * scale.factor, scale.unit);
}

std::string spread(const Endpoint& endpoint, Side side) {
  const auto& summary = endpoint.sides[side];
  if (!summary) return "–";
  const Scale scale = endpoint.kind == Kind::kRatio || endpoint.kind == Kind::kLimit
                          ? scale_for(summary->median, endpoint.unit)
                          : Scale{1, "", 2};
  return fmt::format("{1} / {2}{0}, {3} ± {4}{0}", scale.unit, digits(summary->median, scale),
                     digits(summary->p95, scale), digits(summary->mean, scale),
                     digits(summary->sd, scale));
}

PerSide<std::string> values(const Endpoint& endpoint) {
  const auto& base = endpoint.sides.base;
  if (!base || !endpoint.estimate) {
    const auto median = [&](const std::optional<stats::Summary>& side) {
      return side ? amount(side->median, endpoint.unit) : "–";
    };
    return {median(base), median(endpoint.sides.head)};
  }
  if (endpoint.kind == Kind::kRatio)
    return ratio_values(endpoint, base->median, *endpoint.estimate);
  if (endpoint.kind == Kind::kLimit)
    return {amount(base->median, endpoint.unit), amount(*endpoint.estimate, endpoint.unit)};
  const Rounded rounded = rounded_change(endpoint);
  const std::string from = rounded.text(base->median);
  if (endpoint.kind == Kind::kGrowth) return {"×" + from, "×" + rounded.text(rounded.estimate)};
  return {"n^" + from, "n^" + rounded.text(parse_number(from).value_or(0) + rounded.estimate)};
}

std::string change(const Endpoint& endpoint) {
  if (!endpoint.estimate) return "–";
  if (endpoint.is_spot_check)
    return fmt::format("{:+.0f}% in a spot check", 100 * (*endpoint.estimate - 1));
  if (endpoint.kind == Kind::kRatio || endpoint.kind == Kind::kSlope)
    return signed_change(endpoint);
  if (endpoint.kind == Kind::kLimit) {
    const auto& interval = endpoint.interval;
    if (!interval || interval->low == interval->high) return against_limit(endpoint);
    return fmt::format("{} ({} to {} in all)", against_limit(endpoint),
                       amount(interval->low, endpoint.unit), amount(interval->high, endpoint.unit));
  }
  const Rounded rounded = rounded_change(endpoint);
  const std::string bounds = rounded.interval
                                 ? fmt::format(" (×{} to ×{})", rounded.text(rounded.interval->low),
                                               rounded.text(rounded.interval->high))
                                 : "";
  return fmt::format("×{}{} per doubling", rounded.text(rounded.estimate), bounds);
}

std::string claim(const Endpoint& endpoint) {
  const PerSide<std::string> shown = values(endpoint);
  if (!endpoint.estimate || endpoint.kind == Kind::kSlope)
    return fmt::format("went from {} to {}", shown.base, shown.head);
  if (endpoint.kind == Kind::kLimit)
    return fmt::format("is {} of {}", against_limit(endpoint),
                       short_amount(endpoint.limit.value_or(0), endpoint.unit));
  if (endpoint.kind == Kind::kGrowth) return fmt::format("is {} per doubling", shown.head);
  const Rounded rounded = rounded_change(endpoint);
  return "is " + in_words(endpoint, rounded, rounded.estimate);
}

std::string what_is_known(const Endpoint& endpoint) {
  const bool is_beyond = position_of_interval(endpoint) == Position::kBeyond;
  if (!endpoint.interval || !has_sound_interval(endpoint) || (!endpoint.doubt && !is_beyond))
    return "";
  const bool takes_high = is_beyond != (endpoint.better == Direction::kLower);
  const auto bound_of = [&](const stats::Interval& interval) {
    return takes_high ? interval.high : interval.low;
  };
  const Rounded rounded = rounded_change(endpoint);
  const double bound = rounded.interval ? bound_of(*rounded.interval) : rounded.estimate;
  const std::string edge = takes_high ? "at most " : "at least ";
  if (endpoint.kind == Kind::kLimit)
    return edge + amount(bound_of(*endpoint.interval), endpoint.unit);
  if (endpoint.kind == Kind::kGrowth) return edge + "×" + rounded.text(bound) + " per doubling";
  const std::string usually = is_open_by_its_mean(endpoint) ? "usually " : "";
  if (!is_beyond && (takes_high ? bound <= 0 : bound >= 0))
    return usually + "no " + direction(endpoint, takes_high ? 1 : -1);
  return usually + (is_beyond ? "at least " : "at most ") + in_words(endpoint, rounded, bound);
}

std::string level(const Endpoint& endpoint, double value) {
  if (endpoint.kind == Kind::kLimit) return "at " + amount(value, endpoint.unit);
  if (value > 1 / kAsGoodAsZero / 2) return "up from zero";
  return fmt::format("{} {}", percent(std::abs(value - 1)), direction(endpoint, value - 1));
}

bool is_open_by_its_mean(const Endpoint& endpoint) {
  return position_of_interval(endpoint) == Position::kWithin &&
         position_of(endpoint) == Position::kEitherSide;
}

std::optional<double> geometric_mean(const ScenarioResult& scenario) {
  if (scenario.harness == Harness::kWorker || scenario.corpus) return std::nullopt;
  stats::Values logs;
  for (const auto& endpoint : scenario.endpoints) {
    if (endpoint.kind == Kind::kRatio && endpoint.estimate && endpoint.quantity == "time")
      logs.push_back(std::log(*endpoint.estimate) *
                     (endpoint.measures == MetricKind::kRate ? -1 : 1));
  }
  return logs.size() > 1 ? std::optional(std::exp(stats::mean(logs))) : std::nullopt;
}

std::string bar(const Endpoint& endpoint) {
  if (!endpoint.limit) return "";
  const double limit = *endpoint.limit;
  if (endpoint.kind == Kind::kLimit) return "limit " + short_amount(limit, endpoint.unit);
  if (endpoint.kind == Kind::kGrowth) return fmt::format("limit ×{:.3g}", limit);
  if (endpoint.kind == Kind::kSlope) return fmt::format("threshold {:+.2f}", limit);
  // What takes 5% longer has a rate that is 4.76% lower.
  return "threshold " + percent(threshold_of(endpoint)) +
         (limit < 1 ? ", or " + percent(1 - limit) + " lower" : "");
}

}  // namespace benchpair::report
