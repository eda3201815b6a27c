#pragma once

#include <set>

#include "runner/compare/side_check.hpp"

namespace benchpair {

/// A scenario's sampler, watched while it does what is untimed anyway. The files that the sides use
/// show whether both run the same code, and their threads whether one CPU tells the whole story.
class ObservedSampler : public Sampler {
 public:
  ObservedSampler(const ScenarioSpec& spec, Workspace& workspace, const MakeSampler& make_sampler,
                  std::uint64_t seed);

  [[nodiscard]] bool base_can_run() const { return check_.base_can_run(); }

  /// Throws RunError if both sides would run the same code.
  void start(Scenario& record) override;
  [[nodiscard]] bool is_prepared(std::size_t part) const override {
    return inner_->is_prepared(part);
  }
  void prepare(const std::vector<std::size_t>& parts, double seconds) override {
    inner_->prepare(parts, seconds);
  }
  void review(Scenario& record) override { inner_->review(record); }
  [[nodiscard]] bool shares_processes() const override { return inner_->shares_processes(); }
  void sample(Scenario& record, Batch batch) override;
  [[nodiscard]] double now() const override { return inner_->now(); }

  [[nodiscard]] ProcessSampler& inner() const { return *inner_; }
  /// The files that those parts use, in one more pair that is not recorded. Throws RunError.
  [[nodiscard]] PerSide<process::UsedFiles> trace(Scenario& record,
                                                  const std::vector<std::size_t>& parts);

 private:
  [[nodiscard]] bool is_checked(const Scenario& record) const {
    return workspace_.checks_sides() && !record.added;
  }
  void make_inner();
  /// Nothing where the sides could not be traced.
  [[nodiscard]] std::optional<Sighting> start_traced(Scenario& record);

  const ScenarioSpec& spec_;
  Workspace& workspace_;
  const MakeSampler& make_sampler_;
  std::uint64_t seed_;
  SideCheck check_{spec_, workspace_, make_sampler_, seed_};
  std::unique_ptr<ProcessSampler> inner_;
  std::set<std::size_t> begun_;
};

}  // namespace benchpair
