#pragma once

// Which gate decides on a metric.

#include "common/artifact/artifact.hpp"

namespace benchpair {

[[nodiscard]] bool selects(const Gate& gate, const Metric& metric);
/// By its name before its quantity. None if its benchmark is only reported.
[[nodiscard]] const Gate* gate_for(const Scenario& scenario, const Metric& metric);
/// That of its benchmark, unless the gate is exact; or else the gate's, or else the decision's.
[[nodiscard]] double threshold_of(const Scenario& scenario, const Gate* gate, const Metric& metric);
/// The figure that its name has, as "allocated", "allocated:1000" and "sort allocated" do.
[[nodiscard]] std::optional<HeapFigure> heap_figure_of(const Gate& gate);

/// Whether it is ours to count: a program may report a metric of that name itself.
[[nodiscard]] bool is_heap_gate(const Scenario& scenario, const Gate& gate);

/// Whether there are gates, and none needs statistics of the timed pairs.
[[nodiscard]] bool is_all_exact(const Scenario& scenario);
/// It has had a spot check, and the budget had no room for more.
[[nodiscard]] bool is_out_of_time(const Scenario& scenario, std::size_t part);

/// Whether a spot check may stand for a measurement. It cannot for a `max` or a `min`.
[[nodiscard]] bool goes_by_reach(const Scenario& scenario);
/// Whether the part touches anything that differs between the sides; none if that is unknown.
[[nodiscard]] std::optional<bool> is_reached(const Scenario& scenario, std::size_t part);
[[nodiscard]] inline bool is_unreached(const Scenario& scenario, std::size_t part) {
  return is_reached(scenario, part) == false;
}

[[nodiscard]] bool matches(const BenchmarkRule& rule, const std::string& benchmark);
/// A rule that changes nothing, if none matches.
[[nodiscard]] BenchmarkRule rule_for(const Decision& decision, const std::string& benchmark);
/// Whether a benchmark that was not measured would have been gated.
[[nodiscard]] bool would_gate(const Decision& decision, const Benchmark& benchmark);

}  // namespace benchpair
