#include "runner/measures/report_clock.hpp"

#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

process::Exit run_of(int milliseconds) {
  const auto length = static_cast<double>(milliseconds);
  return {.ended = Clock::time_point(std::chrono::milliseconds(milliseconds)),
          .turns = {.elapsed_ms = length, .own_ms = length / 2}};
}

/// What a reading of 200 in lockstep becomes, after a pilot in which the base timed its whole run,
/// and the head a sixth of it.
double after_pilot(PerSide<double> alone, PerSide<double> together) {
  ReportClock clock;
  const Metric metric{"wallMs", "wallMs", "ms"};
  for (const bool lockstep : {false, true}) {
    for (const Side side : kSides) {
      std::ignore =
          clock.factor_of_total({.phase = Phase::kPilot, .lockstep = lockstep}, side, metric,
                                (lockstep ? together : alone)[side],
                                run_of((side == Side::kBase ? 100 : 600) * (lockstep ? 2 : 1)));
    }
  }
  return 200 * clock.factor_of_total({.lockstep = true}, Side::kBase, metric, 200, run_of(200));
}

TEST(ReportClock, HalvesAStopwatchAndLeavesAnyOtherClock) {
  EXPECT_EQ(after_pilot({100, 100}, {200, 200}), 100);
  EXPECT_EQ(after_pilot({100, 100}, {100, 100}), 200);
}

TEST(ReportClock, NeighbourInAShortTimedPartDoesNotHideAStopwatch) {
  EXPECT_EQ(after_pilot({100, 300}, {200, 200}), 100);
}

TEST(ReportClock, MachineThatSpeedsUpDuringThePilotMisleadsAboutNoClock) {
  const Metric metric{"sort", "time", "ms"};
  // Of 100 calls, in a process that takes 170 ms at first, and then 100 ms of its own.
  const auto factor_after = [&](double alone, double together) {
    ReportClock clock;
    std::ignore = clock.factor_of_total({.phase = Phase::kPilot}, Side::kBase, metric, alone,
                                        run_of(170), 100);
    return clock.factor_of_total({.phase = Phase::kPilot, .lockstep = true}, Side::kBase, metric,
                                 together, run_of(200), 100);
  };
  EXPECT_EQ(factor_after(1.7, 2), 0.5) << "a stopwatch";
  EXPECT_EQ(factor_after(1.7, 1), 1) << "a CPU clock";
  EXPECT_EQ(factor_after(1, 1), 1) << "a time that is set by hand";
}

}  // namespace
}  // namespace benchpair::test
