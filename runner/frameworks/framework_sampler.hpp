#pragma once

#include "runner/frameworks/rig.hpp"
#include "runner/measures/metric_table.hpp"
#include "runner/measures/process_sampler.hpp"
#include "runner/measures/report_clock.hpp"

namespace benchpair {

/// A framework's benchmarks. Each gets its dose before its first measured pair, and keeps it.
class FrameworkSampler : public ProcessSampler {
 public:
  explicit FrameworkSampler(Launcher launcher)
      : launcher_(std::move(launcher)),
        framework_(frameworks::framework_for(launcher_.spec().measure)) {}

  void start(Scenario& record) override;
  void calibrate(Scenario& record) override;
  [[nodiscard]] bool is_prepared(std::size_t part) const override {
    return !subjects_.at(part).is_rough && !benchmarks_.at(part).order.dose.is_brief;
  }
  void prepare(const std::vector<std::size_t>& parts, double seconds) override;
  void review(Scenario& record) override;
  [[nodiscard]] bool shares_processes() const override {
    return framework_.manner.shares_processes;
  }
  [[nodiscard]] bool knows_its_threads() const override { return !framework_.is_unknown; }
  void sample(Scenario& record, Batch batch) override;
  std::string probe(Side side) override;
  formats::Catalog survey(Side side) override;
  Launcher& launcher() override { return launcher_; }
  std::optional<Rehearsal> rehearse(const Metric& metric, Side side) override;
  Exercise exercise(const Metric& metric, Side side, Workout workout) override;
  [[nodiscard]] OwnBuilds own_builds() const override {
    return {rig_.compilations(), rig_.folder()};
  }
  [[nodiscard]] double now() const override { return rig_.now(); }

 private:
  /// One that both sides have.
  struct Common {
    Order order;
    /// Of its first pair, which later ones must have too.
    std::optional<std::vector<Metric>> metrics;
    /// Goes to the record with the first pair, which tells the names of its results.
    std::optional<Calibration> calibration;
  };

  [[nodiscard]] Order order_behind(const Metric& metric) const;
  /// Returns those of this shard.
  tuning::Subjects make_subjects(const Scenario& record);
  /// Refines their doses, unless that can wait until the schedule comes to each.
  void tune(const Scenario& record);
  /// From its subject, for the pairs from now on.
  void take_dose(Common& benchmark, const tuning::Subject& subject);
  /// Keeps those that are to be measured, with their doses.
  void name_parts(Scenario& record, const tuning::Subjects& ours);
  [[nodiscard]] PerSide<frameworks::Yield> run(const Scenario& record, const Pair& pair,
                                               const Orders& orders, bool counts_threads);
  void require_result(Side side, const std::string& benchmark,
                      const formats::Results& results) const;
  [[nodiscard]] formats::Catalog catalog_of(Side side, const std::string& benchmark,
                                            const formats::Results& results) const;
  /// From its first pair: its metrics.
  void get_to_know(Scenario& record, const Slot& slot, const PerSide<frameworks::Yield>& yields);
  [[nodiscard]] double factor_of(const Slot& slot, Side side, const Metric& metric,
                                 const formats::Observed& observed, const process::Turns& turns,
                                 const process::Exit& exit);
  void take_in(Scenario& record, const Slot& slot, Side side, const frameworks::Yield& yield);

  Launcher launcher_;
  const frameworks::Framework& framework_;
  frameworks::Rig rig_{launcher_, framework_};
  tuning::Tuning tuning_{.bench = rig_, .manner = framework_.manner};
  MetricTable table_;
  ReportClock clock_;
  std::vector<Common> benchmarks_;
  /// One for each of those, and then one for each that is not measured.
  std::vector<tuning::Subject> subjects_;
};

}  // namespace benchpair
