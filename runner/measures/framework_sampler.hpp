#pragma once

#include "runner/measures/frameworks.hpp"
#include "runner/measures/metric_table.hpp"

namespace benchpair {

/// A framework's benchmarks. A pair is a sweep in which base and head alternate on each benchmark.
class FrameworkSampler : public Sampler {
 public:
  explicit FrameworkSampler(Launcher launcher) : launcher_(std::move(launcher)) {}

  void start(Scenario& record) override;
  void sample(Scenario& record, Pair& pair) override;
  std::string probe_base() override;

 private:
  [[nodiscard]] Listing list(Side side) const;
  [[nodiscard]] formats::Results run(Side side, const process::Command& command) const;

  Launcher launcher_;
  MetricTable table_;
  TemporaryFolder scratch_;
  PerSide<Listing> listings_;
  /// Those that both sides have.
  Strings benchmarks_;
};

}  // namespace benchpair
