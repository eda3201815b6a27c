#pragma once

#include "runner/measures/launcher.hpp"

namespace benchpair {

/// A number as the program gave it, and what makes it a real one after lockstep.
struct Reading {
  double value = 0;
  double factor = 1;

  [[nodiscard]] double real() const { return value * factor; }
};

/// With the factor that gives the mean of the real ones.
[[nodiscard]] Reading mean_of(std::span<const Reading> readings);

/// Finds a scenario's metrics by name, and adds those that it has not seen.
class MetricTable {
 public:
  /// Throws RunError past the limit on metrics.
  std::size_t add(Scenario& record, Metric metric);
  void put(Scenario& record, Sample& sample, Metric metric, const std::vector<Reading>& readings);

 private:
  std::map<std::string, std::size_t> indexes_;
};

/// One of a sampler's benchmarks, and the pair that takes its readings.
struct Slot {
  std::size_t benchmark;
  Pair* pair;
  /// Its place among the benchmarks of that pair.
  std::size_t place = 0;
};

/// Each pair's own benchmark; or all of them, where the record does not keep them apart.
[[nodiscard]] std::vector<Slot> slots_of(const Scenario& record, Batch batch,
                                         std::size_t benchmarks);

// Each makes what is not there yet.
Sample& sample_in(Pair& pair, Side side);
Span& span_at(Sample& sample, std::size_t place);

/// The metric at one point of a size grid, as "name:size". Without a size, the metric itself.
[[nodiscard]] Metric at_size(Metric metric, Size size);

}  // namespace benchpair
