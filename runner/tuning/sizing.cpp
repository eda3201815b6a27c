// How many iterations a reading has.

#include <algorithm>
#include <cmath>

#include "runner/tuning/tuning.hpp"

namespace benchpair::tuning {
namespace {

/// With its untimed work, a reading may take this many times as long as it should.
constexpr double kMostWallOverTimed = 8;
/// Less than this, lost once in a reading, moves no figure by much.
constexpr double kNegligibleMs = 1;
/// As long as Go lets a benchmark run.
constexpr double kLongestReadingMs = 1000;
/// With fewer, a parallel benchmark's CPUs are idle for much of a reading.
constexpr double kCallsForEachCpu = 4;

double wanted_iterations(const Subject& subject, double cost) {
  return subject.cpus * std::ceil(subject.dose.reading_ms / std::max(cost, 1e-7) / subject.cpus);
}

/// One run on each side, and the worse of what they show.
struct Rung {
  double first_cost = 0;
  double least_cost = 0;
  double calls = 0;
  double process_ms = 0;
};

class Ladder {
 public:
  Ladder(const Tuning& tuning, Subject& subject) : tuning_(tuning), subject_(subject) {}

  void climb() {
    Rung rung = run(1, 1);
    start_ms_ = rung.process_ms;
    // A first pair and one couple are the least that shows a change.
    subject_.is_out_of_time = !tuning_.has_time() || 6 * start_ms_ > 1000 * tuning_.budget_seconds;
    if (subject_.is_out_of_time || rung.calls == 0) return;
    subject_.dose.iterations = 1;
    if (rung.least_cost > kNegligibleMs) {
      rung = run(1, 3);
      subject_.cold_ms = rung.first_cost - rung.least_cost;
      if (subject_.cold_ms > rung.least_cost) subject_.dose.warm_ups = 1;
    }
    once_ms_ = rung.least_cost;
    if (subject_.cpus > 1)
      subject_.dose.reading_ms =
          std::clamp(kCallsForEachCpu * once_ms_, subject_.dose.reading_ms, kLongestReadingMs);
    if (once_ms_ < kLongestReadingMs || subject_.cpus > 1) climb_from(once_ms_);
    subject_.dose.warm_ups = 0;
  }

 private:
  Rung run(double iterations, std::size_t readings, double cost = 0) {
    Dose dose = subject_.dose;
    dose.iterations = static_cast<std::uint64_t>(iterations);
    dose.reading_ms = std::max(iterations * cost, 1e-6);
    dose.readings = readings;
    dose.is_series = true;
    Rung worse;
    for (const Side side : tuning_.sides) {
      const Trace trace = tuning_.bench.run_dosed(side, {{subject_.name, dose}})[subject_.name];
      worse.process_ms = std::max(worse.process_ms, trace.process_ms);
      if (std::isinf(trace.process_ms)) break;
      if (trace.calls() == 0) continue;
      worse.first_cost = std::max(worse.first_cost, trace.costs.front());
      worse.least_cost = std::max(worse.least_cost, std::ranges::min(trace.costs));
      worse.calls = std::max(worse.calls, trace.counts.front());
    }
    return worse;
  }

  [[nodiscard]] double most_wall_ms() const {
    return std::max(kMostWallOverTimed * subject_.dose.reading_ms, 2 * start_ms_);
  }

  void climb_from(double cost) {
    // It may be set-up inside the timer, which more iterations would spread.
    const bool may_be_set_up = once_ms_ > kNegligibleMs;
    double done = 1;
    // At most, for each iteration.
    double wall_ms = start_ms_;
    // While the cost falls, it is mostly what a reading pays once, and says little of a longer one.
    bool is_level = false;
    while (true) {
      const double wanted = wanted_iterations(subject_, cost);
      subject_.most_iterations = std::clamp(std::floor(most_wall_ms() / wall_ms), done, 1e9);
      double next = std::min(wanted, subject_.most_iterations);
      if (may_be_set_up && done == 1) {
        next = std::max(next, subject_.cpus > 1 ? subject_.cpus : 3.0);
      } else if (next < 2 * done || (next == wanted && is_level && !may_be_set_up)) {
        subject_.dose.iterations = static_cast<std::uint64_t>(next);
        subject_.is_mostly_untimed = next < wanted / 2;
        if (subject_.is_mostly_untimed) subject_.dose.reading_ms = next * cost;
        return;
      }
      const Rung rung = run(next, 1, cost);
      if (rung.calls == 0) return;
      done = next;
      is_level = 2 * rung.least_cost > cost;
      cost = rung.least_cost;
      // A process's start varies by a tenth.
      wall_ms = std::max(rung.process_ms - 0.9 * start_ms_, 0.1 * start_ms_) /
                (std::max(rung.calls, 1.0) * static_cast<double>(1 + subject_.dose.warm_ups));
      if (may_be_set_up && once_ms_ > 2 * cost)
        subject_.dose.reading_ms =
            std::clamp(10 * once_ms_, subject_.dose.reading_ms, kLongestReadingMs);
    }
  }

  const Tuning& tuning_;
  Subject& subject_;
  /// Of a process with one iteration; and what the harness read for that one once it was warm.
  double start_ms_ = 0;
  double once_ms_ = 0;
};

}  // namespace

void size_by_steps(const Tuning& tuning, Subject& subject) {
  Ladder(tuning, subject).climb();
}

void shorten_for(double cost, Subject& subject) {
  if (subject.is_as_written) return;
  subject.dose.iterations = std::min(subject.dose.iterations,
                                     static_cast<std::uint64_t>(wanted_iterations(subject, cost)));
}

void size_from(const PerSide<Trace>& traces, Subject& subject) {
  double iterations = HUGE_VAL;
  for (const Side side : kSides) {
    const Trace& trace = traces[side];
    if (trace.calls() == 0) continue;
    iterations =
        std::min({iterations, wanted_iterations(subject, trace.cost()), subject.most_iterations});
    if (trace.wall_ms > 0)
      iterations = std::min(iterations, std::ceil(kMostWallOverTimed * subject.dose.reading_ms *
                                                  trace.calls() / trace.wall_ms));
  }
  if (!std::isinf(iterations)) subject.dose.iterations = static_cast<std::uint64_t>(iterations);
}

}  // namespace benchpair::tuning
