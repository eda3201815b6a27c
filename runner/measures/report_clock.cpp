#include "runner/measures/report_clock.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace benchpair {

double ReportClock::factor_of_total(const Pair& pair, Side side, const Metric& metric,
                                    double reported, const process::Exit& exit, double calls) {
  // A reading that is not off the stopwatch is half as large a part of a run that takes twice as
  // long.
  const double run_ms =
      pair.lockstep ? exit.turns.elapsed_ms / 2 : process::milliseconds(exit.ended - exit.started);
  return factor_of(pair, side, metric, reported, run_ms / calls, exit.turns.share());
}

double ReportClock::factor_of_mean(const Pair& pair, Side side, const Metric& metric,
                                   double reported, const process::Turns& turns) {
  return factor_of(pair, side, metric, reported, 1, turns.share());
}

double ReportClock::factor_of(const Pair& pair, Side side, const Metric& metric, double reported,
                              double yardstick, double share) {
  const bool is_rate = metric.kind() == MetricKind::kRate;
  if (likely_clock(metric) != MetricClock::kStopwatch || !(reported > 0)) return 1;
  Evidence& evidence = evidence_[metric.name];
  const double proportion = (is_rate ? 1 / reported : reported) / yardstick;
  if (!pair.lockstep) {
    evidence.readings[side] = reported;
    evidence.proportions[side] = proportion;
    return 1;
  }
  if (const double alone = evidence.proportions[side]; pair.phase == Phase::kPilot && alone > 0) {
    // The ratio is 2 for a stopwatch and else 1. A neighbour can move it any distance, and most
    // where the reading is a small part of the run.
    // A device's time, or one set by hand, stays as it is whatever the CPU's speed does to the run.
    const bool is_unmoved = std::abs(reported / evidence.readings[side] - 1) < 0.03;
    const double ratio = is_unmoved ? 1 : std::clamp(proportion / alone, 1.0, 2.0);
    evidence.for_stopwatch += alone * std::log(ratio / std::numbers::sqrt2);
  }
  if (evidence.for_stopwatch < 0) return 1;
  return is_rate ? 1 / share : share;
}

}  // namespace benchpair
