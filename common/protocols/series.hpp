#pragma once

// What the protocols share: from pairs to columns of numbers, and from those to estimates.

#include <span>

#include "common/artifact/gates.hpp"
#include "common/evidence/evidence.hpp"

namespace benchpair {

using Series = std::vector<const Pair*>;

[[nodiscard]] std::optional<std::size_t> find_metric(const Scenario& scenario,
                                                     std::string_view name);
[[nodiscard]] Readings readings_of(const Sample& sample, std::size_t metric);
/// The median of the sample's real readings, if it has any.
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

/// One with its name, gate and each side's summary, and no value yet.
[[nodiscard]] Estimate describe(const Scenario& scenario, std::size_t metric, const Column& column);
/// As `describe`, under another metric's gate.
[[nodiscard]] Estimate describe(const Scenario& scenario, std::size_t metric, const Column& column,
                                const Gate* gate);

/// Of a column without ratios, which should have so many `pairs`.
[[nodiscard]] Irregularity irregularity_of(const Column& column, std::size_t pairs);
/// Gives ratios to one that is zero in some runs. A zero counts as half the least value up to its
/// pair, so each ratio has the right sign, and later pairs do not change it.
[[nodiscard]] Column with_zeros_raised(Column column);

/// Sets the value and the interval from the scale on which they were computed.
void set_estimate(Estimate& estimate, double value, std::optional<stats::Interval> interval);
/// Likewise from log ratios, with an interval that holds whenever it is looked at.
void estimate_from(Estimate& estimate, const stats::Values& values, double alpha);

/// Of two values or more.
[[nodiscard]] bool is_constant(const stats::Values& values);

/// Widens the interval, if need be, so that it holds the value.
void widen_to(Estimate& estimate, double value);

/// All `declared` resamples while `effort` allows, and fewer for a huge artifact. It depends on the
/// artifact alone, so every machine draws the same ones.
[[nodiscard]] int affordable_resamples(int declared, std::size_t values, double effort);

}  // namespace benchpair
