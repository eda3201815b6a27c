// The rule, on evidence that is written down and not measured.

#include <set>

#include "common/report/findings.hpp"
#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

/// Gated at 5%.
Estimate change_of(double low, double likely, double high, std::size_t part = 0) {
  return {.name = fmt::format("e{}", part),
          .part = part,
          .stands_for = part,
          .gated = true,
          .estimate = likely,
          .interval = {{low, high}},
          .limit = 1.05};
}

Evidence evidence_of(std::vector<Estimate> estimates, Findings findings = {}) {
  return {.scenarios = {{.findings = std::move(findings), .measured = {{std::move(estimates)}}}}};
}

/// "inconclusive 2 success".
std::string ruling(const Evidence& evidence, const Leniency& leniency = {}) {
  const Analysis analysis = judge(evidence, leniency);
  return fmt::format("{} {} {}", name_of(analysis.verdict), static_cast<int>(analysis.exit_code),
                     name_of(analysis.status));
}

const Estimate kUnchanged = change_of(0.99, 1, 1.01);
const Estimate kSlower = change_of(1.2, 1.3, 1.4);

TEST(Judge, IntervalDecidesAgainstTheThreshold) {
  EXPECT_EQ(ruling(evidence_of({kUnchanged})), "pass 0 success");
  EXPECT_EQ(ruling(evidence_of({change_of(1.05, 1.05, 1.05)})), "pass 0 success");
  EXPECT_EQ(ruling(evidence_of({kUnchanged, kSlower})), "regression 1 failure");
  EXPECT_EQ(ruling(evidence_of({{.estimate = 9}})), "report-only 0 success");
  EXPECT_EQ(ruling(evidence_of({{.gated = true, .estimate = 1, .limit = 1.05}})),
            "inconclusive 2 error");
}

TEST(Judge, NoiseIsGreenOnlyWithinTheThresholdAndTenPointsAtWorst) {
  EXPECT_EQ(ruling(evidence_of({change_of(0.9, 1.04, 1.149)})), "inconclusive 2 success");
  EXPECT_EQ(ruling(evidence_of({change_of(0.9, 1.04, 1.151)})), "inconclusive 2 failure");
  EXPECT_EQ(ruling(evidence_of({change_of(1.0, 1.06, 1.1)})), "inconclusive 2 failure");
  EXPECT_EQ(ruling(evidence_of({change_of(1.0, 3.01, 9)})), "inconclusive 2 failure");
  EXPECT_EQ(ruling(evidence_of({change_of(0.9, 1.04, 1.1)}), {.lets_noise_through = false}),
            "inconclusive 2 failure");

  Estimate rate = change_of(1 / 1.149, 1, 1.2);
  rate.better = Direction::kHigher;
  rate.limit = 1 / 1.05;
  EXPECT_EQ(ruling(evidence_of({rate})), "inconclusive 2 success");
  rate.interval->low = 1 / 1.151;
  EXPECT_EQ(ruling(evidence_of({rate})), "inconclusive 2 failure");
}

TEST(Judge, PassHasToHoldForTheMeanToo) {
  Estimate estimate = kUnchanged;
  estimate.mean = {1.02, 1.049};
  EXPECT_EQ(ruling(evidence_of({estimate})), "pass 0 success");
  estimate.mean = {1.02, 1.06};
  EXPECT_EQ(ruling(evidence_of({estimate})), "inconclusive 2 success");
  estimate.mean = {1.07, 1.1};
  EXPECT_EQ(ruling(evidence_of({estimate})), "inconclusive 2 failure");
}

TEST(Judge, FindingWithholdsAPassAndLeavesARegression) {
  for (const auto& [cause, on_a_pass] : {std::pair{Cause::kCutShort, "inconclusive 2 error"},
                                         {Cause::kDropped, "inconclusive 2 error"},
                                         {Cause::kLockstepContradicted, "inconclusive 2 failure"},
                                         {Cause::kUnpaired, "pass 0 success"}}) {
    EXPECT_EQ(ruling(evidence_of({kUnchanged}, {{cause}})), on_a_pass);
    EXPECT_EQ(ruling(evidence_of({kSlower}, {{cause}})), "regression 1 failure");
  }
  EXPECT_EQ(ruling(evidence_of({kSlower}, {{Cause::kFailed}})), "failure 3 error");
}

TEST(Judge, FindingAboutOnePartLeavesTheOthersTheirPass) {
  const Analysis analysis =
      judge(evidence_of({kUnchanged, change_of(0.99, 1, 1.01, 1)},
                        {{.cause = Cause::kCutShort, .part = 1}, {Cause::kDropped}}));
  EXPECT_EQ(analysis.scenarios[0].endpoints[0].verdict(), Verdict::kPass);
  EXPECT_EQ(analysis.scenarios[0].endpoints[1].doubt, Doubt::kTooFew);
}

TEST(Judge, ScenarioThatIsOnlyReportedCountsWhenItFails) {
  Evidence evidence = evidence_of({kSlower});
  EXPECT_EQ(ruling(evidence, {.report_only = true}), "regression 0 failure");
  evidence.scenarios[0].facts.role = Role::kReportOnly;
  EXPECT_EQ(ruling(evidence), "regression 0 success");
  evidence.scenarios[0].facts.role = Role::kReportedByPolicy;
  EXPECT_EQ(ruling(evidence), "report-only 0 success");
  EXPECT_TRUE(judge(evidence).is_news);
  evidence.scenarios[0].findings = {{Cause::kFailed}};
  EXPECT_EQ(ruling(evidence, {.report_only = true}), "failure 3 error");
}

TEST(Judge, AcceptanceCoversWhatWasMeasuredAndNothingThatIsMissing) {
  const Leniency accepted{.is_accepted = true};
  Evidence evidence = evidence_of({kSlower}, {{Cause::kDropped}});
  EXPECT_EQ(ruling(evidence, accepted), "regression 1 success");
  for (const Cause cause : {Cause::kNoResult, Cause::kShardMissing, Cause::kExpired,
                            Cause::kRunCutOff, Cause::kInterrupted, Cause::kFailed}) {
    evidence.findings = {{cause}};
    EXPECT_EQ(judge(evidence, accepted).status, Status::kError);
  }
}

TEST(Judge, OnlyAChangeOrADoubtIsNews) {
  EXPECT_FALSE(judge(evidence_of({kUnchanged}, {{Cause::kUnpaired}})).is_news);
  EXPECT_TRUE(judge(evidence_of({change_of(0.7, 0.8, 0.9)})).is_news);
  EXPECT_TRUE(judge(evidence_of({change_of(0.9, 1, 1.1)})).is_news);
  Evidence changed = evidence_of({kUnchanged});
  changed.findings = {{Cause::kBenchmarkChanged}};
  EXPECT_TRUE(judge(changed).is_news);
}

TEST(Judge, OnlyACleanPassOverLayoutsTakesARegressionBack) {
  const auto after = [](const Estimate& over, Findings findings = {}) {
    Evidence evidence = evidence_of({kSlower});
    evidence.scenarios[0].over_layouts = {{{over}}, std::move(findings)};
    evidence.scenarios[0].moved = 1;
    return ruling(evidence);
  };
  EXPECT_EQ(after(kUnchanged), "pass 0 success");
  EXPECT_EQ(after(change_of(0.95, 1.01, 1.07)), "regression 1 failure");
  EXPECT_EQ(after(kUnchanged, {{.cause = Cause::kBaseStarved, .part = 0}}), "regression 1 failure");
  EXPECT_EQ(after(kUnchanged, {{Cause::kTooFewBlocks}}), "regression 1 failure");
}

constexpr std::size_t kRandomParts = 3;

Finding random_finding(stats::Random& random) {
  Finding finding{static_cast<Cause>(random.below(kCauses))};
  if (random.below(2) == 0) finding.part = random.below(kRandomParts);
  if (random.below(3) == 0) finding.estimate = fmt::format("e{}", random.below(kRandomParts));
  return finding;
}

std::vector<Estimate> random_estimates(stats::Random& random) {
  std::vector<Estimate> estimates;
  for (std::size_t part = random.below(kRandomParts); part < kRandomParts; ++part) {
    const double likely = 0.85 + 0.3 * random.uniform();
    const double width = 0.1 * random.uniform();
    Estimate& estimate =
        estimates.emplace_back(change_of(likely - width, likely, likely + width, part));
    estimate.gated = random.below(8) > 0;
    estimate.is_held = random.below(12) == 0;
    if (random.below(12) == 0) estimate.reservation = Reservation::kTooWide;
    if (random.below(20) == 0) estimate.interval.reset();
  }
  return estimates;
}

Evidence random_evidence(stats::Random& random) {
  Evidence evidence = evidence_of(random_estimates(random));
  ScenarioEvidence& scenario = evidence.scenarios[0];
  scenario.facts.role = random.below(4) == 0 ? static_cast<Role>(random.below(4)) : Role::kDecides;
  if (random.below(2) == 0) scenario.facts.parts = {"a", "b", "c"};
  if (random.below(4) == 0) scenario.measured.with_drifted = {1, random_estimates(random)};
  if (random.below(2) == 0)
    scenario.over_layouts = Measurement{{.estimates = random_estimates(random)}};
  scenario.moved = random.below(2) == 0 ? 1 : 0.5;
  return evidence;
}

TEST(JudgeProperty, NoFindingMakesAResultGreener) {
  constexpr std::array kExitsByGravity{kExitPass, kExitInconclusive, kExitRegression, kExitFailure};
  const auto gravity = [&](const Analysis& analysis) {
    return std::ranges::find(kExitsByGravity, analysis.exit_code) - kExitsByGravity.begin();
  };
  stats::Random random(20);
  std::set<Ground> seen;
  for (int round = 0; round < 1500 && !HasFailure(); ++round) {
    Evidence evidence = random_evidence(random);
    ScenarioEvidence& scenario = evidence.scenarios[0];
    std::vector<Findings*> places{&evidence.findings, &scenario.findings,
                                  &scenario.measured.findings};
    if (scenario.over_layouts) places.push_back(&scenario.over_layouts->findings);
    const Leniency leniency{random.below(2) == 0, random.below(8) == 0, random.below(8) == 0};
    for (int more = 0; more < 3; ++more) {
      SCOPED_TRACE(fmt::format("round {}", round));
      const Analysis before = judge(evidence, leniency);
      places[random.below(places.size())]->push_back(random_finding(random));
      const Analysis after = judge(evidence, leniency);
      EXPECT_GE(std::max(after.verdict, Verdict::kPass), before.verdict);
      EXPECT_GE(gravity(after), gravity(before));
      EXPECT_TRUE(before.status == Status::kSuccess || after.status != Status::kSuccess);
      seen.insert(before.ground);
    }
  }
  EXPECT_EQ(seen.size(), static_cast<std::size_t>(Ground::kBroken) + 1);
}

TEST(JudgeProperty, EveryCauseHasWordsOfItsOwnThatKeepUntrustedTextApart) {
  std::set<std::string> wordings;
  for (std::size_t cause = 0; cause < kCauses; ++cause) {
    const report::Note note =
        report::words_for(Finding{static_cast<Cause>(cause), "@evil", "@evil", 1, 2});
    EXPECT_FALSE(contains(note.text, "@evil")) << note.text;
    wordings.insert(plain(note));
  }
  EXPECT_EQ(wordings.size(), kCauses);
}

}  // namespace
}  // namespace benchpair::test
