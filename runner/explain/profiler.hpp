#pragma once

#include "runner/explain/stack_table.hpp"
#include "runner/measures/process_sampler.hpp"

namespace benchpair::profiling {

/// Builds the profile of one metric, a run of each side at a time.
class Profiler {
 public:
  Profiler(ProcessSampler& sampler, const Scenario& record, std::size_t metric);

  /// False if the sampler cannot run that metric's work. Throws RunError and InputError.
  bool add_runs(Side first);

  [[nodiscard]] const Profile& profile() const { return profile_; }
  [[nodiscard]] Strings hints() const;

 private:
  [[nodiscard]] std::optional<StackCounts> run(Side side);
  [[nodiscard]] Stack stack_at(const Moment& moment) const;

  ProcessSampler& sampler_;
  const Metric& metric_;
  std::vector<std::unique_ptr<Runtime>> runtimes_;
  Profile profile_;
  StackTable stacks_{profile_};
};

}  // namespace benchpair::profiling
