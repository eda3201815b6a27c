// A framework's benchmarks, which stop on their own and share one budget.

#include "common/artifact/serialize.hpp"
#include "common/report/json.hpp"
#include "common/support/log.hpp"
#include "test/unit/fake_sampler.hpp"

namespace benchpair::test {
namespace {

std::vector<Verdict> verdicts_of(const ScenarioResult& result) {
  std::vector<Verdict> verdicts;
  for (const auto& endpoint : result.endpoints) verdicts.push_back(endpoint.verdict());
  return verdicts;
}

using enum Verdict;

TEST(Benchmarks, EachStopsOnItsOwnAndTheOpenOneGetsTheTime) {
  const Scenario scenario =
      Framework{}.run({{.work = 1.2}, {}, {.work = 1.05, .noise = 0.02}, {.work = 1.1}});
  const auto result = result_of(scenario);
  EXPECT_THAT(verdicts_of(result), ElementsAre(kRegression, kPass, kInconclusive, kRegression));
  EXPECT_TRUE(result.is_sampled_as_declared());
  EXPECT_EQ(result.endpoints[1].pairs, 12);
  EXPECT_GT(result.endpoints[2].pairs, 80);
  EXPECT_NEAR(seconds_of(scenario), 30, 1);
  const Artifact artifact{.scenarios = {scenario}};
  EXPECT_EQ(report::json(analyze(read_artifact(write_artifact(artifact), "a.json"))),
            report::json(analyze(artifact)));
}

TEST(Benchmarks, FailFastEndsAtTheFirstRegression) {
  Framework framework;
  framework.decision.as<SequentialRules>().fail_fast = true;
  const auto result = result_of(framework.run({{.work = 1.2}, {.work = 1.07, .noise = 0.03}}));
  EXPECT_THAT(verdicts_of(result), ElementsAre(kRegression, kInconclusive));
  EXPECT_EQ(result.pairs, 8);
  EXPECT_THAT(notes_of(result), HasSubstr("--fail-fast"));
}

TEST(Benchmarks, FloorCountsCallsAndAPrecisionMustBeAskedFor) {
  EXPECT_EQ(result_of(Framework{}.run({{.noise = 0.01}})).pairs, 12);
  EXPECT_EQ(result_of(Framework{}.run({{.noise = 0.01, .calls = 1}})).pairs, 50);
  Framework precise;
  precise.decision.precision = 0.01;
  const Endpoint endpoint = result_of(precise.run({{.noise = 0.01}})).endpoints.front();
  EXPECT_GT(endpoint.pairs, 12);
  EXPECT_LE(endpoint.half_width, 0.01);
}

TEST(Benchmarks, OneThatWaitsTurnsToConsecutivePairsAlone) {
  for (const double shared_start_ms : {0, 200}) {
    const auto result =
        result_of(Framework{.shared_start_ms = shared_start_ms}.run({{}, {.sleep_ms = 10}, {}}));
    EXPECT_THAT(verdicts_of(result), ElementsAre(kPass, kRegression, kPass));
    EXPECT_TRUE(result.endpoints[0].lockstep);
    EXPECT_FALSE(result.endpoints[1].lockstep);
    EXPECT_NEAR(*result.endpoints[1].estimate, 1.1, 0.005);
    EXPECT_THAT(notes_of(result), HasSubstr("the head waits"));
  }
}

TEST(Benchmarks, SharedProcessStartsOnceForAllThatAreOpen) {
  const Scenario scenario =
      Framework{.shared_start_ms = 500}.run(std::vector<Program>(10, {.base_ms = 20}));
  EXPECT_EQ(result_of(scenario).verdict(), kPass);
  EXPECT_NEAR(seconds_of(scenario), 1.4 * static_cast<double>(scenario.pairs.size()) / 10, 0.1);
}

TEST(Benchmarks, OneWithoutPairsNeverPasses) {
  Scenario scenario = Framework{}.run({{}, {}});
  ASSERT_EQ(result_of(scenario).verdict(), kPass);
  std::erase_if(scenario.pairs, [](const Pair& pair) { return pair.part == 1; });
  EXPECT_EQ(result_of(scenario).verdict(), kInconclusive);
}

TEST(BudgetProperty, OneThatWasAskedForHoldsWithinATenth) {
  stats::Random random(6);
  for (int round = 0; round < 30; ++round) {
    Framework framework{.budget_stretches = false, .shared_start_ms = round % 2 == 0 ? 0.0 : 150.0};
    std::vector<Program> programs(1 + random.below(6));
    for (auto& program : programs) {
      program = {.base_ms = 20 + 300 * random.uniform(),
                 .work = 1 + 0.1 * random.uniform(),
                 .sleep_ms = random.below(4) == 0 ? 3.0 : 0.0,
                 .noise = 0.04,
                 .consecutive_noise = 0.1,
                 .seed = random.next()};
    }
    EXPECT_LE(seconds_of(framework.run(programs)), 33);
  }
}

TEST(Budget, OneThatCannotFitTheFewestPairsIsAnnouncedWithTheTime) {
  for (const bool stretches : {true, false}) {
    testing::internal::CaptureStderr();
    log::start("test");
    const Scenario scenario = Framework{.budget_stretches = stretches}.run({{.base_ms = 40'000}});
    EXPECT_THAT(
        testing::internal::GetCapturedStderr(),
        testing::ContainsRegex(
            stretches ? "12 pairs, which will take about 1[0-9]{3} s, and the budget is 600 s"
                      : "8 pairs, which will take about 8[0-9]{2} s, and the budget is 30 s"));
    EXPECT_EQ(result_of(scenario).verdict(), stretches ? kPass : kInconclusive);
  }
}

TEST(Budget, DefaultOneHasRoomForThirtyPairsOfAHarnessThatIsSlowToStart) {
  const Scenario scenario = Framework{}.run({{.base_ms = 2500, .work = 1.05, .noise = 0.05}});
  EXPECT_NEAR(seconds_of(scenario), 150, 15);
}

TEST(Budget, BenchmarkThatTakesMostOfItIsNamed) {
  testing::internal::CaptureStderr();
  log::start("test");
  std::ignore = Framework{.budget_stretches = false}.run({{.base_ms = 20}, {.base_ms = 2500}});
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("('1' takes 5.0 s a pair)"));
}

}  // namespace
}  // namespace benchpair::test
