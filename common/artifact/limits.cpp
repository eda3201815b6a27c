#include "common/artifact/limits.hpp"

#include <set>

#include "common/support/error.hpp"
#include "common/support/inert.hpp"

namespace benchpair {
namespace {

int slice_of(const Scenario& scenario) {
  return scenario.slice.index;
}

int slice_of(const Metric& /*metric*/) {
  return 1;
}

template <typename Named>
void require_distinct(const std::vector<Named>& items, std::string_view source,
                      std::string_view kind) {
  std::set<std::pair<std::string_view, int>> seen;
  for (const auto& item : items) {
    if (!seen.emplace(item.name, slice_of(item)).second) {
      throw InputError("{}: the {} {} appears twice", source, kind, quote(item.name));
    }
  }
}

void require_at_most(std::size_t count, std::size_t limit, std::string_view what,
                     std::string_view source) {
  if (count > limit) throw InputError("{}: {} {}; the limit is {}", source, count, what, limit);
}

}  // namespace

std::size_t count_cells(const Artifact& artifact) {
  std::size_t cells = 0;
  for (const auto& scenario : artifact.scenarios) {
    std::map<std::size_t, std::size_t> metrics;
    for (const auto& metric : scenario.metrics) ++metrics[metric.part];
    for (const auto& pair : scenario.pairs) cells += metrics[pair.part];
    for (const auto& series : scenario.heap)
      cells += kHeapFigures.size() * series.counts.head.size();
  }
  return cells;
}

void check_counts(std::size_t metrics, std::size_t cells, std::string_view source) {
  require_at_most(metrics, kMostMetrics, "metrics", source);
  require_at_most(cells, kMostCells, "pairs times metrics", source);
}

void check_limits(const Artifact& artifact, std::string_view source) {
  require_at_most(artifact.scenarios.size(), kMostScenarios, "scenarios", source);
  require_distinct(artifact.scenarios, source, "scenario");
  std::size_t metrics = 0;
  for (const auto& scenario : artifact.scenarios) {
    metrics += std::max(scenario.metrics.size(), scenario.parts.size());
    require_distinct(scenario.metrics, source, "metric");
  }
  check_counts(metrics, count_cells(artifact), source);
}

double read_reading(const json::Node& node) {
  const double value = node.number();
  if (value < 0 || value > kLargestReading) {
    node.fail(fmt::format("expected a sample from 0 to {}, found {}", kLargestReading, value));
  }
  return value;
}

Readings read_readings(const json::Node& array) {
  Readings readings;
  for (const auto& item : array.items()) readings.push_back(read_reading(item));
  return readings;
}

}  // namespace benchpair
