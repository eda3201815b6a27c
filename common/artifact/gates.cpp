#include <fnmatch.h>

#include <algorithm>

#include "common/artifact/artifact.hpp"

namespace benchpair {

bool selects(const Gate& gate, const Metric& metric) {
  return gate.metric == metric.name || gate.metric == metric.quantity ||
         (gate.metric == kTimesAndSizes &&
          (metric.quantity == "time" || metric.quantity == "bytes"));
}

const Gate* gate_for(const Decision& decision, const Metric& metric) {
  if (!decision.benchmarks.empty() &&
      rule_for(decision, benchmark_name(metric)).treatment != Treatment::kGate)
    return nullptr;
  const auto& gates = decision.gates;
  auto found = std::ranges::find(gates, metric.name, &Gate::metric);
  if (found == gates.end()) found = std::ranges::find(gates, metric.quantity, &Gate::metric);
  if (found == gates.end())
    found = std::ranges::find_if(gates, [&](const Gate& gate) { return selects(gate, metric); });
  return found != gates.end() ? &*found : nullptr;
}

double threshold_of(const Decision& decision, const Gate* gate, const Metric& metric) {
  const double usual =
      gate != nullptr ? gate->threshold.value_or(decision.threshold) : decision.threshold;
  if (decision.benchmarks.empty() || (gate != nullptr && gate->exact)) return usual;
  return rule_for(decision, benchmark_name(metric)).threshold.value_or(usual);
}

bool is_all_exact(const Decision& decision) {
  return !decision.gates.empty() && std::ranges::all_of(decision.gates, &Gate::exact);
}

std::string benchmark_name(const Metric& metric) {
  const bool has_quantity =
      metric.quantity != "time" && metric.name.ends_with(' ' + metric.quantity);
  return metric.name.substr(0,
                            metric.name.size() - (has_quantity ? metric.quantity.size() + 1 : 0));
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

}  // namespace benchpair
