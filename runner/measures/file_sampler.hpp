#pragma once

#include "runner/measures/metric_table.hpp"
#include "runner/measures/process_sampler.hpp"

namespace benchpair {

/// The sizes of built files, plain and gzipped: of each that both sides have, and of all that a
/// pattern matches, since a bundler may put a hash in each name.
class FileSampler : public ProcessSampler {
 public:
  explicit FileSampler(Launcher launcher) : launcher_(std::move(launcher)) {}

  void start(Scenario& record) override;
  void sample(Scenario& record, Batch batch) override;
  std::string probe(Side side) override;
  Launcher& launcher() override { return launcher_; }

 private:
  /// The side's files, by pattern.
  [[nodiscard]] std::map<std::string, Strings> find(Side side) const;
  void add_row(Scenario& record, const std::string& name, const PerSide<Strings>& files);

  Launcher launcher_;
  MetricTable table_;
  PerSide<Sample> samples_;
  /// Plain and gzipped, by path.
  std::map<fs::path, std::array<double, 2>> sizes_;
};

}  // namespace benchpair
