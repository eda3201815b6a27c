#pragma once

#include "runner/frameworks/rig.hpp"
#include "runner/reach/observer.hpp"

namespace benchpair::frameworks {

/// Finds which of a harness's benchmarks touch anything that differs between the sides.
class ReachSurvey {
 public:
  ReachSurvey(Launcher& launcher, Rig& rig, const tuning::Tuning& tuning)
      : rig_(rig),
        tuning_(tuning),
        observer_(launcher, rig.folder(), tuning.manner.shares_processes,
                  split(framework_for(launcher.spec().measure).caches, "|")) {}

  /// Whether runs of the benchmarks alone can tell. Hooks and other commands are not traced.
  [[nodiscard]] static bool can_tell(const Launcher& launcher, const Scenario& record);

  /// Leaves a brief dose with those that are not reached.
  void run(const tuning::Subjects& subjects);
  /// Of those parts, once they have been tuned.
  [[nodiscard]] Reach record(std::span<const tuning::Subject> parts) const;

 private:
  using DoseOf = std::function<Dose(const tuning::Subject&)>;

  /// Those that the harness's own run gives one process.
  void survey_process(const tuning::Subjects& subjects);
  /// Returns those that have touched nothing.
  tuning::Subjects watch_head(const tuning::Subjects& subjects);
  /// Each in the process that a sample would have. Returns those that have touched nothing there.
  tuning::Subjects observe_each(const tuning::Subjects& subjects, const std::vector<Side>& sides,
                                const DoseOf& dose_of, double seconds = HUGE_VAL);
  /// In one process. Returns what each has touched; nothing at all if that failed.
  std::map<std::string, reach::Touched> observe(std::span<tuning::Subject* const> subjects,
                                                const std::vector<Side>& sides,
                                                const DoseOf& dose_of, double seconds);
  [[nodiscard]] Dose once() const;

  Rig& rig_;
  const tuning::Tuning& tuning_;
  reach::Observer observer_;
  std::set<const tuning::Subject*> unreached_;
  // By the benchmark's name.
  std::map<std::string, reach::Touched> touched_;
  tuning::Traces latest_;
};

}  // namespace benchpair::frameworks
