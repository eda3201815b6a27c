#include "common/analysis/block_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/analysis/exact.hpp"
#include "common/stats/slope.hpp"

namespace benchpair {
namespace {

constexpr double kAnyWidth = std::numeric_limits<double>::infinity();

/// One workload's columns by size.
using Grid = std::map<double, Column>;

BlockColumn scaling_column(Endpoint endpoint, double precision) {
  endpoint.gated = true;
  endpoint.verdict = Verdict::kInconclusive;
  return {.endpoint = std::move(endpoint), .in_family = true, .precision = precision};
}

BlockColumn slope_column(const std::string& group, const Grid& grid, const Decision& decision) {
  BlockColumn slope = scaling_column({.name = group + " slope",
                                      .kind = Kind::kSlope,
                                      .metric = grid.rbegin()->second.metric,
                                      .group = group,
                                      .limit = decision.scaling.slope_threshold},
                                     decision.scaling.slope_precision.value_or(kAnyWidth));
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
    slope.endpoint.sides[side] = stats::summarize(slopes[side]);
  }
  for (std::size_t i = 0; i < slopes.base.size(); ++i)
    slope.values.push_back(slopes.head[i] - slopes.base[i]);
  return slope;
}

BlockColumn growth_column(const std::string& group, const Grid::value_type& from,
                          const Grid::value_type& to, const Decision& decision) {
  BlockColumn growth =
      scaling_column({.name = fmt::format("{} growth {} to {}", group, from.first, to.first),
                      .kind = Kind::kGrowth,
                      .metric = to.second.metric,
                      .group = group,
                      .size = to.first,
                      .limit = decision.scaling.growth_threshold},
                     std::log1p(decision.scaling.growth_precision.value_or(kAnyWidth)));
  const double doublings = std::log2(to.first / from.first);
  for (const Side side : kSides) {
    stats::Values factors;
    for (std::size_t i = 0; i < from.second.values[side].size(); ++i) {
      const double per_doubling =
          std::clamp(std::log(to.second.values[side][i] / from.second.values[side][i]) / doublings,
                     -100.0, 100.0);
      factors.push_back(std::exp(per_doubling));
      if (side == Side::kHead) growth.values.push_back(per_doubling);
    }
    growth.endpoint.sides[side] = stats::summarize(factors);
  }
  return growth;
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
                                     const Series& blocks, ScenarioResult& result) {
  const Decision& decision = scenario.decision;
  std::vector<BlockColumn> table;
  std::map<std::string, Grid> grids;
  for (const std::size_t metric : metrics) {
    Column column = column_of(blocks, metric);
    BlockColumn ratio{.endpoint = describe(scenario, metric, column),
                      .precision = std::log1p(decision.precision.value_or(kAnyWidth))};
    Endpoint& endpoint = ratio.endpoint;
    const Gate* gate = gate_for(decision, scenario.metrics[metric]);
    endpoint.exact = gate != nullptr && gate->exact;
    if (column.has_ratios && endpoint.exact) {
      settle_exactly(endpoint, column);
    } else if (column.has_ratios) {
      ratio.values = column.log_ratios();
      ratio.in_family = endpoint.gated;
    } else {
      settle_without_ratio(endpoint, column, blocks.size(), result);
    }
    const bool is_whole = column.values.head.size() == blocks.size();
    auto limits = gate != nullptr && is_whole ? limit_columns(endpoint, column, *gate)
                                              : std::vector<BlockColumn>();
    if (endpoint.gated && endpoint.size && !endpoint.exact)
      grids[endpoint.group][*endpoint.size] = std::move(column);
    table.push_back(std::move(ratio));
    std::ranges::move(limits, std::back_inserter(table));
  }
  // Runtime is gated at the largest size alone; the others stay in the family.
  for (auto& column : table) {
    Endpoint& endpoint = column.endpoint;
    if (column.in_family && endpoint.size &&
        *endpoint.size != grids[endpoint.group].rbegin()->first) {
      endpoint.gated = false;
      endpoint.verdict = Verdict::kReportOnly;
      endpoint.limit.reset();
    }
  }
  for (const auto& [group, grid] : grids) {
    if (!is_usable(grid)) continue;
    table.push_back(slope_column(group, grid, decision));
    for (auto to = std::next(grid.begin()); to != grid.end(); ++to) {
      table.push_back(growth_column(group, *std::prev(to), *to, decision));
    }
  }
  return table;
}

}  // namespace benchpair
