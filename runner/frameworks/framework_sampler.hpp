#pragma once

#include "runner/frameworks/framework.hpp"
#include "runner/measures/metric_table.hpp"
#include "runner/measures/process_sampler.hpp"
#include "runner/measures/report_clock.hpp"

namespace benchpair {

/// A framework's benchmarks. A benchmark's first pair finds out how many iterations suit it, and
/// all later ones give both sides that many.
class FrameworkSampler : public ProcessSampler {
 public:
  explicit FrameworkSampler(Launcher launcher)
      : launcher_(std::move(launcher)),
        framework_(frameworks::framework_for(launcher_.spec().measure)) {}

  void start(Scenario& record) override;
  [[nodiscard]] bool shares_processes() const override { return framework_.together != nullptr; }
  void sample(Scenario& record, Batch batch) override;
  std::string probe(Side side) override;
  formats::Catalog survey(Side side) override;
  Launcher& launcher() override { return launcher_; }
  std::optional<Rehearsal> rehearse(const Metric& metric, Side side) override;
  [[nodiscard]] OwnBuilds own_builds() const override {
    return {compilations_, fs::canonical(scratch_.path())};
  }
  [[nodiscard]] double now() const override { return Sampler::now() - build_seconds_; }

 private:
  /// One that both sides have.
  struct Common {
    std::string name;
    /// Zero while it is the framework's choice.
    std::uint64_t iterations = 0;
    /// Of its first pair, which later ones must have too.
    std::optional<std::vector<Metric>> metrics;
  };

  /// What one process gave.
  struct Yield {
    formats::Results results{""};
    process::Exit exit;
    /// By benchmark, where the process said when each ran.
    std::map<std::string, process::Turns> turns;
  };

  [[nodiscard]] frameworks::Context context(Side side);
  void list(Side side);
  [[nodiscard]] process::Command command_for(Side side, const frameworks::Plan& plan,
                                             bool lockstep);
  [[nodiscard]] formats::Results read(Side side, const process::Outcome& outcome);
  [[nodiscard]] PerSide<Yield> run(const Scenario& record, std::span<const Slot> slots);
  [[nodiscard]] bool is_anothers(const std::string& benchmark,
                                 const formats::Observed& observed) const;
  void require_result(Side side, const std::string& benchmark,
                      const formats::Results& results) const;
  /// From its first pair: its metrics, and its iterations.
  void get_to_know(Scenario& record, const Slot& slot, const PerSide<Yield>& yields);
  void take_in(Scenario& record, const Slot& slot, Side side, const Yield& yield);

  Launcher launcher_;
  const frameworks::Framework& framework_;
  MetricTable table_;
  ReportClock clock_;
  TemporaryFolder scratch_;
  PerSide<frameworks::Listing> listings_;
  std::vector<Common> benchmarks_;
  double build_seconds_ = 0;
  PerSide<std::vector<process::Command>> compilations_;
};

}  // namespace benchpair
