#include <gmock/gmock.h>

#include "common/analysis/analyze.hpp"
#include "common/artifact/serialize.hpp"
#include "common/checks/coverage.hpp"
#include "common/report/markdown.hpp"
#include "common/report/names.hpp"
#include "common/report/phrases.hpp"
#include "common/report/text.hpp"
#include "runner/process/run.hpp"
#include "runner/reach/changes.hpp"
#include "runner/reach/x86.hpp"
#include "test/unit/fake_sampler.hpp"

namespace benchpair::test {
namespace {

using testing::HasSubstr;

/// The first is reached and 20% slower, and the others are not reached.
std::vector<Program> one_reached_of(std::size_t count) {
  std::vector<Program> programs(count, {.base_ms = 20, .reached = false});
  programs[0] = {.base_ms = 20, .work = 1.2, .reached = true};
  return programs;
}

Analysis analysis_from_disk(const Scenario& scenario) {
  return analyze(read_artifact(write_artifact({.scenarios = {scenario}}), "artifact"));
}

TEST(Reach, ReachedComesFirstAndEachOtherGetsOnePair) {
  const Scenario scenario = Framework{}.run(one_reached_of(100));
  EXPECT_EQ(count_in(scenario, Phase::kSpot), 99);
  EXPECT_TRUE(
      std::ranges::is_partitioned(scenario.pairs, [](const Pair& pair) { return pair.part == 0; }));
  const Analysis analysis = analysis_from_disk(scenario);
  const auto& endpoints = analysis.scenarios[0].endpoints;
  EXPECT_EQ(std::ranges::count(endpoints, Verdict::kPass, &Endpoint::verdict), 99);
  EXPECT_EQ(endpoints[0].verdict(), Verdict::kRegression);
  EXPECT_EQ(endpoints[0].reached, true);
  EXPECT_EQ(endpoints[1].reached, false);
  // It shares the error rate with no other.
  EXPECT_LE(endpoints[0].pairs, 10);
  EXPECT_EQ(report::unmeasured(analysis), Strings{"print"});
  EXPECT_THAT(report::text(analysis, {}), HasSubstr("100 results: 1 regressed, 99 not reached."));
  EXPECT_THAT(report::markdown(analysis),
              HasSubstr("no benchmark runs 1 changed function: `print`"));
  EXPECT_LT(report::markdown(analysis).size(), 2000);
}

TEST(Reach, ScratchFileOfBothSidesSpoilsASpotCheckInLockstepToo) {
  Scenario scenario = Framework{}.run(std::vector<Program>(3, {.base_ms = 20, .reached = false}));
  EXPECT_EQ(analysis_from_disk(scenario).verdict, Verdict::kPass);
  scenario.shared.push_back({Sharing::Kind::kScratchFile, "scratch"});
  EXPECT_EQ(analysis_from_disk(scenario).verdict, Verdict::kInconclusive);
}

TEST(Reach, GateThatNoShardHasIsMissedOnlyOnceAllAreThere) {
  Scenario scenario = Framework{}.run(one_reached_of(3));
  scenario.slice.count = 3;
  scenario.decision.gates.push_back({"rows"});
  const auto findings_with = [&](std::size_t shards) {
    return check_coverage(scenario, std::vector(shards, scenario)).size();
  };
  EXPECT_EQ(findings_with(2), 0);
  EXPECT_EQ(findings_with(3), 1);
}

TEST(Reach, SpotCheckThatLooksSlowerIsMeasuredInFull) {
  std::vector<Program> programs(3, {.base_ms = 20, .reached = false});
  programs[1].work = 1.1;
  const Analysis analysis = analysis_from_disk(Framework{}.run(programs));
  const Endpoint& missed = analysis.scenarios[0].endpoints[1];
  EXPECT_EQ(missed.verdict(), Verdict::kRegression);
  EXPECT_FALSE(missed.is_spot_check);
  EXPECT_THAT(report::text(analysis, {}), HasSubstr("not seen to run anything that changed"));
}

TEST(Reach, SameCodeAtTheThresholdPassesSoon) {
  const Scenario scenario =
      Framework{}.run({{.base_ms = 20, .work = 1.056, .noise = 0.01, .seed = 5, .reached = false}});
  EXPECT_EQ(analysis_from_disk(scenario).verdict, Verdict::kPass);
  EXPECT_LE(count_in(scenario, Phase::kMeasure), 16);
}

TEST(Reach, SpotCheckIsNoPassWhereItIsMissingOrThePolicyDoesNotTrustIt) {
  const Scenario whole = Framework{}.run(std::vector<Program>(2, {.reached = false}));
  EXPECT_EQ(analysis_from_disk(whole).verdict, Verdict::kPass);
  std::vector<Scenario> spoilt(4, whole);
  spoilt[0].pairs.pop_back();
  spoilt[1].decision.trusts_reach = false;
  spoilt[2].decision.gates[0].max = 1000;
  spoilt[3].pairs.back().samples.head->values = {{200}};
  for (const Scenario& scenario : spoilt)
    EXPECT_EQ(analysis_from_disk(scenario).verdict, Verdict::kInconclusive);
}

TEST(Reach, RunThatIsCutShortHasTheVerdictOfTheMostSuspicious) {
  std::vector<Program> programs(10);
  programs[7].work = 1.3;
  Framework framework{.budget_stretches = false};
  framework.decision.as<SequentialRules>().budget_seconds = 12;
  const Analysis analysis = analysis_from_disk(framework.run(programs));
  EXPECT_EQ(analysis.scenarios[0].endpoints[7].verdict(), Verdict::kRegression);
}

/// Each takes two seconds to prepare, the even ones are slow, and one near the end has regressed.
std::vector<Program> forty_to_prepare() {
  std::vector<Program> programs(40, {.base_ms = 20, .reached = true, .preparing_seconds = 2});
  for (std::size_t i = 0; i < programs.size(); i += 2) programs[i].base_ms = 100;
  programs[36].work = 1.3;
  return programs;
}

std::ptrdiff_t count_with(const Analysis& analysis, Verdict verdict) {
  return std::ranges::count(analysis.scenarios[0].endpoints, verdict, &Endpoint::verdict);
}

TEST(Reach, FewSlowBenchmarksDoNotUseUpTheTimeOfTheQuickOnes) {
  std::vector<Program> programs(60, {.base_ms = 40, .noise = 0.035});
  for (std::size_t i = 0; i < programs.size(); i += 5)
    programs[i] = {.base_ms = 2000, .work = 1.03};
  EXPECT_EQ(count_with(analysis_from_disk(Framework{}.run(programs)), Verdict::kPass), 60);
}

TEST(Reach, BudgetTooShortToPrepareAllDecidesTheSuspiciousAndTheCheap) {
  Framework framework{.budget_stretches = false};
  framework.decision.as<SequentialRules>().budget_seconds = 50;
  std::vector<Program> programs = forty_to_prepare();
  for (const double work : {1.3, 1.0}) {
    programs[36].work = work;
    const Scenario scenario = framework.run(programs);
    EXPECT_LT(scenario.setup_seconds + seconds_of(scenario), 51);
    const Analysis analysis = analysis_from_disk(scenario);
    EXPECT_EQ(analysis.verdict, work > 1 ? Verdict::kRegression : Verdict::kInconclusive);
    EXPECT_GE(count_with(analysis, Verdict::kPass), 12);
    const std::size_t left = 40 - analysis.scenarios[0].endpoints.size();
    EXPECT_THAT(report::text(analysis, {}),
                HasSubstr(fmt::format("the budget has no room for {} gated benchmarks", left)));
  }
}

TEST(Reach, DefaultBudgetComesOnTopOfPreparing) {
  std::vector<Program> programs = forty_to_prepare();
  for (Program& program : programs) program.noise = 0.03;
  for (Program& program : programs) program.preparing_seconds = 60;
  const Analysis analysis = analysis_from_disk(Framework{}.run(programs));
  EXPECT_EQ(count_with(analysis, Verdict::kRegression), 1);
  EXPECT_EQ(count_with(analysis, Verdict::kPass), 39);
}

TEST(Reach, FailFastPreparesOnlyTheFirstGroup) {
  Framework framework;
  framework.decision.as<SequentialRules>().fail_fast = true;
  const Scenario scenario = framework.run(forty_to_prepare());
  EXPECT_NEAR(scenario.setup_seconds, 2 * kFirstGroup, 1e-6);
  EXPECT_EQ(analysis_from_disk(scenario).verdict, Verdict::kRegression);
}

TEST(Reach, RecordKeepsEveryFunctionThatRanAndShowsEachPartReached) {
  reach::Changes changes;
  reach::Touched all;
  for (int i = 0; i < 50; ++i) all.insert(changes.add(std::to_string(i), true));
  const Reach record = changes.record({all, all, reach::Touched(), std::nullopt});
  EXPECT_THAT(record.touched,
              testing::ElementsAre(testing::Optional(testing::SizeIs(50)),
                                   testing::Optional(testing::SizeIs(3)),
                                   testing::Optional(testing::IsEmpty()), std::nullopt));
}

TEST(Names, AreCutWhereTheyDoNotDiffer) {
  EXPECT_EQ(report::shared_prefix(
                {"example.com/long/name.BenchmarkA", "example.com/long/name.BenchmarkB"}),
            "example.com/long/name.");
  EXPECT_EQ(report::shared_prefix(
                {"org.example.Strings.copy:size=1.5", "org.example.Strings.copy:size=1.7"}),
            "org.example.Strings.copy:");
  EXPECT_EQ(report::shared_prefix({"a/b", "a/c"}), "");
  EXPECT_THAT(report::shortened(std::string(300, 'a') + ":length=7777", 100),
              testing::EndsWith(":length=7777"));
  EXPECT_EQ(report::group_of("example.com/m.BenchmarkA/b.c"), "example.com/m");
  EXPECT_EQ(report::group_of("tests/test_a.py::test_b"), "tests/test_a.py");
  EXPECT_EQ(report::group_of("BM_Sort/1024"), "BM_Sort");
}

#ifdef __x86_64__
/// The C library has code for every kind of processor, up to AVX-512.
TEST(X86, LengthsAndRelativeOperandsAreThoseOfObjdump) {
  const auto listed = process::run(
      {.words = {
           "sh", "-c",
           "objdump -d --insn-width=15 $(cc -print-file-name=libc.so.6) | cut -f2- | sort -u"}});
  std::size_t count = 0;
  for (const auto& line : split(listed.output, "\n")) {
    const auto tab = line.find('\t');
    // It joins a wait to the instruction after it.
    if (tab == std::string::npos || contains(line, "(bad)") || line.starts_with("9b ")) continue;
    std::string code;
    for (const auto& byte : split(line.substr(0, tab)))
      code += static_cast<char>(std::stoi(byte, nullptr, 16));
    const reach::Instruction instruction =
        reach::decode_x86(code + std::string(15, '\x90')).value_or(reach::Instruction{});
    ASSERT_EQ(instruction.length, code.size()) << line;
    ASSERT_EQ(instruction.has_relative_displacement, contains(line, "(%rip)")) << line;
    ++count;
  }
  EXPECT_GT(count, 50'000);
}
#endif

}  // namespace
}  // namespace benchpair::test
