#include "common/protocols/exact.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace benchpair {

void set_exactly(Estimate& estimate, double value) {
  estimate.estimate = value;
  estimate.interval = {value, value};
}

std::vector<BlockColumn> limit_columns(const Estimate& ratio, const Column& column,
                                       const Gate& gate) {
  std::vector<BlockColumn> columns;
  for (const Direction better : {Direction::kLower, Direction::kHigher}) {
    const std::optional<double>& limit = better == Direction::kLower ? gate.max : gate.min;
    if (!limit || column.values.head.empty()) continue;
    BlockColumn& own = columns.emplace_back(BlockColumn{
        .estimate = {.name = ratio.name + (better == Direction::kLower ? " max" : " min"),
                     .kind = Kind::kLimit,
                     .metric = ratio.metric,
                     .unit = ratio.unit,
                     .measures = ratio.measures,
                     .better = better,
                     .gated = true,

                     .limit = limit,
                     .sides = ratio.sides},
        .readings = {stats::Values(column.values.head.size(), 1), column.values.head}});
    // A count that is always zero has no logarithm, and needs no statistics either.
    own.estimate.exact = gate.exact || std::ranges::max(column.values.head) < kAsGoodAsZero;
    if (own.estimate.exact) {
      set_exactly(own.estimate, column.values.head.front());
      continue;
    }
    own.in_family = true;
    for (const double value : column.values.head)
      own.values.push_back(std::log(std::max(value, kAsGoodAsZero)));
  }
  return columns;
}

}  // namespace benchpair
