#pragma once

#include <set>

#include "common/formats/catalog.hpp"
#include "runner/frameworks/framework.hpp"
#include "runner/tuning/tuning.hpp"

namespace benchpair::frameworks {

class NoBenchmark : public SideFailure {
  using SideFailure::SideFailure;
};

/// What one process gave.
struct Yield {
  formats::Results results{""};
  process::Exit exit;
  /// By benchmark, where the process said when each ran.
  std::map<std::string, process::Turns> turns;
};

/// Both sides' harnesses, by names that hold no side's folder. Whatever runs throws SideFailure.
class Rig : public tuning::TestBench {
 public:
  Rig(Launcher& launcher, const Framework& framework)
      : launcher_(launcher), framework_(framework) {}

  void list(Side side);
  /// Once the sides are listed: one that errs on all of them has only skipped itself.
  void skip_common_errors(const std::vector<Side>& sides);
  [[nodiscard]] bool errs(Side side, const std::string& benchmark) const;
  /// The benchmarks, in the harness's order.
  [[nodiscard]] const Strings& benchmarks(Side side) const { return sides_[side].benchmarks; }
  [[nodiscard]] formats::Catalog catalog(Side side) const;
  /// None if the side lacks it.
  [[nodiscard]] const Call* find(Side side, const std::string& name) const;
  [[nodiscard]] const Driver& driver(Side side) const { return *sides_[side].driver; }
  /// Whether a process that was to run the benchmark gave results of that name for it, and not for
  /// another.
  [[nodiscard]] bool is_result_of(Side side, const std::string& benchmark,
                                  const std::string& name) const;
  /// Its time, or what stands for that; none if it gave neither.
  [[nodiscard]] const formats::Observed* speed_of(Side side, const std::string& benchmark,
                                                  const formats::Results& results) const;

  /// Groups those that can share a process.
  [[nodiscard]] std::vector<Orders> by_process(const Orders& orders) const;
  // Each of these takes one such group.
  [[nodiscard]] Yield run_alone(Side side, const Orders& orders, bool counts_threads = false);
  [[nodiscard]] Yield run_counted(Side side, const Orders& orders);
  /// The first of the sides has the first turn.
  [[nodiscard]] PerSide<Yield> run_in_lockstep(const std::vector<Side>& sides, const Orders& orders,
                                               const process::Conditions& conditions);
  /// Without any context, for a tracer. They must fit in one process, which fails
  /// after so many seconds.
  tuning::Traces run_bare(Side side, const Orders& orders, double seconds);
  /// In a shared process, it takes next to no time from now on, where it only precedes another.
  void pass_through(const std::string& benchmark) { passed_through_.insert(benchmark); }
  /// Under a JIT, it makes the same calls on both sides from now on, where it only precedes
  /// another.
  void settle(const Order& order);
  /// When the latest process was in its last timed part, if it said.
  [[nodiscard]] std::optional<std::pair<Clock::time_point, Clock::time_point>> window(Side side);

  /// The test bench's processes are ended at that time, and none starts after it.
  void set_deadline(double seconds) { deadline_ = seconds; }
  tuning::Traces run_dosed(Side side, const Orders& orders) override;
  tuning::Traces run_own_way(Side side, const Orders& orders) override;
  tuning::Traces run_suite(Side side, const Strings& wanted, double ms) override;
  [[nodiscard]] Strings before(const std::string& benchmark) const override;
  void leave_out(const std::string& benchmark) override { left_out_.insert(benchmark); }
  [[nodiscard]] bool is_left_out(const std::string& benchmark) const {
    return left_out_.contains(benchmark);
  }
  /// It stands still during a build.
  [[nodiscard]] double now() const override { return seconds_since({}) - build_seconds_; }

  [[nodiscard]] const PerSide<std::vector<Command>>& compilations() const { return compilations_; }
  [[nodiscard]] fs::path folder() const { return fs::canonical(scratch_.path()); }

 private:
  struct Listed {
    std::unique_ptr<Driver> driver;
    Listing listing;
    /// Of the calls.
    Strings names;
    std::map<std::string, std::size_t> places;
    Strings benchmarks;
  };

  [[nodiscard]] Context context(Side side);
  [[nodiscard]] Dose in_passing(const std::string& benchmark, Dose dose) const;
  /// For one that runs for so long after its warm-up, and is not read.
  [[nodiscard]] Dose preceding(const std::string& benchmark, double ms) const;
  /// One time holds for all steps, so it is short where there are many that are not reached.
  void hurry(Plan& plan) const;
  /// With the steps of their context.
  [[nodiscard]] Plan plan_of(Side side, const Orders& orders) const;
  [[nodiscard]] Command ready(Side side, const Command& command);
  [[nodiscard]] formats::Results read(Side side, const Step& last,
                                      const process::Outcome& outcome) const;
  /// Nothing if it was ended at the deadline.
  [[nodiscard]] std::optional<Yield> run(Side side, const Plan& plan, const Command& command,
                                         double deadline, bool counts_threads = false);
  [[nodiscard]] tuning::Traces run_in_order(Side side, const Strings& wanted, double ms);
  void add_traces(Side side, const Strings& benchmarks, const std::optional<Yield>& yield,
                  tuning::Traces& traces) const;

  Launcher& launcher_;
  const Framework& framework_;
  TemporaryFolder scratch_;
  PerSide<Listed> sides_;
  std::set<std::string> left_out_;
  std::set<std::string> passed_through_;
  std::map<std::string, Dose> settled_;
  double deadline_ = HUGE_VAL;
  double build_seconds_ = 0;
  PerSide<std::vector<Command>> compilations_;
};

}  // namespace benchpair::frameworks
