#pragma once

#include "runner/measures/launcher.hpp"

namespace benchpair {

/// One side's process, or both sides' in lockstep, from `prepare` to `cleanup`. Every `prepare`
/// that succeeded gets its `cleanup`, after a failure or an interrupt too.
class Session {
 public:
  /// With two sides, the first has the first turn. Throws SideFailure.
  Session(const Launcher& launcher, std::vector<Side> sides, std::vector<process::Command> commands,
          const process::Conditions& conditions, process::Supervisor& supervisor, Size size = {});

  [[nodiscard]] process::Running& running() { return *running_; }
  [[nodiscard]] const std::vector<Side>& sides() const { return sides_; }

  /// Waits and cleans up. Throws SideFailure unless every side succeeded.
  const std::vector<process::Outcome>& finish();

 private:
  class Prepared {
   public:
    Prepared(const Launcher& launcher, Side side, Size size);
    Prepared(const Prepared&) = delete;
    Prepared& operator=(const Prepared&) = delete;
    ~Prepared();

    void clean_up();

   private:
    const Launcher& launcher_;
    Side side_;
    Size size_;
    bool is_clean_ = false;
  };

  const Launcher& launcher_;
  std::vector<Side> sides_;
  std::vector<process::Command> commands_;
  std::deque<Prepared> prepared_;
  /// Last, so that the processes are gone before `cleanup` runs.
  std::unique_ptr<process::Running> running_;
};

/// Of a stretch of lockstep whose timed part really took `timed_ms`.
[[nodiscard]] inline Span span_of(const process::Turns& turns, double timed_ms) {
  return {timed_ms, turns.own_ms, turns.waited_ms};
}

}  // namespace benchpair
