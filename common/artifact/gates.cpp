#include "common/artifact/gates.hpp"

#include <fnmatch.h>
#include <algorithm>

namespace benchpair {
namespace {

BenchmarkRule rule_of(const Scenario& scenario, const Metric& metric) {
  return metric.benchmark
             ? rule_for(scenario.decision, scenario.benchmarks.at(*metric.benchmark).name)
             : BenchmarkRule{};
}

}  // namespace

bool selects(const Gate& gate, const Metric& metric) {
  return gate.metric == metric.name || gate.metric == metric.quantity ||
         (gate.metric == "time" && metric.is_time()) ||
         (gate.metric == kTimesAndSizes && (metric.is_time() || metric.quantity == "bytes"));
}

const Gate* gate_for(const Scenario& scenario, const Metric& metric) {
  if (rule_of(scenario, metric).treatment != Treatment::kGate) return nullptr;
  const auto& gates = scenario.decision.gates;
  auto found = std::ranges::find(gates, metric.name, &Gate::metric);
  if (found == gates.end()) found = std::ranges::find(gates, metric.quantity, &Gate::metric);
  if (found == gates.end())
    found = std::ranges::find_if(gates, [&](const Gate& gate) { return selects(gate, metric); });
  return found != gates.end() ? &*found : nullptr;
}

double threshold_of(const Scenario& scenario, const Gate* gate, const Metric& metric) {
  const double usual = scenario.decision.threshold;
  const double of_gate = gate != nullptr ? gate->threshold.value_or(usual) : usual;
  if (gate != nullptr && gate->exact) return of_gate;
  return rule_of(scenario, metric).threshold.value_or(of_gate);
}

std::optional<HeapFigure> heap_figure_of(const Gate& gate) {
  const std::string last = gate.metric.substr(gate.metric.rfind(' ') + 1);
  return from_name<HeapFigure>(last.substr(0, last.find(':')));
}

bool is_heap_gate(const Scenario& scenario, const Gate& gate) {
  return heap_figure_of(gate) && std::ranges::none_of(scenario.metrics, [&](const Metric& metric) {
           return selects(gate, metric);
         });
}

bool is_out_of_time(const Scenario& scenario, std::size_t part) {
  return part < scenario.parts.size() && scenario.benchmarks.has(scenario.parts[part]) &&
         scenario.benchmarks.at(scenario.parts[part]).presence == Presence::kOutOfTime;
}

bool is_all_exact(const Scenario& scenario) {
  const std::vector<Gate>& gates = scenario.decision.gates;
  return !gates.empty() && std::ranges::all_of(gates, [&](const Gate& gate) {
    return gate.exact || is_heap_gate(scenario, gate);
  });
}

bool goes_by_reach(const Scenario& scenario) {
  return scenario.decision.trusts_reach && stops_by_part(scenario) &&
         std::ranges::none_of(scenario.decision.gates,
                              [](const Gate& gate) { return gate.max || gate.min; });
}

std::optional<bool> is_reached(const Scenario& scenario, std::size_t part) {
  if (part >= scenario.reach.touched.size() || !goes_by_reach(scenario)) return std::nullopt;
  const auto& touched = scenario.reach.touched[part];
  return touched ? std::optional(!touched->empty()) : std::nullopt;
}

bool matches(const BenchmarkRule& rule, const std::string& benchmark) {
  // Brackets are common in names, as in "test_sort[1000]".
  const std::string pattern = replace_all(replace_all(rule.pattern, "\\", "\\\\"), "[", "\\[");
  return fnmatch(pattern.c_str(), benchmark.c_str(), 0) == 0;
}

BenchmarkRule rule_for(const Decision& decision, const std::string& benchmark) {
  const auto found = std::ranges::find_if(
      decision.benchmarks, [&](const BenchmarkRule& rule) { return matches(rule, benchmark); });
  return found != decision.benchmarks.end() ? *found : BenchmarkRule{};
}

bool would_gate(const Decision& decision, const Benchmark& benchmark) {
  if (rule_for(decision, benchmark.name).treatment != Treatment::kGate) return false;
  return std::ranges::any_of(decision.gates, [&](const Gate& gate) {
    const auto figure = heap_figure_of(gate);
    if (figure &&
        (gate.metric == name_of(*figure) || gate.metric.starts_with(benchmark.name + ' ')))
      return true;
    return benchmark.quantities.empty() ||
           std::ranges::any_of(benchmark.quantities, [&](const std::string& quantity) {
             return selects(gate, {benchmark.name, quantity}) ||
                    gate.metric == benchmark.name + ' ' + quantity;
           });
  });
}

}  // namespace benchpair
