#include "common/protocols/block_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/protocols/exact.hpp"
#include "common/stats/slope.hpp"

namespace benchpair {
namespace {

std::optional<double> as_log(std::optional<double> fraction) {
  return fraction ? std::optional(std::log1p(*fraction)) : std::nullopt;
}

/// One workload's columns by size.
using Grid = std::map<double, Column>;

BlockColumn scaling_column(Estimate estimate, std::optional<double> precision) {
  estimate.gated = true;
  estimate.precision = precision;
  return {.estimate = std::move(estimate), .in_family = true};
}

BlockColumn slope_column(const std::string& group, const Grid& grid, const Decision& decision) {
  BlockColumn slope = scaling_column({.name = group + " slope",
                                      .kind = Kind::kSlope,
                                      .metric = grid.rbegin()->second.metric,
                                      .group = group,
                                      .limit = decision.scaling.slope_threshold},
                                     decision.scaling.slope_precision);
  stats::Values log_sizes;
  for (const auto& [size, column] : grid) log_sizes.push_back(std::log(size));
  PerSide<stats::Values> slopes;
  for (const Side side : kSides) {
    std::vector<stats::Values> log_times(grid.begin()->second.values[side].size());
    for (const auto& [size, column] : grid) {
      for (std::size_t i = 0; i < log_times.size(); ++i)
        log_times[i].push_back(std::log(column.values[side][i]));
    }
    slopes[side] = stats::slopes(log_sizes, log_times);
    slope.estimate.sides[side] = stats::summarize(slopes[side]);
  }
  for (std::size_t i = 0; i < slopes.base.size(); ++i)
    slope.values.push_back(slopes.head[i] - slopes.base[i]);
  return slope;
}

/// The usual ratio of batches that ran in lockstep with each other: the head's over the base's.
std::optional<double> ratio_in_step(const PerSide<std::optional<Sample>>& samples,
                                    const PerSide<std::size_t>& metrics) {
  if (!samples.base || !samples.head) return std::nullopt;
  const Readings base = readings_of(*samples.base, metrics.base);
  Readings ratios = readings_of(*samples.head, metrics.head);
  if (ratios.empty() || ratios.size() != base.size()) return std::nullopt;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    if (std::min(ratios[i], base[i]) < kAsGoodAsZero) return std::nullopt;
    ratios[i] /= base[i];
  }
  return stats::median(ratios);
}

/// The head's time at one size over that at the size below. Each ran in lockstep with the base at
/// the smaller size, so the machine's speed cancels, and so does the base's.
std::optional<double> growth_in_step(const Pair& pair, std::size_t smaller, std::size_t larger) {
  const auto across = ratio_in_step(pair.across, {smaller, larger});
  const auto level = across ? ratio_in_step(pair.samples, {smaller, smaller}) : std::nullopt;
  return across && level ? std::optional(*across / *level) : std::nullopt;
}

BlockColumn growth_column(const std::string& group, const Grid::value_type& from,
                          const Grid::value_type& to, const Series& blocks,
                          const Decision& decision) {
  BlockColumn growth =
      scaling_column({.name = fmt::format("{} growth {} to {}", group, from.first, to.first),
                      .kind = Kind::kGrowth,
                      .metric = to.second.metric,
                      .group = group,
                      .size = to.first,
                      .limit = decision.scaling.growth_threshold},
                     as_log(decision.scaling.growth_precision));
  const double doublings = std::log2(to.first / from.first);
  for (const Side side : kSides) {
    stats::Values factors;
    for (std::size_t i = 0; i < from.second.values[side].size(); ++i) {
      double factor = to.second.values[side][i] / from.second.values[side][i];
      if (side == Side::kHead)
        factor = growth_in_step(*blocks[i], from.second.metric, to.second.metric).value_or(factor);
      const double per_doubling = std::clamp(std::log(factor) / doublings, -100.0, 100.0);
      factors.push_back(std::exp(per_doubling));
      if (side == Side::kHead) growth.values.push_back(per_doubling);
    }
    growth.estimate.sides[side] = stats::summarize(factors);
  }
  return growth;
}

BlockColumn ratio_column(Estimate described, const Column& column, std::size_t blocks,
                         const Gate* gate) {
  BlockColumn ratio{.estimate = std::move(described), .readings = column.values};
  Estimate& estimate = ratio.estimate;
  estimate.exact = gate != nullptr && gate->exact;
  if (!column.has_ratios) estimate.irregularity = irregularity_of(column, blocks);
  if (column.has_ratios && estimate.exact) {
    set_exactly(estimate, column.values.head.front() / column.values.base.front());
  } else if (column.has_ratios || estimate.irregularity == Irregularity::kZeroInSomeRuns) {
    ratio.values = (column.has_ratios ? column : with_zeros_raised(column)).log_ratios();
    ratio.in_family = estimate.gated;
  }
  return ratio;
}

/// Sizes too close to tell apart would divide by zero.
bool is_usable(const Grid& grid) {
  const auto too_close = [](const auto& smaller, const auto& larger) {
    return larger.first / smaller.first < 1 + 1e-9;
  };
  return grid.size() >= 2 &&
         std::adjacent_find(grid.begin(), grid.end(), too_close) == grid.end() &&
         std::ranges::all_of(grid, [](const auto& entry) { return entry.second.has_ratios; });
}

}  // namespace

std::vector<BlockColumn> block_table(const Scenario& scenario, std::span<const std::size_t> metrics,
                                     const Series& blocks) {
  const Decision& decision = scenario.decision;
  std::vector<BlockColumn> table;
  std::map<std::string, Grid> grids;
  for (const std::size_t metric : metrics) {
    Column column = column_of(blocks, metric);
    const Gate* gate = gate_for(scenario, scenario.metrics[metric]);
    BlockColumn ratio =
        ratio_column(describe(scenario, metric, column, gate), column, blocks.size(), gate);
    Estimate& estimate = ratio.estimate;
    estimate.precision = as_log(decision.precision);
    const bool is_whole = column.values.head.size() == blocks.size();
    auto limits = gate != nullptr && is_whole ? limit_columns(estimate, column, *gate)
                                              : std::vector<BlockColumn>();
    if (estimate.gated && estimate.size && !estimate.exact)
      grids[estimate.group][*estimate.size] = std::move(column);
    table.push_back(std::move(ratio));
    std::ranges::move(limits, std::back_inserter(table));
  }
  // Runtime is gated at the largest size alone; the others stay in the family.
  for (auto& column : table) {
    Estimate& estimate = column.estimate;
    if (column.in_family && estimate.size &&
        *estimate.size != grids[estimate.group].rbegin()->first) {
      estimate.gated = false;
      estimate.limit.reset();
    }
  }
  for (const auto& [group, grid] : grids) {
    if (!is_usable(grid)) continue;
    table.push_back(slope_column(group, grid, decision));
    for (auto to = std::next(grid.begin()); to != grid.end(); ++to) {
      table.push_back(growth_column(group, *std::prev(to), *to, blocks, decision));
    }
  }
  for (auto& column : table) column.estimate.part = scenario.metrics[column.estimate.metric].part;
  return table;
}

}  // namespace benchpair
