#pragma once

// Finds for each of a harness's benchmarks the dose that gives the figure of the harness's own run.
// It knows nothing of processes, and times come from a `TestBench`.

#include <functional>
#include <map>
#include <span>

#include "common/artifact/artifact.hpp"
#include "common/support/those.hpp"
#include "runner/tuning/dose.hpp"

namespace benchpair::tuning {

/// What one process read for one benchmark. It is empty if that gave no time.
struct Trace {
  /// For each reading: the ms of one call, and the calls. Those are zero where the harness does not
  /// say, and the costs may then be in any unit.
  Readings costs;
  Readings counts;
  /// Its share of the process's wall time; infinite if that was ended for taking too long.
  double process_ms = 0;
  /// Of the readings and the untimed work between them; zero if unknown.
  double wall_ms = 0;

  [[nodiscard]] double calls() const;
  [[nodiscard]] double timed_ms() const;
  /// Over all calls.
  [[nodiscard]] double cost() const;
};

/// By the benchmark's name.
using Traces = std::map<std::string, Trace>;

/// Runs benchmarks untimed, each side alone. All may throw RunError.
class TestBench {
 public:
  TestBench() = default;
  TestBench(const TestBench&) = delete;
  TestBench& operator=(const TestBench&) = delete;
  virtual ~TestBench() = default;

  /// As the pairs will.
  virtual Traces run_dosed(Side side, const Orders& orders) = 0;
  /// In the harness's own way and on all CPUs, each after its context, for its `reading_ms`.
  virtual Traces run_own_way(Side side, const Orders& orders) = 0;
  /// The same for the whole suite in its own order, as far as it leads up to those wanted.
  virtual Traces run_suite(Side side, const Strings& wanted, double ms) = 0;
  /// What runs before it in its process of the suite.
  [[nodiscard]] virtual Strings before(const std::string& benchmark) const = 0;
  /// No suite and no context has it from now on.
  virtual void leave_out(const std::string& benchmark) = 0;
  /// Seconds on a steady clock.
  [[nodiscard]] virtual double now() const = 0;
};

/// A benchmark, and what is known of it so far.
struct Subject {
  std::string name;
  bool is_as_written = false;
  /// The CPUs that share its calls.
  double cpus = 1;
  Dose dose;

  /// The figures of the dose, and of the harness's own way.
  PerSide<Readings> ours;
  PerSide<Readings> harness;
  /// It has a count, but has been neither warmed up nor held against its harness.
  bool is_rough = false;
  /// It gave a time for a call, or some other speed.
  bool has_figure = true;
  /// The budget has no room for it.
  bool is_out_of_time = false;
  /// Its untimed work keeps a reading short.
  bool is_mostly_untimed = false;
  /// As many as the wall time of a reading allows.
  double most_iterations = 1e9;
  /// What a process loses at the benchmark's start, before it is warm.
  double cold_ms = 0;
  /// It reads the same alone as in the suite, so the suite need not run in full up to it.
  bool is_independent = false;
  /// Another shard measures it, and here it can only be context.
  bool is_elsewhere = false;
};

using Subjects = std::vector<Subject*>;

struct Tuning {
  TestBench& bench;
  Manner manner;
  std::vector<Side> sides{Side::kBase, Side::kHead};
  /// Whether there are more CPUs than the scenario's.
  bool has_more_cpus = false;
  /// Where only counts are gated, a benchmark needs its context, but not the harness's very speed.
  bool gates_time = true;
  /// A budget that does not stretch, and the time on the bench's clock at which it began.
  double budget_seconds = HUGE_VAL;
  double began = 0;
  /// Hears what is under way, often.
  std::function<void(const std::string&)> tell = [](const std::string&) {};

  [[nodiscard]] double seconds() const { return bench.now() - began; }
  [[nodiscard]] bool has_time() const { return seconds() < budget_seconds; }
};

// These give a brief dose, from the head alone, as the sides run the same code.
/// From a run in the harness's own way. Returns false if that had too few calls to go by.
bool size_briefly_from(const Tuning& tuning, const Trace& trace, Subject& subject);
/// A brief one's dose, made as long as any other's.
[[nodiscard]] Dose full_dose(const Manner& manner, const Subject& subject);
/// By steps, where the harness needs those.
void size_briefly(const Tuning& tuning, const Subjects& subjects);

/// Gives every other subject a rough dose, and returns those. A brief one that reads otherwise in
/// the suite than alone is brief no longer, as it may depend on one that is reached.
Subjects rough_out(const Tuning& tuning, std::span<Subject> subjects);
/// Makes rough doses the final ones, and notes the figures that speak for them.
void refine(const Tuning& tuning, const Subjects& subjects);

// The steps of those two.

/// Finds the iterations from one upwards, so that no run takes long by the wall clock.
void size_by_steps(const Tuning& tuning, Subject& subject);
/// From the figure that the slower side gave, as many as fill a reading.
void size_from(const PerSide<Trace>& traces, Subject& subject);
/// No more iterations than fill a reading at that cost.
void shorten_for(double cost, Subject& subject);
/// Sets `is_independent`, from very short runs of the suite.
void find_independents(const Tuning& tuning, const Subjects& subjects);
/// Finds how many readings a process needs to be warm, and notes our figure from the rest.
void find_warm_ups(const Tuning& tuning, const Subjects& subjects);
/// Where our figure is not the harness's, seeks the context or the dose with which it is. After so
/// many seconds it goes on only for a difference that would withhold a pass.
void reconcile(const Tuning& tuning, const Subjects& subjects, double patience_seconds);

[[nodiscard]] double reading_ms_of(const Manner& manner, const Subject& subject);
/// For `TestBench::run_own_way`, and long enough to be warm. `stretch` makes it longer still.
[[nodiscard]] Order in_own_way(const Manner& manner, const Subject& subject, double stretch = 1);
[[nodiscard]] Orders orders_of(const Subjects& subjects);
[[nodiscard]] Strings names_of(const Subjects& subjects);
/// Adds each one's figure, if it has one, to its list for that side.
void note_figures(const Traces& traces, const Subjects& subjects, Side side,
                  PerSide<Readings> Subject::*list);

}  // namespace benchpair::tuning
