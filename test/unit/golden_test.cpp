// Whole reports, against the files in test/golden.

#include "common/report/markdown.hpp"
#include "common/report/text.hpp"
#include "test/unit/fake_profile.hpp"
#include "test/unit/fake_sampler.hpp"

namespace benchpair::test {
namespace {

/// A mismatch leaves NAME.actual beside the golden file, to be read and perhaps renamed.
void expect_golden(const std::string& name, const Scenario& scenario) {
  Artifact artifact{.noise = {"other programs kept 2 threads busy; stop them for less noise"},
                    .scenarios = {scenario}};
  artifact.scenarios.front().name = "parse";
  const Analysis analysis = analyze(artifact);
  for (const auto& [ending, text] :
       {std::pair{".txt", report::text(analysis)}, {".md", report::markdown(analysis)}}) {
    const fs::path golden = fs::path(BENCHPAIR_SOURCE) / "test/golden" / (name + ending);
    const std::string expected = fs::exists(golden) ? read_file(golden) : "";
    if (text != expected) write_file(golden.string() + ".actual", text);
    EXPECT_EQ(text, expected);
    const std::string in_view = lowercase(text.substr(0, text.find("<details>")));
    for (const char* ours : {"pilot", "audit", "endpoint", "family", " block ", "lockstep"})
      EXPECT_THAT(in_view, testing::Not(HasSubstr(ours)));
  }
}

TEST(Golden, Pass) {
  expect_golden("pass", collected(paired(Pairing::kAuto), {.work = 1.002, .noise = 0.01}));
}

TEST(Golden, Improvement) {
  expect_golden("improvement", collected(paired(Pairing::kAuto), {.work = 0.8, .noise = 0.01}));
}

TEST(Golden, RegressionWithItsFunctions) {
  Scenario scenario = collected(paired(Pairing::kAuto), {.work = 1.123, .noise = 0.003});
  scenario.profiles = {profile_of(
      {{"main;read_input", 70, 70}, {"main;tokenize", 20, 29}, {"main;intern;std::hash", 10, 13}})};
  scenario.profiles.front().metric = 1;
  expect_golden("regression", scenario);
}

TEST(Golden, DoubtOfNoise) {
  expect_golden("doubt-noise",
                collected(paired(Pairing::kConsecutive), {.work = 1.03, .noise = 0.08}));
}

TEST(Golden, DoubtOfSize) {
  expect_golden("doubt-size", scenario_of(noisy(5, 0.5, 20)));
}

TEST(Golden, DoubtOfTail) {
  stats::Values ratios = noisy(1, 0.002, 150);
  for (std::size_t i = 0; i < ratios.size(); i += 5) ratios[i] = 3;
  expect_golden("doubt-tail", scenario_of(ratios, paired(Pairing::kConsecutive)));
}

TEST(Golden, DoubtOfOrder) {
  stats::Values ratios = noisy(1, 0.005, 20);
  for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] *= i % 2 == 0 ? 1.1 : 0.9;
  expect_golden("doubt-order", scenario_of(ratios));
}

TEST(Golden, DoubtOfDrift) {
  Scenario scenario = scenario_of(noisy(1, 0.01, 30));
  for (std::size_t i = 20; i < 30; ++i)
    scenario.pairs[i].samples.head =
        Sample{.values = {{140}}, .control_before = {1}, .control_after = {1.3}};
  expect_golden("doubt-drift", scenario);
}

TEST(Golden, DoubtOfAudit) {
  expect_golden("doubt-audit", collected(paired(Pairing::kLockstep), {.sleep_ms = 19}));
}

TEST(Golden, DoubtOfTooFew) {
  Decision decision = paired(Pairing::kConsecutive);
  decision.as<SequentialRules>().budget_seconds = 0.8;
  expect_golden("doubt-too-few", scenario_of(noisy(1.01, 0.01, 4), decision));
}

TEST(Golden, Failure) {
  Scenario scenario = scenario_of({}, paired(Pairing::kAuto));
  scenario.failure = "the head exited with 139: ./parse input.json";
  expect_golden("failure", scenario);
}

TEST(Golden, TwoHundredBenchmarksWithTwoRegressionsFitOneScreen) {
  std::vector<Program> programs(200, {.base_ms = 20, .noise = 0.004});
  programs[41].work = 1.12;
  programs[150].work = 1.31;
  Scenario scenario = scenario_of({}, paired(Pairing::kConsecutive));
  scenario.measure = "go";
  scenario.decision.gates = {{"time"}};
  Ledger ledger;
  collect({{&scenario, 1, true, [&] { return std::make_unique<FakeSampler>(programs); }}}, ledger);
  for (auto& metric : scenario.metrics) metric.name = "BenchmarkCase" + metric.name;
  for (const std::size_t slower : {41UL, 150UL}) {
    scenario.profiles.push_back(
        profile_of({{"main;walk", 14, 14}, {"main;grow", 6, 20 * programs[slower].work - 14}}));
    scenario.profiles.back().metric = slower;
  }
  expect_golden("two-hundred", scenario);

  const Analysis analysis = analyze(Artifact{.scenarios = {scenario}});
  const std::string markdown = report::markdown(analysis);
  EXPECT_LE(std::ranges::count(report::text(analysis), '\n'), 24);
  EXPECT_LE(std::ranges::count(markdown.substr(0, markdown.find("<details>")), '\n'), 24);
}

}  // namespace
}  // namespace benchpair::test
