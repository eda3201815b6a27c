// Scheduling and pairing, against a sampler that makes its times up.

#include "test/unit/fake_sampler.hpp"

namespace benchpair::test {
namespace {

TEST(TrialsProtocol, WarmsUpThenAlternatesWithTrialPlusPair) {
  const Scenario scenario = collected({.rules = TrialsRules{}});
  ASSERT_EQ(scenario.pairs.size(), 5 + 8 * 20);
  EXPECT_EQ(count_in(scenario, Phase::kWarmUp), 5);
  for (std::size_t i = 0; i < 160; ++i) {
    EXPECT_EQ(scenario.pairs[5 + i].trial, i / 20);
    EXPECT_EQ(scenario.pairs[5 + i].first, kSides.at((i / 20 + i % 20) % 2));
  }
}

TEST(TrialsProtocol, UnstableScenarioIsExtendedOnceUnlessRunsWereGiven) {
  const Scenario extended = collected({.rules = TrialsRules{}}, {.noise = 0.8});
  EXPECT_EQ(count_in(extended, Phase::kMeasure), 800);
  EXPECT_EQ(std::ranges::count(extended.pairs, 7, &Pair::trial), 100);
  EXPECT_EQ(count_in(collected({.rules = TrialsRules{.extended_runs = 20}}, {.noise = 0.8}),
                     Phase::kMeasure),
            160);
}

TEST(BlocksProtocol, CountNeverRisesWithTheEffect) {
  for (const double work : {1.0, 1.1, 2.0})
    EXPECT_EQ(count_in(collected({}, {.work = work, .noise = 0.1}), Phase::kMeasure), 20);
}

Program drifting(std::size_t one_in) {
  return {.twist = [=](Pair& pair, std::size_t index) {
    pair.samples.head->control_before = {1, 1, 5};
    pair.samples.head->control_after = {index % one_in == 0 ? 1.3 : 1.1};
  }};
}

TEST(BlocksProtocol, DriftedAttemptIsKeptAndRetriedInTheSameOrder) {
  const Scenario scenario = collected({}, drifting(4));
  EXPECT_EQ(scenario.pairs[4].rejected, Rejection::kDrift);
  EXPECT_EQ(scenario.pairs[5].first, scenario.pairs[4].first);
  EXPECT_EQ(result_of(scenario).pairs, 20);
  EXPECT_EQ(result_of(scenario).verdict(), Verdict::kPass);
}

TEST(BlocksProtocol, RunningOutOfAttemptsGivesTheRateAndAdvice) {
  const Scenario scenario = collected({BlocksRules{.max_attempts = 30}}, drifting(2));
  EXPECT_THAT(notes_of(result_of(scenario)),
              HasSubstr("15 of 30 attempts (50%) drifted by more than 15%; try"));
  EXPECT_EQ(result_of(scenario).verdict(), Verdict::kInconclusive);
}

TEST(Protocols, ChecksumMismatchFailsAtOnceAndSparesOtherScenarios) {
  const Program wrong{.twist = [](Pair& pair, std::size_t index) {
    pair.samples.head->checksum = index == 3 ? "x" : "";
  }};
  const auto scenarios = collect_all({}, {wrong, {}});
  EXPECT_EQ(scenarios[0].pairs.size(), 4);
  EXPECT_EQ(result_of(scenarios[0]).verdict(), Verdict::kFailure);
  EXPECT_EQ(result_of(scenarios[1]).verdict(), Verdict::kPass);
}

TEST(SequentialProtocol, StopsAtOnceForARegressionAndAfterFiftyForAPass) {
  EXPECT_EQ(count_in(collected(paired(Pairing::kConsecutive), {.work = 1.2}), Phase::kMeasure), 8);
  const Scenario same = collected(paired(Pairing::kConsecutive));
  EXPECT_EQ(count_in(same, Phase::kMeasure), 50);
  EXPECT_EQ(result_of(same).verdict(), Verdict::kPass);
}

TEST(SequentialProtocol, SpareTimeGoesToTheOpenScenario) {
  const Program close{.work = 1.05, .noise = 0.02};
  EXPECT_LT(collected(paired(Pairing::kConsecutive), close).pairs.size(), 150);
  const Scenario helped = collect_all(paired(Pairing::kConsecutive), {close, {}}).front();
  EXPECT_GT(helped.pairs.size(), 230);
  EXPECT_TRUE(result_of(helped).is_sampled_as_declared());
}

TEST(SequentialProtocol, OnlyTheDefaultBudgetStretchesForASlowCommand) {
  EXPECT_EQ(result_of(collected(paired(Pairing::kConsecutive), {.base_ms = 10'000})).verdict(),
            Verdict::kPass);
  EXPECT_FALSE(
      result_of(collect_all(paired(Pairing::kConsecutive), {{.base_ms = 10'000}}, false).front())
          .is_sampled_as_declared());
}

TEST(SequentialProtocol, AnalyzerAlwaysStopsWhereTheRunnerDid) {
  stats::Random random(4);
  for (int round = 0; round < 40; ++round) {
    const Program program{.base_ms = 20 + 400 * random.uniform(),
                          .work = 1 + 0.08 * random.uniform(),
                          .noise = 0.04 * random.uniform()};
    const Scenario scenario = collected(paired(Pairing::kAuto), program);
    const auto result = result_of(scenario);
    EXPECT_TRUE(result.is_sampled_as_declared()) << notes_of(result);
    EXPECT_EQ(result.pairs, std::ranges::count_if(scenario.pairs, [&](const Pair& pair) {
                return pair.phase == Phase::kMeasure &&
                       pair.lockstep == report::is_in_lockstep(result);
              }));
  }
}

TEST(AutoPairing, PicksLockstepAuditsItAndGatesCpuTime) {
  const Scenario scenario = collected(paired(Pairing::kAuto));
  const auto result = result_of(scenario);
  EXPECT_TRUE(report::is_in_lockstep(result));
  EXPECT_EQ(count_in(scenario, Phase::kPilot), 2);
  EXPECT_EQ(count_in(scenario, Phase::kAudit), 6);
  EXPECT_EQ(endpoint_of(result, "cpu").verdict(), Verdict::kPass);
  EXPECT_FALSE(endpoint_of(result, "wall").gated);
}

TEST(AutoPairing, LockstepThatSlowsBothSidesIsKeptOnlyWhereConsecutivePairsAreNoisy) {
  const auto is_in_lockstep = [](double slowing, double consecutive_noise) {
    const auto twist = [&](Pair& pair, std::size_t) {
      for (const Side side : kSides)
        pair.samples[side]->values[0][0] *= pair.lockstep ? slowing : 1;
    };
    const Calibration agreed{.harness = {{100}, {100}}, .ours = {{100}, {100}}};
    const ScenarioResult result = result_of(Framework{}.run(
        {{.consecutive_noise = consecutive_noise, .twist = twist, .calibration = agreed}}));
    EXPECT_EQ(result.verdict(), Verdict::kPass);
    return report::is_in_lockstep(result);
  };
  EXPECT_FALSE(is_in_lockstep(1.25, 0));
  EXPECT_TRUE(is_in_lockstep(1.25, 0.06));
  EXPECT_TRUE(is_in_lockstep(1.05, 0));
}

std::string reason_for(const Program& program) {
  const auto result = result_of(collected(paired(Pairing::kAuto), program));
  EXPECT_FALSE(report::is_in_lockstep(result));
  EXPECT_TRUE(result.is_sampled_as_declared());
  return report::pairing_reason(result);
}

TEST(AutoPairing, NamesEachReasonAgainstLockstep) {
  EXPECT_THAT(reason_for({.base_ms = 5}), HasSubstr("under 10 ms"));
  EXPECT_THAT(reason_for({.sleep_ms = 10}), HasSubstr("the head waits"));
  EXPECT_THAT(reason_for({.work = 6.6, .work_in_lockstep = 3.2}),
              HasSubstr("read the head as faster"));
  EXPECT_THAT(
      reason_for(
          {.twist = [](Pair& pair, std::size_t) { pair.samples.head->escaped = pair.lockstep; }}),
      HasSubstr("left its process group"));
  const auto clash = [](Pair& pair, std::size_t) {
    if (pair.lockstep) throw SideFailure(Side::kHead, "found the port taken");
  };
  EXPECT_THAT(reason_for({.twist = clash}), HasSubstr("failed when both ran at once"));
}

TEST(AutoPairing, FallsBackWhenTheAuditContradictsWhatThePilotMissed) {
  EXPECT_THAT(reason_for({.sleep_ms = 2}), HasSubstr("waits more than the other"));
  const Program masked{.work = 1.07, .work_in_lockstep = 1.03};
  EXPECT_THAT(reason_for(masked), HasSubstr("run one after the other they differed by"));
  EXPECT_EQ(result_of(collected(paired(Pairing::kAuto), masked)).verdict(), Verdict::kRegression);
}

TEST(AutoPairing, NeighbourIsNotTakenForWaiting) {
  const auto result = result_of(collected(paired(Pairing::kAuto), {.neighbour = 2}));
  EXPECT_TRUE(report::is_in_lockstep(result));
  EXPECT_EQ(result.verdict(), Verdict::kPass);
}

TEST(AutoPairing, NoisyAuditSeldomThrowsLockstepAway) {
  int kept = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const auto result =
        result_of(collected(paired(Pairing::kAuto), {.consecutive_noise = 0.1, .seed = seed}));
    kept += report::is_in_lockstep(result) && result.verdict() == Verdict::kPass ? 1 : 0;
  }
  EXPECT_GE(kept, 38);
}

TEST(AutoPairing, RegressionThatOnlyLockstepSeesIsNotReported) {
  const auto result =
      result_of(collected(paired(Pairing::kAuto), {.work = 1, .work_in_lockstep = 1.08}));
  EXPECT_FALSE(report::is_in_lockstep(result));
  EXPECT_EQ(result.verdict(), Verdict::kPass);
}

TEST(AutoPairing, LateFallBackKeepsTheLockstepEstimateAndGivesNoVerdict) {
  Decision decision = paired(Pairing::kAuto);
  decision.as<SequentialRules>().budget_seconds = 8;
  const auto escapes = [](Pair& pair, std::size_t index) {
    pair.samples.head->escaped = index >= 33;
  };
  const Scenario scenario = collect_all(decision, {{.twist = escapes}}, false).front();
  const auto result = result_of(scenario);
  EXPECT_GE(result.pairs, 28);
  EXPECT_EQ(result.verdict(), Verdict::kInconclusive);
  EXPECT_THAT(report::pairing_reason(result), HasSubstr("no room to start again"));
  EXPECT_LE(seconds_of(scenario), 8);
}

TEST(ForcedLockstep, NeverPassesAgainstTheAudit) {
  for (const Protocol protocol : {Protocol::kSequential, Protocol::kBlocks}) {
    Decision decision = paired(Pairing::kLockstep);
    decision.rules = default_rules(protocol);
    for (const Program& program :
         {Program{.sleep_ms = 19}, Program{.work = 1.2, .work_in_lockstep = 1}}) {
      const auto result = result_of(collected(decision, program));
      EXPECT_EQ(result.verdict(), Verdict::kInconclusive);
      EXPECT_EQ(endpoint_of(result, "cpu").doubt, Doubt::kAudit);
    }
  }
}

TEST(ForcedLockstep, ArtifactWithoutItsAuditDoesNotPass) {
  Scenario scenario = collected(paired(Pairing::kLockstep));
  ASSERT_EQ(result_of(scenario).verdict(), Verdict::kPass);
  std::erase_if(scenario.pairs, [](const Pair& pair) { return pair.phase == Phase::kAudit; });
  EXPECT_EQ(result_of(scenario).verdict(), Verdict::kInconclusive);
}

}  // namespace
}  // namespace benchpair::test
