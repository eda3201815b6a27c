#include "common/analysis/shards.hpp"
#include "common/artifact/serialize.hpp"
#include "common/report/figures.hpp"
#include "common/report/rows.hpp"
#include "common/report/text.hpp"
#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

constexpr int kTwenty = 20;

Decision sequential_decision(double budget = 30) {
  return {.rules = SequentialRules{.budget_seconds = budget}, .threshold = 0.05, .precision = 0.01};
}

TEST(Blocks, BoundDecidesAgainstTheThreshold) {
  EXPECT_EQ(result_of(scenario_of(noisy(1.21, 0.02, kTwenty))).verdict(), Verdict::kRegression);
  EXPECT_EQ(result_of(scenario_of(noisy(1.05, 0.02, kTwenty))).verdict(), Verdict::kPass);
  EXPECT_EQ(result_of(scenario_of(noisy(0.5, 0.02, kTwenty))).verdict(), Verdict::kPass);
}

TEST(Blocks, InconclusiveRowNamesTheBlocksNeeded) {
  const auto result = result_of(scenario_of(noisy(1, 0.4, kTwenty)));
  const Endpoint& endpoint = result.endpoints.front();
  const auto needed = report::blocks_needed(result, endpoint);
  EXPECT_EQ(endpoint.verdict(), Verdict::kInconclusive);
  EXPECT_EQ(endpoint.doubt, Doubt::kNoise);
  EXPECT_GT(needed, 40);
  EXPECT_THAT(reason_of(result), HasSubstr(fmt::format("--blocks {} should decide", *needed)));
}

TEST(Blocks, WideIntervalDecidesNothingEvenBeyondTheThreshold) {
  const auto result = result_of(scenario_of(noisy(5, 0.5, kTwenty)));
  EXPECT_EQ(result.verdict(), Verdict::kInconclusive);
  EXPECT_EQ(result.endpoints.front().doubt, Doubt::kSize);
  EXPECT_EQ(report::outcome(report::rows_of(result).front()), "surely slower");
}

TEST(Blocks, OrderEffectIsInconclusive) {
  stats::Values ratios = noisy(1, 0.001, kTwenty);
  for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] *= i % 2 == 0 ? 1.1 : 0.9;
  const auto result = result_of(scenario_of(ratios));
  EXPECT_EQ(result.verdict(), Verdict::kInconclusive);
  EXPECT_EQ(result.endpoints.front().doubt, Doubt::kOrder);
  EXPECT_THAT(reason_of(result), HasSubstr("runs first; one run may leave state"));
}

TEST(Blocks, OrderEffectWithinTheNoiseIsNotBlamedOnState) {
  stats::Values ratios;
  for (std::size_t i = 0; i < kTwenty; ++i)
    ratios.push_back((i % 2 == 0 ? 1.06 : 0.94) * (i % 4 < 2 ? 1.16 : 1 / 1.16));
  const auto result = result_of(scenario_of(ratios));
  EXPECT_EQ(result.verdict(), Verdict::kInconclusive);
  EXPECT_THAT(reason_of(result), HasSubstr("runs first; that may be noise"));
}

TEST(Blocks, TooFewNeverPass) {
  const auto result = result_of(scenario_of(noisy(1, 0.001, 18)));
  EXPECT_EQ(result.verdict(), Verdict::kInconclusive);
  EXPECT_FALSE(result.is_sampled_as_declared());
  EXPECT_EQ(result.endpoints.front().doubt, Doubt::kTooFew);
}

TEST(Blocks, ConstantSamplesPassWithNoChange) {
  const auto result = result_of(scenario_of(stats::Values(kTwenty, 1)));
  EXPECT_EQ(result.verdict(), Verdict::kPass);
  EXPECT_EQ(report::change(result.endpoints.front()), "no change");
}

TEST(Blocks, ZeroTimeIsExplained) {
  const std::string text =
      report::text(analyze(Artifact{.scenarios = {scenario_of(stats::Values(kTwenty, 0))}}));
  EXPECT_THAT(text, HasSubstr("a time of zero has no ratio"));
  EXPECT_THAT(lowercase(text), testing::Not(HasSubstr("nan")));
}

TEST(Blocks, GateMayWantHigherValues) {
  Scenario scenario = scenario_of(noisy(0.7, 0.01, kTwenty));
  scenario.decision.gates = {{"wall", 0.2, Direction::kHigher}};
  EXPECT_EQ(result_of(scenario).verdict(), Verdict::kRegression);
  scenario.decision.gates.front().threshold = 0.5;
  EXPECT_EQ(result_of(scenario).verdict(), Verdict::kPass);
}

TEST(Blocks, DriftedAttemptsThatChangeTheVerdictMakeItInconclusive) {
  Scenario scenario = scenario_of(noisy(1, 0.01, 30));
  for (std::size_t i = kTwenty; i < 30; ++i)
    scenario.pairs[i].samples.head =
        Sample{.values = {{140}}, .control_before = {1}, .control_after = {1.3}};
  const auto result = result_of(scenario);
  EXPECT_EQ(result.rejected_attempts, 10);
  EXPECT_EQ(result.endpoints.front().doubt, Doubt::kDrift);
  EXPECT_EQ(result.endpoints.front().verdict(), Verdict::kPass);
  EXPECT_EQ(result.verdict(), Verdict::kInconclusive);
}

TEST(Blocks, GrowthIsPerDoublingWhateverTheSteps) {
  Scenario scenario = scenario_of({});
  scenario.metrics = {{"w:100", "wall", "ms", Direction::kLower, "w", 100},
                      {"w:10", "wall", "ms", Direction::kLower, "w", 10}};
  for (const double noise : noisy(1, 0.01, kTwenty)) {
    scenario.pairs.push_back({.first = kSides.at(scenario.pairs.size() % 2),
                              .samples = {sample_of({100, 10}), sample_of({100 * noise, noise})}});
  }
  const auto result = result_of(scenario);
  EXPECT_EQ(endpoint_of(result, "w:100").verdict(), Verdict::kPass);
  EXPECT_NEAR(*endpoint_of(result, "w growth 10 to 100").estimate, 4, 1e-9);
  EXPECT_EQ(report::claim(endpoint_of(result, "w slope")), "went from n^1.00 to n^2.00");
  EXPECT_EQ(result.verdict(), Verdict::kRegression);
}

TEST(Blocks, GrowthFromSizesInLockstepIsFreeOfTheMachinesSpeed) {
  Scenario scenario = scenario_of({});
  scenario.metrics = {{"w:10", "wall", "ms", Direction::kLower, "w", 10},
                      {"w:20", "wall", "ms", Direction::kLower, "w", 20}};
  for (std::uint64_t block = 0; block < kTwenty; ++block) {
    const stats::Values speed = noisy(1, 0.5, 3, block);
    scenario.pairs.push_back({.first = kSides.at(block % 2),
                              .samples = {sample_of({10 * speed[0], 20 * speed[1]}),
                                          sample_of({9 * speed[0], 19.8 * speed[1]})},
                              .across = {Sample{.values = {{10 * speed[2]}}},
                                         Sample{.values = {{}, {19.8 * speed[2]}}}}});
  }
  const std::string text = write_artifact({.scenarios = {scenario}});
  const Endpoint growth =
      endpoint_of(result_of(read_artifact(text, "a.json").scenarios.front()), "w growth 10 to 20");
  EXPECT_NEAR(*growth.estimate, 2.2, 1e-9);
  EXPECT_NEAR(growth.interval->high, 2.2, 1e-6);
}

TEST(Trials, ChangeIsTheMeanOfTheTrialMedians) {
  Scenario scenario =
      scenario_of({1.0, 1.1, 9.0, 1.2, 1.3, 1.4}, {.rules = TrialsRules{.trials = 2, .runs = 3}});
  for (std::size_t i = 3; i < 6; ++i) scenario.pairs[i].trial = 1;
  const auto result = result_of(scenario);
  EXPECT_EQ(result.verdict(), Verdict::kReportOnly);
  EXPECT_NEAR(*result.endpoints[0].estimate, 1.2, 1e-12);
  EXPECT_NEAR(*result.endpoints[0].trial_cv, std::sqrt(0.02) / 1.2, 1e-12);
  EXPECT_EQ(report::outcome(report::rows_of(result).front()), "unstable");
}

TEST(Sequential, IsJudgedAtItsFirstStoppingPoint) {
  stats::Values ratios = noisy(1.3, 0.01, 10);
  ratios.resize(140, 1);
  Scenario scenario = scenario_of(ratios, sequential_decision());
  EXPECT_EQ(result_of(scenario).verdict(), Verdict::kRegression);
  EXPECT_EQ(result_of(scenario).pairs, 8);
}

TEST(Sequential, EachGateKeepsItsOwnFirstStop) {
  Scenario scenario = scenario_of(noisy(1.3, 0.01, 60), sequential_decision());
  scenario.metrics.push_back({"rss", "rss", "B"});
  scenario.decision.gates.push_back({"rss"});
  for (auto& pair : scenario.pairs) {
    for (const Side side : kSides) pair.samples[side]->values.push_back({4096});
  }
  const auto result = result_of(scenario);
  EXPECT_EQ(endpoint_of(result, "wall").verdict(), Verdict::kRegression);
  EXPECT_EQ(endpoint_of(result, "wall").pairs, 8);
  EXPECT_EQ(endpoint_of(result, "rss").verdict(), Verdict::kPass);
  EXPECT_EQ(endpoint_of(result, "rss").pairs, 50);
  EXPECT_EQ(report::change(endpoint_of(result, "rss")), "no change");
}

TEST(Sequential, SeriesThatWasCutShortNeverPasses) {
  const auto result = result_of(scenario_of(noisy(1, 0.001, 40), sequential_decision()));
  EXPECT_EQ(result.verdict(), Verdict::kInconclusive);
  EXPECT_FALSE(result.is_sampled_as_declared());
  EXPECT_EQ(result.endpoints.front().doubt, Doubt::kTooFew);
}

TEST(Sequential, PassAtTheBudgetSaysWhatWasNotRuledOut) {
  const auto result = result_of(scenario_of(noisy(1, 0.001, 40), sequential_decision(7.9)));
  EXPECT_EQ(result.verdict(), Verdict::kPass);
  EXPECT_THAT(notes_of(result), HasSubstr("rare slow runs were not ruled out"));
}

TEST(Sequential, WorseTailIsNoPassButASharedOneIs) {
  stats::Values ratios = noisy(1, 0.002, 150);
  for (std::size_t i = 0; i < ratios.size(); i += 5) ratios[i] = 3;
  const auto result = result_of(scenario_of(ratios, sequential_decision()));
  EXPECT_EQ(result.verdict(), Verdict::kInconclusive);
  EXPECT_EQ(result.endpoints.front().doubt, Doubt::kTail);
  Scenario shared = scenario_of(ratios, sequential_decision());
  for (std::size_t i = 1; i < ratios.size(); i += 5)
    shared.pairs[i].samples.base = sample_of({300});
  EXPECT_EQ(result_of(shared).verdict(), Verdict::kPass);
}

TEST(Sequential, UnbalancedOrderNeverPasses) {
  Scenario scenario = scenario_of(noisy(1, 0.001, 50), sequential_decision());
  for (auto& pair : scenario.pairs) pair.first = Side::kBase;
  EXPECT_EQ(result_of(scenario).verdict(), Verdict::kInconclusive);
}

TEST(Advice, FewPairsAreNoGroundToGiveUp) {
  for (const auto& [pairs, advice] :
       {std::pair{12U, "only 12 pairs, so raise --budget"}, {60U, "no reasonable time"}}) {
    Scenario scenario = scenario_of(noisy(1.05, 0.1, pairs), sequential_decision());
    for (auto& pair : scenario.pairs) pair.seconds = 1000;
    EXPECT_THAT(reason_of(result_of(scenario)), HasSubstr(advice));
  }
}

TEST(Parallelism, BaseThatDidNotGetItsCpusCannotTell) {
  Scenario scenario = scenario_of(noisy(1, 0.001, 50), sequential_decision());
  scenario.cpus = {0, 1};
  scenario.pairs.front().samples.base->threads = 1.95;
  for (auto& pair : scenario.pairs) pair.samples.base->cpus_used = 1.9;
  EXPECT_EQ(result_of(scenario).verdict(), Verdict::kPass);
  for (auto& pair : scenario.pairs) pair.samples.base->cpus_used = 1.2;
  EXPECT_EQ(result_of(scenario).verdict(), Verdict::kInconclusive);
  EXPECT_EQ(result_of(scenario).endpoints.front().doubt, Doubt::kAudit);
  scenario.pairs.front().samples.base->threads = 1;
  EXPECT_EQ(result_of(scenario).verdict(), Verdict::kPass);
}

TEST(Parallelism, StarvedBaseIsToldWhereNoRowIsGated) {
  Scenario scenario = scenario_of(noisy(1, 0.001, 50), {.rules = TrialsRules{}});
  scenario.cpus = {0, 1};
  scenario.pairs.front().samples.base->threads = 1.95;
  for (auto& pair : scenario.pairs) pair.samples.base->cpus_used = 1.2;
  const std::string text = report::text(analyze({.scenarios = {scenario}}), {});
  EXPECT_THAT(text, testing::StartsWith("Cannot tell: a check speaks against the readings"));
  EXPECT_THAT(text, HasSubstr("note: the base had work for"));
}

Scenario corpus_scenario(double ratio) {
  Scenario scenario = scenario_of(noisy(ratio, 0.02, 120), {.rules = CorpusRules{}});
  for (std::size_t i = 0; i < scenario.pairs.size(); ++i)
    scenario.pairs[i].trial = static_cast<int>(i / 6);
  return scenario;
}

TEST(CoarseClock, CpuTimeWithinOneTickOfTheThresholdCannotTell) {
  const auto judged = [](const std::string& metric, double ratio, double tick_ms) {
    Scenario scenario = scenario_of(noisy(ratio, 0.002, kTwenty));
    scenario.metrics = {{metric, metric, "ms"}};
    scenario.metrics[0].clock = likely_clock(scenario.metrics[0]);
    scenario.decision.gates = {{metric}};
    scenario.cpu_tick_ms = tick_ms;
    return result_of(scenario);
  };
  // The base takes 100 ms, and the threshold is at 110 ms.
  for (const auto& [ratio, verdict] :
       {std::pair{1.03, Verdict::kPass}, std::pair{1.17, Verdict::kRegression}}) {
    EXPECT_EQ(judged("cpu", ratio, 0).verdict(), verdict);
    EXPECT_EQ(judged("wall", ratio, 10).verdict(), verdict);
    const ScenarioResult coarse = judged("cpu", ratio, 10);
    EXPECT_EQ(coarse.verdict(), Verdict::kInconclusive);
    EXPECT_EQ(coarse.endpoints.front().doubt, Doubt::kAudit);
    EXPECT_THAT(reason_of(coarse), HasSubstr("ticks only every 10 ms"));
  }
  EXPECT_EQ(judged("cpu", 0.9, 10).verdict(), Verdict::kPass);
  EXPECT_EQ(judged("cpu", 1.3, 10).verdict(), Verdict::kRegression);
}

TEST(CorpusAnalysis, SpeedAndEquivalenceAreSeparateAndGateNothing) {
  const auto slightly = result_of(corpus_scenario(1.04));
  EXPECT_EQ(slightly.corpus->speed, "slower");
  EXPECT_EQ(slightly.corpus->equivalence, "equivalent");
  EXPECT_EQ(slightly.verdict(), Verdict::kReportOnly);
  const auto greatly = result_of(corpus_scenario(0.5));
  EXPECT_EQ(greatly.corpus->speed, "faster");
  EXPECT_EQ(greatly.corpus->equivalence, "not-equivalent");
}

TEST(Analysis, InterruptedRunNeverPasses) {
  EXPECT_EQ(
      analyze(Artifact{.complete = false, .scenarios = {scenario_of(noisy(1, 0.001, kTwenty))}})
          .verdict,
      Verdict::kInconclusive);
}

class Shards : public testing::Test {
 protected:
  Shards() {
    for (int i = 0; i < 3; ++i)
      runs.push_back({std::to_string(i), {.seed = 9, .shard = Shard{i + 1, 3, "plan"}}});
    for (std::size_t i = 0; i < 7; ++i) {
      whole.scenarios.push_back(
          scenario_of(noisy(1.04 + 0.02 * static_cast<double>(i), 0.03, kTwenty, i)));
      whole.scenarios.back().name = std::to_string(i);
      runs[i % 3].artifact.scenarios.push_back(whole.scenarios.back());
    }
  }

  Artifact whole{.seed = 9};
  std::vector<benchpair::Run> runs;
};

TEST_F(Shards, GiveTheSameReportAsOneRun) {
  std::swap(runs[0], runs[2]);
  const std::string expected = report::text(analyze(whole), {.verbose = true});
  EXPECT_EQ(report::text(judge(examine(join_shards(runs).at(0))), {.verbose = true}), expected);
  for (const char* verdict : {"  pass  ", "  cannot tell  ", "  regression  "})
    EXPECT_THAT(expected, HasSubstr(verdict));
}

TEST_F(Shards, MissingOneIsNeverAPass) {
  runs.resize(1);
  runs[0].artifact.scenarios.resize(1);
  const Analysis analysis = judge(examine(join_shards(runs).at(0)));
  EXPECT_EQ(analysis.scenarios.at(0).verdict(), Verdict::kPass);
  EXPECT_EQ(analysis.verdict, Verdict::kInconclusive);
}

TEST_F(Shards, ThatDoNotFitAreRefused) {
  const auto refusal = [&] { return refusal_of([&] { std::ignore = join_shards(runs); }); };
  runs[1].artifact.shard->index = 1;
  EXPECT_THAT(refusal(), HasSubstr("are both shard 1"));
  runs[1].artifact.shard->plan = "another";
  EXPECT_THAT(refusal(), HasSubstr("different suites"));
  runs[1].artifact.provenance.head.tree = "another";
  EXPECT_THAT(refusal(), HasSubstr("different revisions"));
}

}  // namespace
}  // namespace benchpair::test
