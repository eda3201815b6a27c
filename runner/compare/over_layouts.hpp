#pragma once

#include <list>

#include "runner/compare/observed_sampler.hpp"
#include "runner/layouts/shifted_builds.hpp"
#include "runner/sampling/protocols.hpp"

namespace benchpair {

/// Samples a run's scenarios over code layouts. Whatever keeps it from that is a note.
class OverLayouts {
 public:
  OverLayouts(Workspace& workspace, Ledger& ledger, std::uint64_t seed)
      : workspace_(workspace), ledger_(ledger), builds_(workspace, seed) {}

  /// For a scenario that declares a count of layouts: the task that takes the place of `plain`.
  /// `sampler` is set once `plain` has made its own.
  [[nodiscard]] Task from_the_start(const Task& plain,
                                    const std::shared_ptr<ObservedSampler>& sampler);
  /// Copies the failures of such tasks to their scenarios.
  void take_failures();

  /// Samples those parts again, within a budget of their own. Without a regression, that is only
  /// done where the sides' code differs.
  void confirm(const Task& plain, ObservedSampler& sampler, const std::vector<std::size_t>& parts,
               bool has_regression);

 private:
  /// Sets the record's layouts, if it can. Returns false if it has no native code of our own.
  bool link(Scenario& record, ObservedSampler& sampler, const std::vector<std::size_t>& parts,
            std::size_t count, bool is_needed = true);
  [[nodiscard]] std::shared_ptr<Sampler> rounds_of(const Task& plain, ObservedSampler& sampler,
                                                   std::vector<std::size_t> parts);

  Workspace& workspace_;
  Ledger& ledger_;
  ShiftedBuilds builds_;
  /// Each with the scenario that it is a view of.
  std::list<std::pair<Scenario, Scenario*>> views_;
};

}  // namespace benchpair
