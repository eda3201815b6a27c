#include "common/analysis/series.hpp"

#include <algorithm>
#include <cmath>

#include "common/analysis/doubt.hpp"

namespace benchpair {
namespace {

bool is_zero(double value) {
  return value < kAsGoodAsZero;
}

double bounded_exp(double exponent) {
  return std::exp(std::clamp(exponent, -300.0, 300.0));
}

}  // namespace

std::optional<std::size_t> find_metric(const Scenario& scenario, std::string_view name) {
  for (std::size_t i = 0; i < scenario.metrics.size(); ++i) {
    if (scenario.metrics[i].name == name) return i;
  }
  return std::nullopt;
}

std::optional<double> value_of(const Sample& sample, std::size_t metric) {
  if (metric < sample.first_metric || metric - sample.first_metric >= sample.values.size())
    return std::nullopt;
  const Readings& readings = sample.values[metric - sample.first_metric];
  if (readings.empty()) return std::nullopt;
  return readings.size() == 1 ? readings.front() : stats::median(readings);
}

stats::Values Column::log_ratios() const {
  stats::Values ratios(values.base.size());
  for (std::size_t i = 0; i < ratios.size(); ++i)
    ratios[i] = std::log(values.head[i] / values.base[i]);
  return ratios;
}

Column column_of(std::span<const Pair* const> series, std::size_t metric) {
  Column column{.has_ratios = !series.empty(), .metric = metric};
  for (const Pair* pair : series) {
    for (const Side side : kSides) {
      const auto& sample = pair->samples[side];
      const auto value = sample ? value_of(*sample, metric) : std::nullopt;
      if (value) column.values[side].push_back(*value);
      if (!value || is_zero(*value)) column.has_ratios = false;
    }
  }
  return column;
}

Endpoint describe(const Scenario& scenario, std::size_t metric, const Column& column) {
  return describe(scenario, metric, column, gate_for(scenario.decision, scenario.metrics[metric]));
}

Endpoint describe(const Scenario& scenario, std::size_t metric, const Column& column,
                  const Gate* gate) {
  const Metric& source = scenario.metrics[metric];
  Endpoint endpoint{.name = source.name,
                    .metric = metric,
                    .stands_for = metric,
                    .quantity = source.quantity,
                    .unit = source.unit,
                    .better = source.better,
                    .group = source.group,
                    .size = source.size};
  if (gate != nullptr) {
    const double factor = 1 + threshold_of(scenario.decision, gate, source);
    endpoint.gated = true;
    endpoint.verdict = Verdict::kInconclusive;
    endpoint.better = gate->better.value_or(source.better);
    endpoint.limit = endpoint.better == Direction::kLower ? factor : 1 / factor;
  }
  for (const Side side : kSides) {
    if (!column.values[side].empty()) endpoint.sides[side] = stats::summarize(column.values[side]);
  }
  return endpoint;
}

void settle_without_ratio(Endpoint& endpoint, const Column& column, std::size_t pairs,
                          ScenarioResult& result) {
  const auto& [base, head] = column.values;
  if (base.size() < pairs || head.size() < pairs) {
    endpoint.reason = "not every run reported it; print it every time";
    if (!endpoint.gated) return;
    raise_doubt(endpoint, Doubt::kTooFew, {.cause = endpoint.reason});
    result.sampled_as_declared = false;
    return;
  }
  const bool base_is_zero = std::ranges::all_of(base, is_zero);
  const bool head_is_zero = std::ranges::all_of(head, is_zero);
  Verdict verdict = Verdict::kInconclusive;
  if (endpoint.unit == "ms") {
    endpoint.reason =
        "a time of zero has no ratio: the work is too short for its clock, so give it more to do";
    if (endpoint.gated) result.sampled_as_declared = false;
  } else if (base_is_zero && head_is_zero) {
    endpoint.reason = "zero on both sides";
    verdict = Verdict::kPass;
  } else if ((base_is_zero && std::ranges::none_of(head, is_zero)) ||
             (head_is_zero && std::ranges::none_of(base, is_zero))) {
    endpoint.reason = base_is_zero ? "rose from zero, so it has no ratio" : "fell to zero";
    verdict = base_is_zero == (endpoint.better == Direction::kLower) ? Verdict::kRegression
                                                                     : Verdict::kPass;
  } else {
    endpoint.reason = "it is zero in some runs, so it has no ratio; measure something larger";
  }
  if (!endpoint.gated) return;
  endpoint.verdict = verdict;
  if (verdict == Verdict::kInconclusive)
    raise_doubt(endpoint, endpoint.unit == "ms" ? Doubt::kTooFew : Doubt::kNoise,
                {.cause = endpoint.reason});
}

void set_estimate(Endpoint& endpoint, double estimate, std::optional<stats::Interval> interval) {
  const auto shown = [&](double value) {
    return endpoint.kind == Kind::kSlope ? value : bounded_exp(value);
  };
  endpoint.estimate = shown(estimate);
  if (!interval) return;
  endpoint.interval = {shown(interval->low), shown(interval->high)};
  endpoint.half_width = std::max(estimate - interval->low, interval->high - estimate);
}

double log_limit(const Endpoint& endpoint) {
  const double limit = endpoint.limit.value_or(1);
  return endpoint.kind == Kind::kSlope ? limit : std::log(std::max(limit, kAsGoodAsZero));
}

Verdict verdict_of_bounds(const Endpoint& endpoint) {
  if (!endpoint.interval || !endpoint.limit) return Verdict::kInconclusive;
  // A change of exactly the threshold is within it, whichever way it was rounded.
  constexpr double kRounding = 1e-12;
  const double sign = endpoint.better == Direction::kLower ? 1 : -1;
  const bool low_is_beyond = sign * (endpoint.interval->low - *endpoint.limit) > kRounding;
  const bool high_is_beyond = sign * (endpoint.interval->high - *endpoint.limit) > kRounding;
  if (low_is_beyond != high_is_beyond) return Verdict::kInconclusive;
  return low_is_beyond ? Verdict::kRegression : Verdict::kPass;
}

Verdict overall(std::span<const Endpoint> endpoints) {
  Verdict verdict = Verdict::kReportOnly;
  for (const auto& endpoint : endpoints) verdict = std::max(verdict, endpoint.verdict);
  return verdict;
}

std::string percent(double fraction) {
  const double value = 100 * fraction;
  return std::abs(value) >= 100 ? fmt::format("{:.0f}%", value)
                                : fmt::format("{:.3g}%", std::round(value * 100) / 100);
}

}  // namespace benchpair
