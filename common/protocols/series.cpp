#include "common/protocols/series.hpp"

#include <algorithm>
#include <cmath>
#include "common/stats/betting.hpp"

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

Readings readings_of(const Sample& sample, std::size_t metric) {
  if (metric < sample.first_metric || metric - sample.first_metric >= sample.values.size())
    return {};
  return sample.real(metric - sample.first_metric);
}

std::optional<double> value_of(const Sample& sample, std::size_t metric) {
  const Readings readings = readings_of(sample, metric);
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

Estimate describe(const Scenario& scenario, std::size_t metric, const Column& column) {
  return describe(scenario, metric, column, gate_for(scenario, scenario.metrics[metric]));
}

Estimate describe(const Scenario& scenario, std::size_t metric, const Column& column,
                  const Gate* gate) {
  const Metric& source = scenario.metrics[metric];
  Estimate estimate{.name = source.name,
                    .metric = metric,
                    .part = source.part,
                    .stands_for = metric,
                    .quantity = source.quantity,
                    .unit = source.unit,
                    .measures = source.kind(),
                    .clock = source.clock,
                    .better = source.better,
                    .group = source.group,
                    .size = source.size};
  if (gate != nullptr) {
    const double factor = 1 + threshold_of(scenario, gate, source);
    estimate.gated = true;
    estimate.better = gate->better.value_or(source.better);
    estimate.limit = estimate.better == Direction::kLower ? factor : 1 / factor;
  }
  for (const Side side : kSides) {
    if (!column.values[side].empty()) estimate.sides[side] = stats::summarize(column.values[side]);
  }
  return estimate;
}

Irregularity irregularity_of(const Column& column, std::size_t pairs) {
  const auto& [base, head] = column.values;
  if (base.size() < pairs || head.size() < pairs) return Irregularity::kMissingInSomeRuns;
  const bool base_is_zero = std::ranges::all_of(base, is_zero);
  const bool head_is_zero = std::ranges::all_of(head, is_zero);
  if (base_is_zero && head_is_zero) return Irregularity::kZeroOnBothSides;
  if (base_is_zero && std::ranges::none_of(head, is_zero)) return Irregularity::kRoseFromZero;
  if (head_is_zero && std::ranges::none_of(base, is_zero)) return Irregularity::kFellToZero;
  return Irregularity::kZeroInSomeRuns;
}

Column with_zeros_raised(Column column) {
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < column.values.base.size(); ++i) {
    for (const Side side : kSides) {
      if (!is_zero(column.values[side][i])) least = std::min(least, column.values[side][i]);
    }
    for (const Side side : kSides) {
      if (is_zero(column.values[side][i]))
        column.values[side][i] = std::isinf(least) ? 1 : least / 2;
    }
  }
  column.has_ratios = true;
  return column;
}

void set_estimate(Estimate& estimate, double value, std::optional<stats::Interval> interval) {
  const auto shown = [&](double log) {
    return estimate.kind == Kind::kSlope ? log : bounded_exp(log);
  };
  estimate.estimate = shown(value);
  if (!interval) return;
  estimate.interval = {shown(interval->low), shown(interval->high)};
  estimate.half_width = std::max(value - interval->low, interval->high - value);
}

void estimate_from(Estimate& estimate, const stats::Values& values, double alpha) {
  const double centre = stats::interquartile_mean(values);
  auto interval = stats::centre_sequence(values, alpha);
  if (interval) interval = {std::min(interval->low, centre), std::max(interval->high, centre)};
  set_estimate(estimate, centre, interval);
  estimate.pairs = values.size();
}

bool is_constant(const stats::Values& values) {
  return values.size() > 1 && std::ranges::min(values) == std::ranges::max(values);
}

void widen_to(Estimate& estimate, double value) {
  if (const auto interval = estimate.interval)
    estimate.interval = {std::min(interval->low, value), std::max(interval->high, value)};
}

int affordable_resamples(int declared, std::size_t values, double effort) {
  const double affordable = effort / static_cast<double>(std::max<std::size_t>(values, 1));
  return static_cast<int>(
      std::min<double>(declared, std::max<double>(affordable, kFewestResamples)));
}

}  // namespace benchpair
