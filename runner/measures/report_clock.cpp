#include "runner/measures/report_clock.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace benchpair {

double ReportClock::real_value(const Pair& pair, Side side, const Metric& metric, double reported,
                               const process::Exit& exit) {
  if (contains(lowercase(metric.name), "cpu")) return reported;
  // A reading that is not off the stopwatch is half as large a part of a run that takes twice as
  // long.
  const double run_ms =
      pair.lockstep ? exit.turns.elapsed_ms / 2 : process::milliseconds(exit.ended - exit.started);
  return corrected(pair, side, metric, reported, run_ms, exit.turns.share());
}

double ReportClock::real_mean(const Pair& pair, Side side, const Metric& metric, double reported,
                              const process::Turns& turns) {
  return corrected(pair, side, metric, reported, 1, turns.share());
}

double ReportClock::corrected(const Pair& pair, Side side, const Metric& metric, double reported,
                              double yardstick, double share) {
  const bool is_rate = metric.unit.ends_with("/s");
  if ((metric.unit != "ms" && !is_rate) || !(reported > 0)) return reported;
  Evidence& evidence = evidence_[metric.name];
  const double proportion = (is_rate ? 1 / reported : reported) / yardstick;
  if (!pair.lockstep) {
    evidence.proportions[side] = proportion;
    return reported;
  }
  if (const double alone = evidence.proportions[side]; pair.phase == Phase::kPilot && alone > 0) {
    // The ratio is 2 for a stopwatch and else 1. A neighbour can move it any distance, and most
    // where the reading is a small part of the run.
    evidence.for_stopwatch +=
        alone * std::log(std::clamp(proportion / alone, 1.0, 2.0) / std::numbers::sqrt2);
  }
  if (evidence.for_stopwatch < 0) return reported;
  return is_rate ? reported / share : reported * share;
}

}  // namespace benchpair
