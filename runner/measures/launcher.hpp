#pragma once

#include <functional>

#include "common/stats/random.hpp"
#include "runner/checkout/workspace.hpp"
#include "runner/measures/instruments.hpp"
#include "runner/process/run.hpp"
#include "runner/sampling/sampler.hpp"

namespace benchpair {

/// A point of a size grid; none without one.
using Size = std::optional<std::uint64_t>;

/// The CPUs to pin a scenario to. Throws InputError when it asks for some that are not allowed.
[[nodiscard]] std::vector<int> choose_cpus(const ScenarioSpec& spec);

/// Starts one scenario's processes, under conditions that differ only in the side's folder.
class Launcher {
 public:
  /// The supervisor should be small, since its memory is where a child's peak starts.
  Launcher(const ScenarioSpec& spec, Folders folders, process::Supervisor& supervisor,
           std::uint64_t seed);

  [[nodiscard]] const ScenarioSpec& spec() const { return spec_; }
  [[nodiscard]] const Folders& folders() const { return folders_; }
  [[nodiscard]] process::Supervisor& supervisor() const { return *supervisor_; }
  /// Puts the processes that `work` starts under the instruments, and tells what they used.
  Observation observe(Instruments instruments, const std::function<void()>& work);
  [[nodiscard]] const Instruments& instruments() const { return instruments_; }
  /// Where a session reports; none outside `observe`.
  [[nodiscard]] Observation* observation() const { return observation_; }
  [[nodiscard]] process::Conditions conditions() const;
  /// Whether the machine has more for a program than the one CPU that it is pinned to.
  [[nodiscard]] bool has_more_cpus() const;
  [[nodiscard]] process::Conditions conditions_on_all_cpus() const;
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
  [[nodiscard]] process::Outcome run(Side side, const process::Command& command,
                                     const process::Conditions& conditions, Size size = {}) const;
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
  Instruments instruments_;
  Observation* observation_ = nullptr;
  stats::Random random_;
  PerSide<int> ports_;
  Environment pair_environment_;
};

}  // namespace benchpair
