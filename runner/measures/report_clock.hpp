#pragma once

#include "common/artifact/artifact.hpp"
#include "runner/process/job.hpp"

namespace benchpair {

/// Finds the factors that turn what a program reports in lockstep into real times and rates.
///
/// A stopwatch runs on through the other side's turns, and a CPU clock does not. A key's name does
/// not always say which it is from, so the pilot tells: only a stopwatch's reading keeps its
/// proportion to the length of the whole run.
class ReportClock {
 public:
  /// For a reading that, `calls` times over, is the timed part of a process.
  [[nodiscard]] double factor_of_total(const Pair& pair, Side side, const Metric& metric,
                                       double reported, const process::Exit& exit,
                                       double calls = 1);
  /// For a time of one call, from a program that may run equally long however slow it is.
  [[nodiscard]] double factor_of_mean(const Pair& pair, Side side, const Metric& metric,
                                      double reported, const process::Turns& turns);

 private:
  /// A time off the stopwatch doubles in lockstep, measured by the `yardstick`.
  [[nodiscard]] double factor_of(const Pair& pair, Side side, const Metric& metric, double reported,
                                 double yardstick, double share);

  struct Evidence {
    /// From the latest consecutive pair.
    PerSide<double> readings;
    PerSide<double> proportions;
    /// Summed over the pilot, and positive for a stopwatch.
    double for_stopwatch = 0;
  };

  std::map<std::string, Evidence> evidence_;
};

}  // namespace benchpair
