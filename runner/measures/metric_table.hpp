#pragma once

#include "runner/measures/launcher.hpp"

namespace benchpair {

/// Finds a scenario's metrics by name, and adds those that it has not seen.
class MetricTable {
 public:
  /// Throws RunError past the limit on metrics.
  std::size_t add(Scenario& record, Metric metric);
  void put(Scenario& record, Sample& sample, Metric metric, Readings readings);

 private:
  std::map<std::string, std::size_t> indexes_;
};

/// The metric at one point of a size grid, as "name:size". Without a size, the metric itself.
[[nodiscard]] Metric at_size(Metric metric, Size size);

}  // namespace benchpair
