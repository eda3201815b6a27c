#pragma once

#include <set>

#include "runner/compare/compare.hpp"

namespace benchpair {

/// A scenario's sampler, watched while it does what is untimed anyway. The files that the sides use
/// show whether both run the same code, and their threads whether one CPU tells the whole story.
class ObservedSampler : public Sampler {
 public:
  ObservedSampler(const ScenarioSpec& spec, Workspace& workspace, const MakeSampler& make_sampler,
                  std::uint64_t seed);

  [[nodiscard]] bool base_can_run() const;

  /// Throws RunError if both sides would run the same code.
  void start(Scenario& record) override;
  [[nodiscard]] bool shares_processes() const override { return inner_->shares_processes(); }
  void sample(Scenario& record, Batch batch) override;
  [[nodiscard]] double now() const override { return inner_->now(); }

  [[nodiscard]] ProcessSampler& inner() const { return *inner_; }
  /// The files that those parts use, in one more pair that is not recorded. Throws RunError.
  [[nodiscard]] PerSide<process::UsedFiles> trace(Scenario& record,
                                                  const std::vector<std::size_t>& parts);

 private:
  void start_checked(Scenario& record);
  void make_inner();
  /// The base's exit code and output, if it succeeds there.
  [[nodiscard]] std::optional<std::string> probe(const Folders& folders) const;
  /// Nothing where the sides could not be traced.
  [[nodiscard]] std::optional<Sighting> start_traced(Scenario& record);
  void require_base_source() const;

  const ScenarioSpec& spec_;
  Workspace& workspace_;
  const MakeSampler& make_sampler_;
  std::uint64_t seed_;
  std::unique_ptr<ProcessSampler> inner_;
  std::set<std::size_t> begun_;
};

}  // namespace benchpair
