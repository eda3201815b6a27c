#pragma once

#include <set>

#include "runner/measures/metric_table.hpp"
#include "runner/measures/process_sampler.hpp"
#include "runner/measures/report_clock.hpp"
#include "runner/measures/valgrind.hpp"

namespace benchpair {

/// The measures `exit`, `ready` and `report`. With sizes, a pair is a sweep over all of them.
class CommandSampler : public ProcessSampler {
 public:
  explicit CommandSampler(Launcher launcher);

  void start(Scenario& record) override;
  void calibrate(Scenario& record) override;
  void sample(Scenario& record, Batch batch) override;
  std::string probe(Side side) override;
  Launcher& launcher() override { return launcher_; }
  std::optional<Rehearsal> rehearse(const Metric& metric, Side side) override;

 private:
  [[nodiscard]] process::Command command(Side side, Size size) const;
  /// The same, as often as a sample runs it.
  [[nodiscard]] process::Command batch(Side side, Size size) const;
  /// What is known before anything runs.
  [[nodiscard]] std::vector<Metric> own_metrics() const;
  /// One more untimed run of each side, on all CPUs, as a pool of threads is often sized by them.
  /// Gives the average of the runs so far; none if a side failed.
  [[nodiscard]] std::optional<PerSide<double>> count_threads(bool logs_files);
  /// Each side's threads, if the head has lost some.
  [[nodiscard]] std::optional<PerSide<double>> lost_threads();
  /// Adds the part on all CPUs where it is needed.
  void observe(Scenario& record);
  /// The metric as the pair records it; none if it does not.
  [[nodiscard]] std::optional<Metric> as_recorded(Metric metric, const Pair& pair,
                                                  std::size_t point) const;
  /// One for each side that runs, in the pair's order.
  [[nodiscard]] std::vector<process::Outcome> run_in_lockstep(const Scenario& record,
                                                              const Pair& pair, Size size) const;
  /// Adds one process's readings, and returns the checksum of its result.
  std::string take_in(Scenario& record, Pair& pair, Side side, std::size_t point,
                      const process::Outcome& outcome);
  std::string take_in_report(Scenario& record, Pair& pair, Side side, std::size_t point,
                             const process::Outcome& outcome);
  [[nodiscard]] std::string output_checksum(const process::Outcome& outcome) const;

  Launcher launcher_;
  const ScenarioSpec& spec_;
  MetricTable table_;
  std::optional<Valgrind> valgrind_;
  ReportClock clock_;
  bool has_told_of_lines_ = false;
  /// Of the untimed runs that counted threads. It goes into each first pair.
  PerSide<Usage> usage_;
  std::set<std::size_t> begun_;
  /// In each sample, one after the other.
  std::size_t runs_ = 1;
};

}  // namespace benchpair
