// Two real processes take turns. Nothing here depends on how fast they run.

#include "runner/measures/report_line.hpp"
#include "runner/process/affinity.hpp"
#include "runner/process/run.hpp"
#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

process::Command workload(const Strings& steps) {
  process::Command command{.words = {BENCHPAIR_WORKLOAD}};
  command.words.insert(command.words.end(), steps.begin(), steps.end());
  return command;
}

std::vector<process::Outcome> take_turns(const process::Command& first,
                                         const process::Command& second,
                                         const process::Limits& limits = {}) {
  const std::array commands{first, second};
  return process::Running(process::chores(), commands, {limits, {process::allowed_cpus().back()}})
      .finish();
}

/// Turns of 0.5 ms after a first one of `first_ms`, with the other side's between them.
process::Turns taking_turns(double first_ms, int more) {
  process::Turns turns;
  turns.add(0, first_ms, first_ms);
  for (int i = 0; i < more; ++i) turns.add(turns.elapsed_ms + 0.5, turns.elapsed_ms + 1, 0.5);
  return turns;
}

TEST(Turns, UntimedStartFavoursNeitherTheSideThatBeginsNorTheOther) {
  // 0.3 ms are untimed. That is over in a whole first turn, but not in half of one.
  EXPECT_NEAR(8.2 * taking_turns(0.5, 8).share_of_last(8.2), 4.2, 1e-6);
  EXPECT_NEAR(7.45 * taking_turns(0.25, 8).share_of_last(7.45), 3.95, 1e-6);
}

TEST(Turns, LongUntimedStartHasTheAverageShareAndAnotherClockNone) {
  const process::Turns turns = taking_turns(0.5, 99);
  EXPECT_NEAR(turns.share_of_last(10), 50 / 99.5, 1e-9);
  EXPECT_EQ(turns.share_of_last(200), 1);
}

TEST(Lockstep, EachSideWorksOnlyBetweenBeingResumedAndTheOthersTurn) {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "trace";
  take_turns(workload({"trace", file, "a", "50000"}), workload({"trace", file, "b", "50000"}));
  const std::string trace = read_file(file);
  int handed_over = 0;
  int cut_in = 0;
  for (std::size_t i = 1; i < trace.size(); ++i) {
    if (std::tolower(trace[i]) == std::tolower(trace[i - 1])) continue;
    ++(std::isupper(trace[i]) != 0 ? handed_over : cut_in);
  }
  EXPECT_GT(handed_over, 10) << trace;
  // A stop may land inside a write, which then ends in the other side's turn.
  EXPECT_LT(cut_in, handed_over / 2) << trace;
}

double real_reading(const process::Outcome& outcome) {
  return read_report(Side::kHead, outcome.output).value().values.front().second *
         outcome.exit.turns.share();
}

TEST(Lockstep, LongerTurnsAreFewer) {
  const auto turns_of = [](double turn_ms) {
    const TemporaryFolder folder;
    const std::string file = folder.path() / "trace";
    take_turns(workload({"trace", file, "a", "50000"}), workload({"trace", file, "b", "50000"}),
               {.turn_ms = turn_ms});
    return std::ranges::count_if(read_file(file),
                                 [](char mark) { return std::isupper(mark) != 0; });
  };
  EXPECT_GT(turns_of(0.6), 3 * turns_of(60));
}

TEST(Lockstep, StandInKeepsTheSurvivorAtHalfOfTheCpu) {
  const auto outcomes =
      take_turns(workload({"spin", "1000"}), workload({"start", "spin", "100000", "report"}),
                 {.stand_in = true});
  const process::Exit& survivor = outcomes[1].exit;
  EXPECT_LT(survivor.turns.share(), 0.55);
  EXPECT_NEAR(real_reading(outcomes[1]) / survivor.cpu_ms, 1, 0.25);
}

TEST(Lockstep, ChildrensWorkIsTheSidesOwnAndSleepIsWaiting) {
  const process::Command script{
      .words = {"sh", "-c", R"(for i in 1 2 3 4; do "$0" spin 20000; done)", BENCHPAIR_WORKLOAD}};
  const auto outcomes = take_turns(script, workload({"sleep", "500"}));
  const process::Exit& busy = outcomes[0].exit;
  EXPECT_NEAR(busy.turns.own_ms / busy.cpu_ms, 1, 0.4);
  EXPECT_LT(busy.turns.waited_ms, busy.cpu_ms / 4);
  EXPECT_GT(outcomes[1].exit.turns.waited_ms, 50);
}

TEST(Lockstep, OnAllCpusASidesTimeIsItsTurnsHoweverManyThreadsWork) {
  const process::Command two = workload({"start", "both", "100000", "report"});
  const std::array commands{two, two};
  process::Running running(process::chores(), commands, {{.stand_in = true}});
  for (const auto& outcome : running.finish()) {
    // By CPU time, it would be twice as much.
    EXPECT_LT(outcome.exit.turns.share(), 0.6);
    EXPECT_GT(outcome.exit.turns.share(), 0.1);
  }
}

TEST(Lockstep, OnAllCpusAChildThatLeavesTheGroupIsNotLeftStopped) {
  const process::Command leaving = workload({"detach", "50000"});
  const std::array commands{leaving, leaving};
  process::Running running(process::chores(), commands, {{.timeout_seconds = 20}});
  for (const auto& outcome : running.finish()) {
    EXPECT_EQ(outcome.exit.ending, process::Ending::kExited);
    EXPECT_TRUE(outcome.exit.escaped);
  }
}

TEST(Lockstep, NeighbourOnTheSameCpuIsNotWaiting) {
  process::Supervisor second;
  const process::Command endless = workload({"spin", "99999999"});
  const process::Running neighbour(second, {&endless, 1},
                                   {.cpus = {process::allowed_cpus().back()}});
  for (const auto& outcome : take_turns(workload({"spin", "30000"}), workload({"spin", "30000"})))
    EXPECT_LT(outcome.exit.turns.waited_ms, outcome.exit.cpu_ms / 10);
}

}  // namespace
}  // namespace benchpair::test
