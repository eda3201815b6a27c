#include "runner/measures/report_clock.hpp"

#include <cmath>
#include <numbers>

namespace benchpair {

double ReportClock::real_value(const Pair& pair, Side side, const Metric& metric, double reported,
                               const process::Exit& exit) {
  const bool is_rate = metric.unit == "/s";
  if ((metric.unit != "ms" && !is_rate) || !(reported > 0) ||
      contains(lowercase(metric.name), "cpu"))
    return reported;
  Evidence& evidence = evidence_[metric.name];
  const double time = is_rate ? 1 / reported : reported;
  if (!pair.lockstep) {
    evidence.proportions[side] = time / process::milliseconds(exit.ended - exit.started);
    return reported;
  }
  // Any other reading is half as large a part of a run that takes twice as long.
  if (pair.phase == Phase::kPilot && evidence.proportions[side] > 0)
    evidence.for_stopwatch +=
        std::log(time / exit.turns.elapsed_ms / evidence.proportions[side] * std::numbers::sqrt2);
  if (evidence.for_stopwatch < 0) return reported;
  return is_rate ? reported / exit.turns.share() : reported * exit.turns.share();
}

}  // namespace benchpair
