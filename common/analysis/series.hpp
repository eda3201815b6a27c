#pragma once

// What the protocols share: from pairs to columns of numbers, and from bounds to verdicts.

#include <span>

#include "common/analysis/result.hpp"

namespace benchpair {

/// Smaller values count as zero, so that every ratio is finite.
inline constexpr double kAsGoodAsZero = 1e-30;

using Series = std::vector<const Pair*>;

[[nodiscard]] std::optional<std::size_t> find_metric(const Scenario& scenario,
                                                     std::string_view name);
/// The median of the sample's readings, if it has any.
[[nodiscard]] std::optional<double> value_of(const Sample& sample, std::size_t metric);

/// One metric over a series.
struct Column {
  PerSide<stats::Values> values;
  /// Every pair has a positive value on both sides.
  bool has_ratios = false;
  std::size_t metric = 0;

  [[nodiscard]] stats::Values log_ratios() const;
};
[[nodiscard]] Column column_of(std::span<const Pair* const> series, std::size_t metric);

/// An endpoint with its name, gate and each side's summary, and no estimate yet.
[[nodiscard]] Endpoint describe(const Scenario& scenario, std::size_t metric, const Column& column);
/// As `describe`, under another metric's gate.
[[nodiscard]] Endpoint describe(const Scenario& scenario, std::size_t metric, const Column& column,
                                const Gate* gate);

/// Explains, and where it can decides, an endpoint with zeros or gaps among its `pairs`.
void settle_without_ratio(Endpoint& endpoint, const Column& column, std::size_t pairs,
                          ScenarioResult& result);

/// Sets the estimate and interval from the scale on which they were computed: logs, but for a
/// slope.
void set_estimate(Endpoint& endpoint, double estimate, std::optional<stats::Interval> interval);
[[nodiscard]] double log_limit(const Endpoint& endpoint);

/// Regression when the whole interval is on the bad side of the limit, pass when none of it is.
[[nodiscard]] Verdict verdict_of_bounds(const Endpoint& endpoint);
/// The verdict of highest precedence among the endpoints.
[[nodiscard]] Verdict overall(std::span<const Endpoint> endpoints);

/// A fraction as "2.5%", with at most three significant digits.
[[nodiscard]] std::string percent(double fraction);

}  // namespace benchpair
