#pragma once

#include "runner/measures/metric_table.hpp"
#include "runner/measures/process_sampler.hpp"
#include "runner/measures/worker.hpp"

namespace benchpair {

/// The measure `worker`. Each sample is one fresh process that times the workloads at every size.
class WorkerSampler : public ProcessSampler {
 public:
  explicit WorkerSampler(Launcher launcher) : launcher_(std::move(launcher)) {}

  /// Calibrates the repetitions, which then stay the same on both sides.
  void start(Scenario& record) override;
  [[nodiscard]] bool shares_processes() const override { return true; }
  void sample(Scenario& record, Batch batch) override;
  std::string probe(Side side) override;
  Launcher& launcher() override { return launcher_; }
  std::optional<Rehearsal> rehearse(const Metric& metric, Side side) override;
  Exercise exercise(const Metric& metric, Side side, Workout workout) override;

 private:
  /// A workload at one size.
  struct Case {
    std::string workload;
    Size size;
    Metric metric;
    /// Calls in each batch.
    std::uint64_t repetitions = UINT64_MAX;
    /// One call is warm-up enough.
    bool is_slow = false;
    /// Where its readings go, in one batch of pairs.
    Pair* pair = nullptr;
    std::size_t span = 0;
  };

  using Times = PerSide<std::map<std::string, std::vector<Reading>>>;

  [[nodiscard]] std::vector<std::size_t> order_of_batches(const Scenario& record, const Pair& pair,
                                                          std::size_t cases);
  static PerSide<Reading> run_batch(std::span<Worker> workers, const Case& one);
  /// Adds its time for one call to `times`, by the metric's name.
  static void time_batch(std::span<Worker> workers, const Case& one, Times& times);
  /// In lockstep: the head at one size, and the base at the size below.
  static void time_across(std::span<Worker> workers, const PerSide<const Case*>& cases,
                          Times& times);
  /// After all other batches, and each once more with the sides swapped. Otherwise the head's heap
  /// and compiler would have seen other work than the base's.
  [[nodiscard]] Times time_growths(std::span<Worker> workers, const std::vector<Case>& cases,
                                   const std::vector<std::size_t>& order, const Times& level);
  static void take_digests(std::span<Worker> workers, const Case& one, PerSide<Variables>& digests);
  /// The first pair, which never counts, shows how many rounds all later ones need.
  void warm_up(std::span<Worker> workers, const std::vector<Case>& cases);
  static void repeat_disturbed(std::span<Worker> workers, const std::vector<Case>& cases,
                               Times& times);
  /// The workers take turns at every step; in lockstep, within it too.
  void run_together(Scenario& record, std::span<Worker> workers, const std::vector<Case>& cases,
                    PerSide<Variables>& digests);

  Launcher launcher_;
  /// Only under `interleave`, where two workers are alive at once.
  std::optional<process::Supervisor> second_supervisor_;
  MetricTable table_;
  Strings workloads_;
  /// Each workload's sizes, one after the other.
  std::vector<Case> cases_;
  bool has_run_ = false;
  std::size_t warm_ups_ = 0;
};

/// Throws SideFailure unless the worker has these workloads, in any order, and at least one.
void require_workloads(Side side, Strings found, Strings expected);

[[nodiscard]] std::size_t index_of(std::span<const std::string> workloads, const std::string& name);

}  // namespace benchpair
