// What keeps sampled results from a pass that they have not earned.

#include "common/artifact/serialize.hpp"
#include "test/unit/fake_sampler.hpp"

namespace benchpair::test {
namespace {

Scenario reported(const PerSide<stats::Values>& cycles, const char* unit = "ms",
                  std::size_t pairs = 200) {
  Scenario scenario = scenario_of({}, paired(Pairing::kConsecutive));
  scenario.metrics.front().unit = unit;
  for (std::size_t i = 0; i < pairs; ++i) {
    scenario.pairs.push_back({.first = kSides.at(i % 2),
                              .seconds = 0.2,
                              .samples = {sample_of({cycles.base[i % cycles.base.size()]}),
                                          sample_of({cycles.head[i % cycles.head.size()]})}});
  }
  return scenario;
}

TEST(Mean, SlowMinorityThatAddsMoreThanTheThresholdIsNoPass) {
  const ScenarioResult result =
      result_of(reported({{100, 100.2, 99.8}, {100, 100, 124, 100, 100, 124, 100, 100, 100, 124}}));
  EXPECT_EQ(result.ground, Ground::kSuspicion);
  EXPECT_EQ(result.endpoints.front().doubt, Doubt::kTail);
  EXPECT_NEAR(result.endpoints.front().mean->estimate, 1.072, 1e-3);
  EXPECT_THAT(reason_of(result), HasSubstr("the head's mean is 7.2% slower"));
}

TEST(Mean, SlowMinorityThatAddsLessPasses) {
  EXPECT_EQ(
      result_of(reported({{100}, {100, 100, 100, 100, 124, 100, 100, 100, 100, 100}})).verdict(),
      Verdict::kPass);
}

TEST(Mean, OfARateIsThatOfTheTimeItTakes) {
  // The mean rate is 4.5% lower, and the mean time 8.2% longer.
  Scenario scenario = reported({{100}, {100, 100, 100, 100, 55, 100, 100, 100, 100, 100}}, "ops/s");
  scenario.metrics.front().better = Direction::kHigher;
  EXPECT_EQ(result_of(scenario).ground, Ground::kSuspicion);
}

TEST(Mean, HoldsALimitToo) {
  Scenario scenario = reported({{100, 100, 124}, {100, 100, 124}});
  scenario.decision.gates.front().max = 105;
  EXPECT_EQ(endpoint_of(result_of(scenario), "wall").verdict(), Verdict::kPass);
  EXPECT_EQ(endpoint_of(result_of(scenario), "wall max").verdict(), Verdict::kInconclusive);
}

TEST(Mean, OneStallIsForgivenAtTheBudgetAndHidesNothingOnTheBase) {
  stats::Values stalls_once(200, 100);
  stalls_once[7] = 5000;
  const ScenarioResult forgiven = result_of(reported({{100}, stalls_once}));
  EXPECT_EQ(forgiven.verdict(), Verdict::kPass);
  EXPECT_EQ(forgiven.pairs, 200);
  EXPECT_EQ(result_of(reported({stalls_once, {100, 100, 124}})).verdict(), Verdict::kInconclusive);
}

TEST(Zeros, OneDoesNotHideAGrowthAndFlickeringIsNoRegression) {
  for (const char* unit : {"B", "ms"})
    EXPECT_EQ(result_of(reported({{1, 1, 1, 0, 1, 1, 1, 1}, {4096}}, unit)).verdict(),
              Verdict::kRegression);
  EXPECT_EQ(result_of(reported({{9, 9, 9, 0, 9}, {9, 9, 9, 0, 9}}, "B")).verdict(), Verdict::kPass);
  EXPECT_EQ(result_of(reported({{0}, {0, 0, 0, 0, 0, 0, 0, 0, 0, 4096}}, "B")).verdict(),
            Verdict::kInconclusive);
  EXPECT_EQ(result_of(reported({{9, 9, 9, 0, 9}, {9, 9, 9, 0, 9}})).ground, Ground::kBadSamples);
}

TEST(Clash, AfterACleanLockstepPairIsAFailure) {
  const auto crashing_at = [](std::size_t first) {
    return collected(paired(Pairing::kAuto), {.twist = [=](Pair& pair, std::size_t index) {
                       if (pair.lockstep && index == first)
                         throw SideFailure(Side::kHead, "crashed with signal 11");
                     }});
  };
  EXPECT_EQ(result_of(crashing_at(1)).verdict(), Verdict::kPass);
  EXPECT_THAT(report::failures(result_of(crashing_at(19)).findings),
              ElementsAre(HasSubstr("crashed with signal 11")));

  // An earlier release went on after it.
  Scenario forgiven = collected(paired(Pairing::kAuto));
  forgiven.pairs.push_back({.lockstep = true, .rejected = Rejection::kClash});
  EXPECT_EQ(result_of(forgiven).verdict(), Verdict::kFailure);
}

TEST(Audit, ContradictionLeavesARegressionThatBothPairingsSee) {
  EXPECT_EQ(
      result_of(collected(paired(Pairing::kLockstep), {.work = 1.2, .sleep_ms = 19})).verdict(),
      Verdict::kRegression);
  const ScenarioResult disputed =
      result_of(collected(paired(Pairing::kLockstep), {.work_in_lockstep = 1.2}));
  EXPECT_EQ(disputed.ground, Ground::kSuspicion);
  EXPECT_NEAR(endpoint_of(disputed, "cpu").interval->low, 1, 0.01);
}

Scenario with_benchmarks() {
  Scenario scenario = reported({{100}, {100}});
  scenario.measure = "go";
  scenario.decision.gates = {{"time"}};
  scenario.metrics = {{.name = "kept",
                       .quantity = "time",
                       .unit = "ms",
                       .benchmark = scenario.benchmarks.index_of("kept")}};
  return scenario;
}

TEST(Coverage, GatedBenchmarkThatTheHeadDoesNotRunNeedsAccepting) {
  for (const auto& [presence, ground] : {std::pair{Presence::kRemoved, Ground::kNotCompared},
                                         {Presence::kSkippedByHead, Ground::kNotCompared},
                                         {Presence::kIncomparable, Ground::kNotCompared},
                                         {Presence::kExcluded, Ground::kNotCompared},
                                         {Presence::kOutOfTime, Ground::kNotCompared},
                                         {Presence::kAdded, Ground::kWithin},
                                         {Presence::kSkipped, Ground::kWithin}}) {
    Scenario scenario = with_benchmarks();
    scenario.benchmarks.named("other").presence = presence;
    EXPECT_EQ(result_of(scenario).ground, ground) << name_of(presence);
    scenario.decision.benchmarks = {{"oth*", Treatment::kReportOnly}};
    EXPECT_EQ(result_of(scenario).ground, Ground::kWithin);
  }
  Scenario scenario = with_benchmarks();
  scenario.benchmarks.named("hits") = {"hits", Presence::kRemoved, {"hits"}};
  EXPECT_EQ(result_of(scenario).ground, Ground::kWithin);
}

TEST(Coverage, EditedBenchmarkCannotPassWhereEachSideRanItsOwn) {
  Scenario scenario = with_benchmarks();
  scenario.text = BenchmarkText::kOwn;
  EXPECT_EQ(result_of(scenario).endpoints.front().doubt, Doubt::kEdited);
  scenario.benchmarks.named("kept").is_untouched = true;
  EXPECT_EQ(result_of(scenario).verdict(), Verdict::kPass);
}

TEST(Coverage, BenchmarkWithNothingToGateSaysHowToGateIt) {
  Scenario scenario = with_benchmarks();
  scenario.metrics.push_back({.name = "quality",
                              .quantity = "score",
                              .benchmark = scenario.benchmarks.index_of("quality")});
  EXPECT_THAT(notes_of(result_of(scenario)), HasSubstr(R"("score:lower"] for quality)"));
}

/// Its pairs read 100 ms on both sides.
Scenario with_figures(const Readings& harness, const Readings& ours = {100}) {
  Scenario scenario = with_benchmarks();
  scenario.benchmarks.named("kept").calibration =
      Calibration{.harness = {Readings{100}, harness}, .ours = {Readings{100}, ours}};
  return scenario;
}

TEST(HarnessFigure, OneThatOursIsFarFromWithholdsThePass) {
  for (const double harness : {60.0, 160.0}) {
    const ScenarioResult result = result_of(with_figures({harness}));
    EXPECT_EQ(result.ground, Ground::kSuspicion);
    EXPECT_EQ(result.endpoints.front().doubt, Doubt::kAudit);
  }
  EXPECT_THAT(reason_of(result_of(with_figures({4}))) + notes_of(result_of(with_figures({4}))),
              HasSubstr("on the head it takes 25 times as long here"));
  EXPECT_EQ(result_of(with_figures({})).ground, Ground::kBadSamples);
}

TEST(HarnessFigure, ChangeOfTheMachinesSpeedIsForgivenUpToAFactorOfTwo) {
  EXPECT_EQ(result_of(with_figures({300, 130})).verdict(), Verdict::kPass);
  EXPECT_EQ(result_of(with_figures({55}, {56})).verdict(), Verdict::kPass);
  EXPECT_EQ(result_of(with_figures({45}, {45})).verdict(), Verdict::kInconclusive);
}

TEST(HarnessFigure, OnePairThatAgreesDoesNotExcuseTheRest) {
  Scenario scenario = with_figures({100});
  scenario.benchmarks.named("kept").calibration->harness = {{30}, {30}};
  scenario.pairs.front().samples = {sample_of({30}), sample_of({30})};
  EXPECT_EQ(result_of(scenario).ground, Ground::kSuspicion);
}

TEST(HarnessFigure, TakesNoRegressionBack) {
  Scenario scenario = with_figures({20});
  for (auto& pair : scenario.pairs) pair.samples.head = sample_of({130});
  EXPECT_EQ(result_of(scenario).verdict(), Verdict::kRegression);
}

TEST(HarnessFigure, TravelsInTheArtifactWithTheWarmUpAndTheContext) {
  Scenario scenario = with_figures({99, 101});
  scenario.benchmarks.named("kept").calibration = {
      75, {"fill"}, true, {Readings{20}, Readings{20}}, {Readings{90}, Readings{90}}};
  const ScenarioResult result =
      result_of(read_artifact(write_artifact({.scenarios = {scenario}}), "a.json").scenarios[0]);
  EXPECT_EQ(result.ground, Ground::kSuspicion);
  for (const char* words : {"each process: kept (75 ms)", "kept (after fill)", "outside the timer"})
    EXPECT_THAT(notes_of(result), HasSubstr(words));
}

TEST(Limit, NearTheHeadsTimeIsHeldAgainstRunsWithoutLockstep) {
  for (const auto& [max, lockstep] : {std::pair{110.0, false}, {1000.0, true}}) {
    Scenario record{
        .name = "suite", .measure = "go", .cpus = {0}, .decision = paired(Pairing::kAuto)};
    record.decision.gates = {{.metric = "time", .max = max}};
    Ledger ledger;
    collect(
        {{&record, 1, true, [] { return std::make_unique<FakeSampler>(std::vector<Program>(1)); }}},
        ledger);
    const ScenarioResult result = result_of(record);
    EXPECT_EQ(result.verdict(), Verdict::kPass);
    EXPECT_EQ(result.endpoints.back().lockstep, lockstep);
  }
}

TEST(Parallelism, BenchmarkOnAllCpusTakesTurnsAndHasToGetThem) {
  Scenario record = Framework{}.run(std::vector<Program>(1));
  for (auto& metric : record.metrics) metric.cpus = 2;
  record.pairs.front().samples.base->threads = 1.95;
  for (const auto& [used, verdict] :
       {std::pair{1.9, Verdict::kPass}, {1.2, Verdict::kInconclusive}}) {
    for (auto& pair : record.pairs) pair.samples.base->cpus_used = used;
    const ScenarioResult result = result_of(record);
    EXPECT_TRUE(result.endpoints.back().lockstep);
    EXPECT_EQ(result.verdict(), verdict);
  }
}

TEST(Factors, ConvertTheReadingsAndTravelBesideThem) {
  Scenario scenario = reported({{200}, {300}});
  for (auto& pair : scenario.pairs) {
    pair.samples.base->factors = {{0.5}};
    pair.samples.head->factors = {{0.25}};
  }
  const std::string text = write_artifact({.scenarios = {scenario}});
  EXPECT_THAT(text, HasSubstr(R"("values":[300],"factors":[0.25])"));
  EXPECT_DOUBLE_EQ(
      *result_of(read_artifact(text, "a.json").scenarios.front()).endpoints.front().estimate, 0.75);
  EXPECT_THAT(refusal_of([&] {
                std::ignore = read_artifact(replace_all(text, "[0.25]", "[[0.25,1]]"), "a.json");
              }),
              HasSubstr("more factors than readings"));
}

}  // namespace
}  // namespace benchpair::test
