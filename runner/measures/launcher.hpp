#pragma once

#include <functional>

#include "common/process/run.hpp"
#include "common/stats/random.hpp"
#include "runner/checkout/workspace.hpp"
#include "runner/sampling/sampler.hpp"

namespace benchpair {

/// A point of a size grid; none without one.
using Size = std::optional<std::uint64_t>;

/// The CPUs to pin a scenario to. Throws InputError when it asks for some that are not allowed.
[[nodiscard]] std::vector<int> choose_cpus(const ScenarioSpec& spec);

/// What is watched in a scenario's processes just now, and what they have used.
struct Watch {
  struct Usage {
    double wall_ms = 0;
    double cpu_ms = 0;
    double wanted_cpu_ms = 0;

    /// How many threads could run at once, on average. None for a run too short to tell.
    [[nodiscard]] std::optional<double> threads() const {
      constexpr double kShortestMs = 10;
      // On a busy machine a short run lasts long, and a parent waits for a CPU beside its child.
      if (std::min(wall_ms, cpu_ms) < kShortestMs || wanted_cpu_ms == 0) return std::nullopt;
      // Threads that fill every CPU also keep us from looking at them, but their CPU time shows.
      return std::max(wanted_cpu_ms, cpu_ms) / wall_ms;
    }
  };

  /// Each side's log of the files that it uses; empty for none.
  PerSide<fs::path> file_logs;
  bool counts_threads = false;
  PerSide<Usage> usage;
  /// A watched run failed, so the logs may lack files.
  bool saw_failure = false;
  /// Changes a command just before it starts, to put it under a profiler.
  std::function<void(process::Command&)> dress;
  /// What a framework has built each side with, and where it keeps what it built.
  PerSide<std::vector<process::Command>> compilations;
  fs::path scratch;
};

/// Starts one scenario's processes, under conditions that differ only in the side's folder.
class Launcher {
 public:
  /// The supervisor should be small, since its memory is where a child's peak starts.
  Launcher(const ScenarioSpec& spec, Folders folders, process::Supervisor& supervisor,
           std::uint64_t seed);

  [[nodiscard]] const ScenarioSpec& spec() const { return spec_; }
  [[nodiscard]] const Folders& folders() const { return folders_; }
  [[nodiscard]] process::Supervisor& supervisor() const { return *supervisor_; }
  /// Shared by all copies of this launcher.
  [[nodiscard]] const std::shared_ptr<Watch>& watch() const { return watch_; }
  [[nodiscard]] process::Conditions conditions() const;
  [[nodiscard]] process::Conditions lockstep_conditions(const Scenario& record,
                                                        const Pair& pair) const;
  /// The grid; or one point that is no size.
  [[nodiscard]] std::vector<Size> sizes() const;
  [[nodiscard]] stats::Random& random() { return random_; }

  /// Draws what varies from pair to pair and is the same within one.
  void begin_pair();

  [[nodiscard]] process::Command command(Side side, Size size = {}) const {
    return command_of(spec_.commands[side], side, size);
  }
  [[nodiscard]] process::Command server(Side side) const {
    return command_of(spec_.service, side, {});
  }
  /// For `{port}`.
  void use_ports(const PerSide<int>& ports) { ports_ = ports; }
  /// Brings a command that was made earlier up to date with the present pair.
  [[nodiscard]] process::Command for_this_pair(Side side, process::Command command) const;

  void prepare(Side side, Size size = {}) const { run_hooks("prepare", spec_.prepare, side, size); }
  void clean_up(Side side, Size size = {}) const {
    run_hooks("cleanup", spec_.cleanup, side, size);
  }

  /// Runs it pinned, between `prepare` and `cleanup`. Throws SideFailure unless it succeeds.
  // NOLINTNEXTLINE(modernize-use-nodiscard): some callers want only the success.
  process::Outcome run(Side side, const process::Command& command, Size size = {}) const;
  /// Throws SideFailure unless the outcome counts as a success.
  void require_success(Side side, const process::Command& command,
                       const process::Outcome& outcome) const;

  /// The output without the side's folder in it, which is the one thing that may differ.
  [[nodiscard]] std::string neutral(std::string_view output) const;

 private:
  [[nodiscard]] Variables variables(Side side, Size size) const;
  [[nodiscard]] process::Command command_of(const std::string& text, Side side, Size size) const;
  void run_hooks(std::string_view what, const Strings& hooks, Side side, Size size) const;

  const ScenarioSpec& spec_;
  Folders folders_;
  process::Supervisor* supervisor_;
  process::Conditions conditions_;
  std::shared_ptr<Watch> watch_ = std::make_shared<Watch>();
  stats::Random random_;
  PerSide<int> ports_;
  process::Environment pair_environment_;
};

}  // namespace benchpair
