// Regressions that are the luck of code layout, with a sampler that makes that luck up.

#include <set>

#include "common/analysis/layouts.hpp"
#include "common/artifact/serialize.hpp"
#include "common/report/json.hpp"
#include "runner/layouts/linkers.hpp"
#include "runner/layouts/shifted_builds.hpp"
#include "runner/sampling/round_sampler.hpp"
#include "test/unit/fake_sampler.hpp"

namespace benchpair::test {
namespace {

/// The factor on a side's time in the plain build, and then in each layout.
using Luck = PerSide<std::array<double, 5>>;
/// The same four speeds on both sides, at other offsets.
constexpr Luck kUnluckyHead{{1, 1, 1.3, 1, 1.1}, {1.3, 1.3, 1, 1.1, 1}};

Program with_luck(Program program, const Luck& luck = kUnluckyHead) {
  program.twist = [luck](Pair& pair, std::size_t) {
    for (const Side side : kSides) {
      const double factor = luck[side].at(pair.layout);
      for (auto& readings : pair.samples[side]->values) {
        for (double& reading : readings) reading *= factor;
      }
      for (auto& span : pair.samples[side]->spans)
        span = {span.timed_ms * factor, span.own_ms * factor};
    }
  };
  return program;
}

/// Samples as bench-run does under `layouts = "auto"`.
Scenario confirmed(const std::vector<Program>& programs,
                   Decision decision = paired(Pairing::kAuto)) {
  const bool is_command = programs.size() == 1;
  Scenario record{.name = "one",
                  .measure = is_command ? "exit" : "go",
                  .cpus = {0},
                  .decision = std::move(decision)};
  record.decision.gates = {{is_command ? "wall" : "time"}};
  record.decision.layouts = kAutoLayouts;
  record.decision.resamples = 2000;
  auto sampler = std::make_shared<FakeSampler>(programs);
  Ledger ledger;
  collect({{&record, 1, true, [&] { return sampler; }}}, ledger);
  const std::vector<std::size_t> benchmarks =
      parts_to_confirm(record, examine(Artifact{.scenarios = {record}}).scenarios.front());
  if (benchmarks.empty()) return record;
  record.layouts = {draw_shifts(1, kLayoutsToConfirm), 1};
  Scenario view;
  const auto in_rounds = [&] {
    return std::make_shared<RoundSampler>(
        *sampler, record, benchmarks, [](std::size_t) {}, ledger, 1);
  };
  collect({{&view, 1, true, in_rounds}}, ledger);
  return record;
}

TEST(Layouts, LuckAloneIsAPassThatSaysHowSlowThePlainBuildIs) {
  const Scenario scenario = confirmed({with_luck({})});
  const ScenarioResult result = result_of(scenario);
  const Endpoint cpu = endpoint_of(result, "cpu");
  EXPECT_EQ(result.verdict(), Verdict::kPass);
  EXPECT_EQ(result.layouts, 4);
  EXPECT_NEAR(*cpu.estimate, 1, 0.003);
  EXPECT_NEAR(*cpu.plain_estimate, 1.3, 0.005);
  EXPECT_THAT(reason_of(result, "cpu"),
              testing::ContainsRegex("plain build is (29|30).* slower by code layout alone"));
  const Artifact artifact{.scenarios = {scenario}};
  EXPECT_EQ(report::json(analyze(read_artifact(write_artifact(artifact), "a.json"))),
            report::json(analyze(artifact)));
}

TEST(Layouts, EstimateIsTheRatioOfTheMeansAndNotTheMeanOfTheRatios) {
  // (1 + 1 + 1 + 3) / (2 + 1 + 1 + 1) = 1.2, where the ratios have a mean of 1.375 and a median
  // of 1.
  const Luck luck{{1, 2, 1, 1, 1}, {3, 1, 1, 1, 3}};
  const ScenarioResult result = result_of(confirmed({with_luck({}, luck)}));
  const Endpoint cpu = endpoint_of(result, "cpu");
  EXPECT_NEAR(*cpu.estimate, 1.2, 0.005);
  EXPECT_EQ(cpu.verdict(), Verdict::kRegression);
  EXPECT_EQ(reason_of(result, "cpu"), "confirmed over 4 code layouts");
}

TEST(Layouts, EveryRoundHasEachLayoutOnceInADrawnOrder) {
  std::vector<std::size_t> layouts;
  for (const auto& pair : confirmed({with_luck({})}).pairs) {
    if (pair.layout > 0) layouts.push_back(pair.layout);
  }
  ASSERT_EQ(layouts.size() % 4, 0);
  std::set<std::size_t> firsts;
  for (std::size_t i = 0; i < layouts.size(); i += 4) {
    EXPECT_THAT(std::span(layouts).subspan(i, 4), testing::UnorderedElementsAre(1, 2, 3, 4));
    firsts.insert(layouts[i]);
  }
  EXPECT_GT(firsts.size(), 1);
}

TEST(Layouts, OnlyBenchmarksThatRegressedAreSampledAgain) {
  const Scenario scenario = confirmed({{}, with_luck({}), {.work = 0.9}, with_luck({.work = 1.1})});
  EXPECT_THAT(parts_in_layouts(scenario), ElementsAre(1, 3));
  const ScenarioResult result = result_of(scenario);
  EXPECT_EQ(endpoint_of(result, "0").layouts, 1);
  EXPECT_EQ(endpoint_of(result, "1").verdict(), Verdict::kPass);
  EXPECT_EQ(endpoint_of(result, "3").verdict(), Verdict::kRegression);
  EXPECT_NEAR(*endpoint_of(result, "3").estimate, 1.1, 0.005);
  EXPECT_THAT(parts_in_layouts(confirmed({{}, {}})), testing::IsEmpty());
}

TEST(Layouts, FailFastGoesOnWhenItsRegressionWasLuck) {
  Decision decision = paired(Pairing::kAuto);
  decision.as<SequentialRules>().fail_fast = true;
  const auto result =
      result_of(confirmed({with_luck({}), {.work = 1.08, .noise = 0.02}}, decision));
  EXPECT_EQ(endpoint_of(result, "1").verdict(), Verdict::kRegression);
}

TEST(Layouts, BlocksConfirmsByItsOwnRules) {
  const auto result = result_of(confirmed({with_luck({})}, {}));
  EXPECT_EQ(result.verdict(), Verdict::kPass);
  EXPECT_EQ(result.pairs, 4 * 20);
}

TEST(Layouts, WhatIsCutShortUnbalancedOrUnmovedTakesNoRegressionBack) {
  const Scenario whole = confirmed({with_luck({.noise = 0.02})});
  ASSERT_EQ(result_of(whole).verdict(), Verdict::kPass);
  const auto expect_regression = [](const Scenario& scenario) {
    const ScenarioResult result = result_of(scenario);
    EXPECT_EQ(result.verdict(), Verdict::kRegression);
    EXPECT_EQ(result.layouts, 1);
    EXPECT_THAT(notes_of(result), HasSubstr("code layout was not ruled out"));
  };
  Scenario cut_short = whole;
  cut_short.pairs.resize(whole.pairs.size() - 20);
  expect_regression(cut_short);
  Scenario one_layout = whole;
  for (auto& pair : one_layout.pairs) pair.layout = std::min<std::size_t>(pair.layout, 1);
  expect_regression(one_layout);
  Scenario unmoved = confirmed({with_luck({.work = 1.2})});
  unmoved.layouts.moved = 0.3;
  expect_regression(unmoved);
}

TEST(Layouts, DoubtThatThePlainBuildSharesLeavesNeitherItsRegressionNorAPass) {
  for (const auto& [work, verdict] :
       {std::pair{1.0, Verdict::kInconclusive}, {1.2, Verdict::kRegression}}) {
    Scenario edited = confirmed({with_luck({.work = work})});
    Scenario shared = edited;
    edited.text = BenchmarkText::kOwn;
    shared.shared.push_back({Sharing::Kind::kPackage, "left-pad"});
    for (const Scenario& scenario : {edited, shared}) {
      const ScenarioResult result = result_of(scenario);
      EXPECT_EQ(result.verdict(), verdict);
      EXPECT_NEAR(*endpoint_of(result, "cpu").estimate, work, 0.005);
    }
  }
}

TEST(Layouts, DecisionWithoutLayoutsIgnoresTheirPairs) {
  Scenario scenario = confirmed({with_luck({})});
  scenario.decision.layouts = 1;
  EXPECT_EQ(result_of(scenario).verdict(), Verdict::kRegression);
}

TEST(LayoutsProperty, IntervalCoversTheRatioOfTheMeans) {
  int misses = 0;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const Program program = with_luck({.work = 1.12, .noise = 0.04, .seed = seed});
    const Endpoint cpu =
        endpoint_of(result_of(confirmed({program}, paired(Pairing::kLockstep))), "cpu");
    ASSERT_EQ(cpu.layouts, 4);
    misses += cpu.interval->low > 1.12 || cpu.interval->high < 1.12 ? 1 : 0;
  }
  EXPECT_LE(misses, 2);
}

TEST(LayoutsProperty, EveryFourShiftsCoverACacheLine) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const std::vector<std::size_t> shifts = draw_shifts(seed, 8);
    EXPECT_THAT(draw_shifts(seed, 4), testing::ElementsAreArray(shifts.data(), 4));
    EXPECT_EQ((shifts[1] - shifts[0]) % 64, 32);
    std::multiset<std::size_t> offsets;
    for (const std::size_t shift : shifts) offsets.insert(shift % 64);
    EXPECT_THAT(offsets, ElementsAre(0, 0, 16, 16, 32, 32, 48, 48));
  }
  EXPECT_NE(draw_shifts(1, 4), draw_shifts(2, 4));
}

TEST(Linkers, AreKnownByTheirNames) {
  for (const char* name : {"/usr/bin/x86_64-linux-gnu-ld.bfd", "/bin/ld", "/lib/llvm-14/bin/lld",
                           "/bin/rust-lld", "/bin/mold", "/go/pkg/tool/linux_amd64/link"})
    EXPECT_TRUE(is_linker(name)) << name;
  for (const char* name :
       {"/lib/ld-linux-x86-64.so.2", "/usr/bin/link", "/usr/bin/ldd", "/bin/build"})
    EXPECT_FALSE(is_linker(name)) << name;
}

TEST(Layouts, RoundsThatEndUndecidedLeaveTheRegression) {
  const ScenarioResult result = result_of(confirmed({with_luck({.work = 1.05, .noise = 0.02})}));
  EXPECT_EQ(result.verdict(), Verdict::kRegression);
  EXPECT_THAT(notes_of(result), HasSubstr("the pairs in other layouts gave no verdict"));
}

TEST(Layouts, BaseThatDidNotGetItsCpusInTheRoundsTakesNoRegressionBack) {
  Scenario scenario = confirmed({with_luck({})}, paired(Pairing::kConsecutive));
  scenario.cpus = {0, 1};
  scenario.pairs.front().samples.base->threads = 2;
  for (const auto& [in_rounds, verdict] :
       {std::pair{2.0, Verdict::kPass}, {1.0, Verdict::kRegression}}) {
    for (auto& pair : scenario.pairs)
      pair.samples.base->cpus_used = pair.layout > 0 ? in_rounds : 2;
    EXPECT_EQ(result_of(scenario).verdict(), verdict);
  }
}

}  // namespace
}  // namespace benchpair::test
