#include "common/analysis/heap.hpp"

#include <gmock/gmock.h>

#include "common/analysis/analyze.hpp"
#include "common/artifact/serialize.hpp"
#include "common/stats/random.hpp"
#include "common/suite/suite.hpp"
#include "runner/heap/trace.hpp"

namespace benchpair {
namespace {

HeapCount count_of_allocations(double allocations) {
  return {.run = {1, {allocations}}};
}

/// A command under that gate, with four pairs of times, and the counts that `draw` gives.
Artifact counted_command(const std::string& gate, std::size_t pairs,
                         const std::function<double(Side, std::size_t)>& draw) {
  Scenario scenario{
      .name = "work",
      .measure = "exit",
      .decision = parse_suite("command = 'x'\ngate = " + gate, "suite").scenarios.front().decision};
  scenario.metrics = {{.name = "wall", .quantity = "wall", .unit = "ms"}};
  for (std::size_t i = 0; i < 4; ++i)
    scenario.pairs.push_back(
        {.first = kSides.at(i % 2), .samples = {Sample{{{1}}}, Sample{{{9}}}}});
  HeapSeries& series = scenario.heap.emplace_back();
  for (std::size_t i = 0; i < pairs; ++i) {
    for (const Side side : kSides)
      series.counts[side].push_back(count_of_allocations(draw(side, i)));
  }
  return read_artifact(write_artifact({.scenarios = {scenario}}), "artifact");
}

Verdict verdict_on_counts(const std::string& gate, std::size_t pairs, double base, double head) {
  return analyze(counted_command(
                     gate, pairs,
                     [&](Side side, std::size_t) { return side == Side::kBase ? base : head; }))
      .verdict;
}

TEST(HeapCount, DifferenceOfTwoRunsLeavesOutWhatHappensOnce) {
  // A set-up of 5,000 allocations, and calls that make 12, keep 8 bytes and need 100 at once.
  const HeapCount count{.run = {200, {7400, std::nullopt, 1692}},
                        .shorter = HeapRun{100, {6200, std::nullopt, 892}}};
  EXPECT_EQ(count.figure(HeapFigure::kAllocations), 12);
  EXPECT_EQ(count.figure(HeapFigure::kAllocated), std::nullopt);
  EXPECT_EQ(count.figure(HeapFigure::kPeak), 100);
}

TEST(HeapCount, GosRoundedFiguresGiveTheTrueOneWhateverTheSetUp) {
  for (const int set_up : {0, 1, 500, 1000, 1200, 98765}) {
    const int each = (set_up + 12 * 1000) / 1000;
    const HeapCount count{{1000, {each * 1000}}, HeapRun{1, {set_up + 12}}, true};
    EXPECT_EQ(count.figure(HeapFigure::kAllocations), 12) << set_up;
  }
}

TEST(HeapGate, ExactFigureIsDecidedByFourPairsAndNoFewer) {
  EXPECT_EQ(verdict_on_counts("'allocations'", 4, 100, 105), Verdict::kPass);
  EXPECT_EQ(verdict_on_counts("'allocations'", 4, 100, 106), Verdict::kRegression);
  EXPECT_EQ(verdict_on_counts("'allocations'", 4, 0, 0), Verdict::kPass);
  EXPECT_EQ(verdict_on_counts("'allocations'", 4, 0, 1), Verdict::kRegression);
  EXPECT_EQ(verdict_on_counts("{ allocations = '0%' }", 4, 1e6, 1e6 + 1), Verdict::kRegression);
  for (const std::size_t pairs : {0U, 1U, 3U}) {
    EXPECT_EQ(verdict_on_counts("'allocations'", pairs, 100, 100), Verdict::kInconclusive);
    EXPECT_EQ(verdict_on_counts("'allocations'", pairs, 0, 0), Verdict::kInconclusive);
  }
}

TEST(HeapGate, FigureThatTheArtifactLacksNeverPasses) {
  EXPECT_EQ(verdict_on_counts("'peak-heap'", 20, 100, 100), Verdict::kInconclusive);
  Artifact artifact = counted_command("'allocations'", 4, [](Side, std::size_t) { return 1; });
  artifact.scenarios.front().heap.clear();
  EXPECT_EQ(analyze(artifact).verdict, Verdict::kInconclusive);
}

TEST(HeapGate, FigureThatVariesGoesThroughStatistics) {
  stats::Random random(1);
  const auto verdict = [&](const char* gate, std::size_t pairs, double ratio, double every_fourth) {
    return analyze(counted_command(gate, pairs,
                                   [&](Side side, std::size_t i) {
                                     return (1000 + 10 * random.uniform()) *
                                            (side == Side::kBase ? 1
                                             : i % 4 == 3        ? every_fourth
                                                                 : ratio);
                                   }))
        .verdict;
  };
  EXPECT_EQ(verdict("'allocations'", 4, 1, 1), Verdict::kInconclusive);
  EXPECT_EQ(verdict("'allocations'", 20, 1, 1), Verdict::kPass);
  EXPECT_EQ(verdict("'allocations'", 20, 1.1, 1.1), Verdict::kRegression);
  EXPECT_EQ(verdict("'allocations'", 40, 1, 3), Verdict::kInconclusive);
  EXPECT_EQ(verdict("'allocations:exact'", 20, 1, 1), Verdict::kFailure);
}

/// Readings of a clock, each so many ns and allocations after the one before.
heap::Trace trace_of_gaps(const std::vector<std::pair<int, int>>& gaps) {
  heap::Trace trace{.marks = {{}}};
  for (const auto& [nanoseconds, allocations] : gaps) {
    heap::Mark mark = trace.marks.back();
    mark.nanoseconds += nanoseconds;
    mark.allocations += allocations;
    trace.marks.push_back(mark);
  }
  return trace;
}

std::optional<double> allocations_lasting(const heap::Trace& trace,
                                          const std::vector<Stretch>& readings) {
  const heap::TimedPart part = heap::find_timed_part(trace.marks, {.readings = readings});
  return part.windows.empty() ? std::nullopt : totals_of(trace, part)[HeapFigure::kAllocations];
}

TEST(TimedPart, IsTheReadingsOfTheClockThatAddUpToTheHarnesssTime) {
  const heap::Trace trace = trace_of_gaps(
      {{9000, 5000}, {1000, 1}, {730, 70}, {2000, 2}, {410, 70}, {4000, 4}, {50, 900}});
  EXPECT_EQ(allocations_lasting(trace, {{0.004}}), 4);
  // With a pause for each call's set-up; and with a benchmark that reads the clock itself.
  EXPECT_EQ(allocations_lasting(trace, {{0.007}}), 7);
  EXPECT_EQ(allocations_lasting(trace, {{0.00641}}), 76);
  EXPECT_EQ(allocations_lasting(trace, {{0.00555}}), std::nullopt);
}

TEST(TimedPart, LaterReadsThatAddUpByChanceAreNotTakenForIt) {
  const heap::Trace trace = trace_of_gaps({{500, 3}, {90, 70}, {200, 70}, {40, 70}, {300, 70}});
  EXPECT_EQ(allocations_lasting(trace, {{0.0005}}), 3);
}

TEST(TimedPart, PausesThatAddUpByChanceAreNotTakenForIt) {
  std::vector<std::pair<int, int>> gaps{{700, 9}};
  for (const int pause : {10, 10, 10, 10, 450}) gaps.insert(gaps.end(), {{pause, 70}, {100, 1}});
  // With the pause of 450 ns, this makes 500 as well.
  gaps.emplace_back(50, 70);
  const heap::Trace trace = trace_of_gaps(gaps);
  EXPECT_EQ(allocations_lasting(trace, {{0.0007}, {0.0005}}), 5);
}

}  // namespace
}  // namespace benchpair
