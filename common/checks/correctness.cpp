#include "common/checks/correctness.hpp"

#include <algorithm>
#include <set>

#include "common/protocols/part.hpp"

namespace benchpair {
namespace {

bool is_clean_lockstep(const Pair& pair) {
  return pair.lockstep && pair.whole() && pair.rejected != Rejection::kClash;
}

std::optional<Finding> check_exactness(const Metric& metric, const Column& column) {
  for (const Side side : kSides) {
    if (column.values[side].empty()) continue;
    const auto [least, most] = std::ranges::minmax(column.values[side]);
    // A framework's mean of equal numbers may differ in its last bit.
    if (most - least > kRoundingError * most)
      return Finding{.cause = Cause::kNotExact,
                     .subject = metric.name,
                     .found = least,
                     .expected = most,
                     .side = side};
  }
  return std::nullopt;
}

std::optional<Finding> check_gates_fit(const Part& part) {
  Series measured = part.pairs;
  std::erase_if(measured, [](const Pair* pair) {
    return pair->phase != Phase::kMeasure || pair->rejected == Rejection::kClash;
  });
  for (const std::size_t index : part.metrics) {
    const Metric& metric = part.scenario->metrics[index];
    const Gate* gate = gate_for(*part.scenario, metric);
    if (gate == nullptr) continue;
    if (!gate->unit.empty() && gate->unit != metric.unit)
      return Finding{Cause::kLimitInOtherUnit, metric.name, gate->unit};
    if (auto varies =
            gate->exact ? check_exactness(metric, column_of(measured, index)) : std::nullopt)
      return varies;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Finding> check_results(const Scenario& scenario, const Pair& pair) {
  for (const Side side : kSides) {
    const auto& sample = pair.samples[side];
    if (scenario.corpus && sample && sample->checksum != scenario.corpus->checksums[side])
      return Finding{.cause = Cause::kOutputChanged, .side = side};
  }
  const auto& [base, head] = pair.samples;
  if (scenario.corpus || !base || !head || base->checksum == head->checksum) return std::nullopt;
  return Finding{Cause::kResultsDiffer, base->checksum, head->checksum};
}

bool has_survived_lockstep(const Scenario& scenario, std::size_t part) {
  // The pair that has just failed has no time yet.
  return std::ranges::any_of(scenario.pairs, [&](const Pair& pair) {
    return pair.part == part && pair.seconds > 0 && is_clean_lockstep(pair);
  });
}

std::optional<Finding> check_correctness(const Scenario& scenario) {
  if (!scenario.failure.empty()) return Finding{Cause::kFailed, scenario.failure};
  std::set<std::size_t> survivors;
  for (const auto& pair : scenario.pairs) {
    if (is_clean_lockstep(pair)) survivors.insert(pair.part);
    if (pair.rejected == Rejection::kClash) {
      if (survivors.contains(pair.part)) return Finding{Cause::kFailedAfterCleanLockstep};
    } else if (pair.layout == 0 || scenario.decision.layouts > 1) {
      if (auto differ = check_results(scenario, pair)) return differ;
    }
  }
  if (scenario.added) return std::nullopt;
  for (const auto& part :
       parts_of(scenario, scenario.decision.layouts > 1 && !scenario.layouts.shifts.empty())) {
    if (auto misfit = check_gates_fit(part)) return misfit;
  }
  return std::nullopt;
}

}  // namespace benchpair
