#include "common/artifact/migrate.hpp"

#include <algorithm>
#include <cmath>

namespace benchpair {
namespace {

/// A framework named a metric "benchmark quantity", or for its benchmark alone.
std::string benchmark_in_name(const Metric& metric) {
  if (!metric.group.empty()) return metric.group;
  const bool has_quantity =
      metric.quantity != "time" && metric.name.ends_with(' ' + metric.quantity);
  return metric.name.substr(0,
                            metric.name.size() - (has_quantity ? metric.quantity.size() + 1 : 0));
}

/// What was called a benchmark is a part.
void separate_benchmarks_from_parts(const json::Node& node, Scenario& scenario) {
  if (node.has("benchmarks")) scenario.parts = node["benchmarks"].texts();
  for (std::size_t i = 0; i < scenario.pairs.size(); ++i) {
    const json::Node index = node["pairs"].at(i)["benchmark"];
    scenario.pairs[i].part = index.is_null() ? 0 : index.whole();
  }
  const Harness harness = traits_of(scenario.measure).harness;
  for (auto& metric : scenario.metrics) {
    metric.part = std::exchange(metric.benchmark, std::nullopt).value_or(0);
    metric.clock = likely_clock(metric);
    if (!scenario.corpus && (harness == Harness::kFramework || harness == Harness::kWorker))
      metric.benchmark = scenario.benchmarks.index_of(benchmark_in_name(metric));
  }
  if (!node.has("unmatched")) return;
  for (const auto& [reason, names] : node["unmatched"].members()) {
    for (const auto& name : names.texts())
      scenario.benchmarks.named(name).presence =
          from_name<Presence>(reason).value_or(Presence::kSkipped);
  }
}

double first_reading(const Sample& sample, std::size_t metric) {
  return metric < sample.values.size() && !sample.values[metric].empty() ? sample.values[metric][0]
                                                                         : 0;
}

/// Format 2 had lockstep for `exit` alone, and kept the whole length of a side's turns. What both
/// sides lost of them went to neighbours and to switching, and only the rest to waiting.
void spans_from_turns(const json::Node& node, Pair& pair) {
  constexpr std::size_t kWall = 0;
  constexpr std::size_t kCpu = 1;
  if (!pair.samples.base || !pair.samples.head) return;
  const PerSide<Sample*> samples{&*pair.samples.base, &*pair.samples.head};
  PerSide<double> timed_ms;
  PerSide<double> stretch{1, 1};
  for (const Side side : kSides) {
    timed_ms[side] = first_reading(*samples[side], pair.lockstep ? kCpu : kWall);
    if (const json::Node turns = node[name_of(side)]["turnsMs"]; !turns.is_null())
      stretch[side] = turns.number() / std::max(timed_ms[side], 1e-9);
  }
  for (const Side side : kSides) {
    const double waited_ms = timed_ms[side] * std::max(stretch[side] - stretch[other(side)], 0.0);
    samples[side]->spans = {pair.lockstep
                                ? Span{timed_ms[side], timed_ms[side] + waited_ms, waited_ms}
                                : Span{timed_ms[side]}};
  }
}

void migrate_from_format_2(const json::Node& node, Scenario& scenario) {
  // It always ended at the first regression.
  if (auto* rules = std::get_if<SequentialRules>(&scenario.decision.rules)) rules->fail_fast = true;
  for (std::size_t i = 0; i < scenario.pairs.size(); ++i) {
    Pair& pair = scenario.pairs[i];
    if (pair.lockstep || pair.phase == Phase::kPilot) spans_from_turns(node["pairs"].at(i), pair);
  }
}

}  // namespace

void migrate_to_format_4(const json::Node& node, Scenario& scenario) {
  const json::Node edition = node["decision"]["rule"];
  if (edition.is_null() || edition.whole() == 1) migrate_from_format_2(node, scenario);
  separate_benchmarks_from_parts(node, scenario);
  // No such floor was declared. Its readings were converted already, and so need no factors.
  if (auto* rules = std::get_if<SequentialRules>(&scenario.decision.rules))
    rules->processes_before_pass = 0;
  if (scenario.cpus.size() > 1) scenario.settings["cpus"] = std::to_string(scenario.cpus.size());
}

}  // namespace benchpair
