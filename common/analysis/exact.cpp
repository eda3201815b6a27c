#include "common/analysis/exact.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/analysis/benchmark.hpp"
#include "common/support/inert.hpp"

namespace benchpair {
namespace {

std::string variation_in(const Metric& metric, const Column& column) {
  for (const Side side : kSides) {
    if (column.values[side].empty()) continue;
    const auto [least, most] = std::ranges::minmax(column.values[side]);
    // A framework's mean of equal numbers may differ in its last bit.
    if (most - least <= 1e-12 * most) continue;
    return fmt::format(
        "the gate on {} is exact, but the {} gave {} in one run and {} in another; make it "
        "repeatable, or remove `exact`",
        quote(metric.name), name_of(side), least, most);
  }
  return "";
}

}  // namespace

void settle_exactly(Endpoint& endpoint, const Column& column) {
  const double ratio = column.values.head.front() / column.values.base.front();
  endpoint.estimate = ratio;
  endpoint.interval = {ratio, ratio};
  endpoint.verdict = verdict_of_bounds(endpoint);
}

std::vector<BlockColumn> limit_columns(const Endpoint& ratio, const Column& column,
                                       const Gate& gate) {
  std::vector<BlockColumn> columns;
  for (const Direction better : {Direction::kLower, Direction::kHigher}) {
    const std::optional<double>& limit = better == Direction::kLower ? gate.max : gate.min;
    if (!limit || column.values.head.empty()) continue;
    BlockColumn& own = columns.emplace_back(BlockColumn{
        .endpoint = {.name = ratio.name + (better == Direction::kLower ? " max" : " min"),
                     .kind = Kind::kLimit,
                     .metric = ratio.metric,
                     .unit = ratio.unit,
                     .better = better,
                     .gated = true,
                     .verdict = Verdict::kInconclusive,
                     .limit = limit,
                     .sides = ratio.sides},
        .precision = std::numeric_limits<double>::infinity()});
    // A count that is always zero has no logarithm, and needs no statistics either.
    own.endpoint.exact = gate.exact || std::ranges::max(column.values.head) < kAsGoodAsZero;
    if (own.endpoint.exact) {
      const double value = column.values.head.front();
      own.endpoint.estimate = value;
      own.endpoint.interval = {value, value};
      own.endpoint.verdict = verdict_of_bounds(own.endpoint);
      continue;
    }
    own.in_family = true;
    for (const double value : column.values.head)
      own.values.push_back(std::log(std::max(value, kAsGoodAsZero)));
  }
  return columns;
}

std::string misfit_gate(const Scenario& scenario) {
  for (const auto& benchmark : benchmarks_of(scenario)) {
    Series measured = benchmark.pairs;
    std::erase_if(measured, [](const Pair* pair) {
      return pair->phase != Phase::kMeasure || pair->rejected == Rejection::kClash;
    });
    for (const std::size_t index : benchmark.metrics) {
      const Metric& metric = scenario.metrics[index];
      const Gate* gate = gate_for(scenario.decision, metric);
      if (gate == nullptr) continue;
      if (!gate->unit.empty() && gate->unit != metric.unit)
        return fmt::format("the limit on {} is {}, which that metric is not; write a bare number",
                           quote(metric.name), gate->unit == "B" ? "a size" : "a time");
      if (std::string problem = gate->exact ? variation_in(metric, column_of(measured, index)) : "";
          !problem.empty())
        return problem;
    }
  }
  return "";
}

}  // namespace benchpair
