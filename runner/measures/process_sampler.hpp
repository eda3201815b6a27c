#pragma once

#include "common/formats/catalog.hpp"
#include "runner/measures/launcher.hpp"
#include "runner/sampling/sampler.hpp"

namespace benchpair {

/// One process that did a metric's work for a profiler.
struct Rehearsal {
  /// How often it did what the metric is the time of.
  std::uint64_t calls = 1;
  /// When it was at that work, as far as can be told.
  Clock::time_point began = Clock::time_point::min();
  Clock::time_point ended = Clock::time_point::max();
  /// Where a framework runs for a time and not for a count, so that the sides do unequal work: what
  /// it read for one call.
  std::optional<double> ms_per_call;
  /// If not empty, only the stacks that have a function whose name ends so are that work.
  std::string focus;
};

/// How many calls a count of the heap asks for, where the harness lets it.
struct Workout {
  bool is_longer = false;
  /// For the longer one.
  std::uint64_t most_calls = UINT64_MAX;
};

/// A reading, as the harness gave it.
struct Stretch {
  double ms = 0;
  double calls = 1;
};

/// One process that did a metric's work for a count of the heap. Without readings, all of it
/// counts.
struct Exercise {
  /// The last is the one that counts.
  std::vector<Stretch> readings;
  bool is_by_cpu_clock = false;
  /// Each timed its own part, and a reading is their sum.
  std::size_t threads = 1;
  /// The harness rounds its times, or takes its own cost off them.
  bool is_rough = false;
  /// On the steady clock: around all readings, where the harness says.
  std::optional<std::pair<Clock::time_point, Clock::time_point>> window;
  /// For one call, by the runtime's own counters.
  HeapRun own;
  /// Of the same length, in all of the process.
  std::size_t passes = 1;
};

/// What a framework has built for itself, beside the suite's `build`.
struct OwnBuilds {
  PerSide<std::vector<process::Command>> commands;
  /// Where it keeps the results.
  fs::path folder;
};

/// A sampler of real processes, which the stages around the sampling can run too.
class ProcessSampler : public Sampler {
 public:
  [[nodiscard]] virtual Launcher& launcher() = 0;

  /// What comes after `start` and takes times, which a tracer would spoil. It may name parts too.
  virtual void calibrate(Scenario& /*record*/) {}
  /// It gives parallel work its CPUs, so no threads need to be counted for it.
  [[nodiscard]] virtual bool knows_its_threads() const { return false; }

  /// Runs the side once, untimed, and returns its exit code and output. Throws SideFailure.
  virtual std::string probe(Side side) = 0;
  /// Runs each of the side's benchmarks once, untimed, and tells which it has. Throws SideFailure.
  virtual formats::Catalog survey(Side side) {
    probe(side);
    return {};
  }
  /// Runs the work behind a metric in one fresh process, the same on either side, and records
  /// nothing. Nothing where that cannot be done. Throws RunError.
  virtual std::optional<Rehearsal> rehearse(const Metric& /*metric*/, Side /*side*/) {
    return std::nullopt;
  }
  /// Likewise, and warm. Throws RunError.
  virtual Exercise exercise(const Metric& metric, Side side, Workout /*workout*/) {
    rehearse(metric, side);
    return {};
  }

  [[nodiscard]] virtual OwnBuilds own_builds() const { return {}; }
};

}  // namespace benchpair
