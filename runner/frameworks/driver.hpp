#pragma once

// How one side's harness is asked for its benchmarks, and then for some of them.

#include "common/formats/results.hpp"
#include "runner/measures/process_sampler.hpp"
#include "runner/tuning/dose.hpp"

namespace benchpair::frameworks {

using process::Command;

/// One entry of a harness's listing.
struct Call {
  /// As the harness knows it, which may be with the side's own folder in it.
  std::string name;
  /// The harness's own run gives those with the same number one process.
  std::size_t process = 0;
  /// Where one process runs several benchmarks for us too: the earlier ones of a file always run.
  std::string file;
  /// Otherwise a plain test, which can only be context.
  bool is_benchmark = true;
  bool takes_count = false;
  /// Its author, the command or the harness has fixed how long it runs.
  bool is_as_written = false;
};

struct Listing {
  /// In the harness's order.
  std::vector<Call> calls;
  Strings skipped;
  /// Of the calls: those that end with an error, which may be their way to skip themselves.
  Strings erring;
};

/// A dose without readings is context: it runs in the harness's own way, and is not timed.
struct Step {
  const Call* call;
  Dose dose;
};

/// In the harness's order. Unless it shares processes, all but the last step are context.
using Plan = std::vector<Step>;

/// One side, and what its driver needs from us.
struct Context {
  const Launcher& launcher;
  Side side;
  /// A folder of the side's own.
  fs::path scratch;
  /// Adds up the time of builds, which no budget counts.
  double& build_seconds;
  std::vector<Command>& compilations;

  /// Where the commands leave their results.
  [[nodiscard]] std::string results() const { return scratch / "results"; }
  /// Where they may say when their timed part ran.
  [[nodiscard]] std::string window() const { return scratch / "window"; }
  /// Returns the output. Unpinned and without a timeout, like any build.
  // NOLINTNEXTLINE(modernize-use-nodiscard): some commands are run for their effect.
  std::string compile(const Command& command) const;
  // NOLINTNEXTLINE(modernize-use-nodiscard): likewise.
  std::string run(const Command& command) const { return launcher.run(side, command).output; }
  /// Likewise between `prepare` and `cleanup`, but it may fail. Zero seconds are the usual limit.
  [[nodiscard]] process::Outcome attempt(const Command& command, double seconds = 0) const;
};

class Driver {
 public:
  explicit Driver(Context context) : context_(std::move(context)) {}
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  /// Compiles and lists, untimed. Throws SideFailure.
  virtual Listing list(Command command) = 0;
  /// Runs the steps as the harness does without us, but each for about the last one's `reading_ms`.
  [[nodiscard]] virtual Command own_way(const Plan& plan) const = 0;
  /// In lockstep a stopwatch runs twice as fast, so a time has to be asked for twice over.
  [[nodiscard]] virtual Command dosed(const Plan& plan, bool lockstep) const = 0;
  /// For a count of the heap.
  [[nodiscard]] virtual Command counted(const Plan& plan) const { return dosed(plan, false); }
  /// Adds what is particular to the harness to the description of such a run.
  virtual void describe(const formats::Results& /*results*/, const std::string& /*benchmark*/,
                        Exercise& /*exercise*/) const {}
  /// Of a process that ended with `last`. Without the warm-ups, and under the listing's names.
  /// Throws InputError.
  [[nodiscard]] virtual formats::Results read(const std::string& output, const Step& last) const;

  /// Whether a call that takes a count gets the dose's, and not its time.
  [[nodiscard]] virtual bool keeps_count(const Dose& dose) const { return dose.iterations > 0; }
  /// Whether it asks the harness for several threads. Throws SideFailure.
  [[nodiscard]] virtual bool is_parallel(const Call& /*call*/) const { return false; }
  /// None where a benchmark may bring a clock of its own, which only lockstep then shows.
  [[nodiscard]] virtual std::optional<MetricClock> clock_of(const Metric& /*metric*/) const {
    return std::nullopt;
  }

 protected:
  [[nodiscard]] const Context& context() const { return context_; }

 private:
  Context context_;
};

/// What a time is multiplied by, to ask a stopwatch for it.
[[nodiscard]] constexpr double stretch_in(bool lockstep) {
  return lockstep ? 2 : 1;
}

}  // namespace benchpair::frameworks
