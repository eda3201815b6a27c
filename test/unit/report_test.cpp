#include <regex>

#include "common/protocols/series.hpp"
#include "common/report/figures.hpp"
#include "common/report/growth.hpp"
#include "common/report/headline.hpp"
#include "common/report/text.hpp"
#include "test/unit/fake_sampler.hpp"

namespace benchpair::test {
namespace {

std::string change_of(double estimate, double low, double high, std::optional<double> limit = {}) {
  return report::change({{.unit = "ms",
                          .measures = MetricKind::kTime,
                          .estimate = estimate,
                          .interval = {{low, high}},
                          .limit = limit}});
}

TEST(Change, IsTheHeadAgainstTheBaseWithTheDigitsThatItsIntervalSupports) {
  EXPECT_EQ(change_of(1.12345, 1.1112, 1.1358), "+12.3% (+11.1% to +13.6%) slower");
  EXPECT_EQ(change_of(1.21345, 1.171, 1.249), "+21% (+17% to +25%) slower");
  EXPECT_EQ(change_of(0.979, 0.789, 1.029), "-2% (-22% to +3%) no clear change");
  EXPECT_EQ(change_of(0.8, 0.799, 0.801), "-20.00% (-20.10% to -19.90%) faster");
  EXPECT_EQ(change_of(139.1, 91.2, 212.3), "+14000% (+9000% to +22000%) slower");
  EXPECT_EQ(change_of(1.0599, 1.0599, 1.0599), "+6.0% slower");
}

TEST(Change, NeverRoundsABoundOntoTheThresholdOrZero) {
  EXPECT_EQ(change_of(1.1, 1.053, 1.15, 1.05), "+10.0% (+5.3% to +15.0%) slower");
  EXPECT_EQ(change_of(1.1, 1.003, 1.2), "+10.0% (+0.3% to +20.0%) slower");
  EXPECT_EQ(change_of(1.0502, 1.0502, 1.0502, 1.05), "+5.02% slower");
}

/// A number as it was printed, and half of its last digit's worth.
struct Printed {
  double value;
  double slack;
};

Printed printed(const std::string& digits, double factor = 1) {
  const auto point = digits.find('.');
  const double decimals =
      point == std::string::npos ? 0 : static_cast<double>(digits.size() - point - 1);
  return {std::stod(digits) * factor, 0.5001 * std::pow(10, -decimals) * factor};
}

Printed printed_amount(const std::string& text) {
  static const std::map<std::string, double> factors{
      {"", 1},   {"M", 1e6}, {"G", 1e9}, {"ns", 1e-6},    {"µs", 1e-3},
      {"ms", 1}, {"s", 1e3}, {"B", 1},   {"KiB", 0x1p10}, {"MiB", 0x1p20}};
  const auto end = std::min(text.find_first_not_of("0123456789."), text.size());
  return printed(text.substr(0, end), factors.at(std::string(trim(text.substr(end)))));
}

Endpoint random_row(stats::Random& random) {
  const auto between = [&](double least, double most) {
    return least * std::pow(most / least, random.uniform());
  };
  const double ratio = std::exp((random.below(2) == 0 ? 1 : -1) * between(1e-5, 4));
  const double width = random.below(8) == 0 ? 0 : between(1e-4, 2);
  Endpoint row{{.unit = std::array{"ms", "B", "ops/s"}.at(random.below(3)),
                .gated = true,
                .exact = width == 0,
                .estimate = ratio,
                .interval = {{ratio / std::exp(width * random.uniform()),
                              ratio * std::exp(width * random.uniform())}},
                .limit = 1.05}};
  row.measures = Metric{.unit = row.unit}.kind();
  if (row.unit == "ops/s") {
    row.better = Direction::kHigher;
    row.limit = 1 / 1.05;
  }
  row.ground = position_of(row) == Position::kEitherSide ? Ground::kDoubt : Ground::kWithin;
  // The head's own median has nothing to do with the change.
  for (const Side side : kSides) row.sides[side] = stats::Summary{.median = between(1e-4, 1e10)};
  return row;
}

void expect_agreement(const Endpoint& row) {
  static const std::regex form(R"(([-+]?[\d.]+)% (?:\(([-+]?[\d.]+)% to ([-+]?[\d.]+)%\) )?(.+))");
  const std::string change = report::change(row);
  const PerSide<std::string> values = report::values(row);
  SCOPED_TRACE(values.base + " → " + values.head + "  " + change);
  std::smatch parts;
  ASSERT_TRUE(std::regex_match(change, parts, form));
  const Printed shown = printed(parts[1]);
  const double low = parts[2].matched ? std::stod(parts[2]) : shown.value;
  const double high = parts[3].matched ? std::stod(parts[3]) : shown.value;
  const double slack = std::max(shown.slack, std::abs(shown.value) >= 100 ? 0.05 * shown.value : 0);
  EXPECT_NEAR(shown.value, 100 * (*row.estimate - 1), slack);
  EXPECT_EQ(change.starts_with('+'), shown.value > 0);
  EXPECT_TRUE(-100 <= low && low <= shown.value && shown.value <= high);
  if (!row.exact) {
    EXPECT_LE(low, 100 * (row.interval->low - 1) + 1e-6);
    EXPECT_GE(high, 100 * (row.interval->high - 1) - 1e-6);
  }

  const std::string word = parts[4];
  const std::string last = split(word).back();
  const bool says_up = last == "slower" || last == "larger" || last == "higher";
  EXPECT_EQ(word == last, low > 0 || high < 0) << "a bare word claims a sure change";
  EXPECT_TRUE(word == "no clear change" || says_up == (shown.value > 0));

  const Printed base = printed_amount(values.base);
  const Printed head = printed_amount(values.head);
  EXPECT_NEAR(base.value, row.sides.base->median, 0.0051 * base.value);
  EXPECT_NEAR(
      100 * (head.value / base.value - 1), shown.value,
      slack + 100 * (head.slack + (row.exact ? *row.estimate * base.slack : 0)) / base.value);
  EXPECT_GE((head.value - base.value) * shown.value, 0);
}

TEST(Change, SignWordIntervalAndValuesAgreeInEveryRow) {
  stats::Random random(17);
  for (int i = 0; i < 5000 && !HasFailure(); ++i) expect_agreement(random_row(random));
}

std::string headline_of(const stats::Values& ratios, double sd = 0.002) {
  Artifact artifact;
  for (const double ratio : ratios) {
    artifact.scenarios.push_back(scenario_of(noisy(ratio, sd, 150), paired(Pairing::kConsecutive)));
    artifact.scenarios.back().name =
        std::string(1, static_cast<char>('a' + artifact.scenarios.size() - 1));
  }
  return report::headline(analyze(artifact),
                          [](std::string_view name) { return std::string(name); });
}

TEST(Headline, AnswersWithTheThreshold) {
  EXPECT_EQ(headline_of({1, 0.97}), "Pass: nothing changed by more than 5%");
  EXPECT_EQ(headline_of({1, 0.8}, 0),
            "Improvement: b is 20% faster; nothing got slower by more than 5%");
  EXPECT_EQ(headline_of({1.2, 0.8, 1.5}, 0),
            "Regression: c is 50% slower and a is 20% slower (threshold 5%)");
  EXPECT_EQ(headline_of({1.2, 1.3, 1.5}, 0),
            "Regression: c is 50% slower, and 2 more got worse (threshold 5%)");
}

TEST(Headline, DoesNotSayThatNothingChangedWhenItMayBeMuchFaster) {
  EXPECT_EQ(headline_of({0.97}, 0.08), "Pass: nothing got slower by more than 5%");
}

TEST(Headline, ForAStatusHoldsNoName) {
  EXPECT_EQ(report::headline(analyze(Artifact{.scenarios = {scenario_of(stats::Values(20, 2))}})),
            "Regression: a benchmark is 100% slower (threshold 10%)");
}

TEST(Rows, RegressionsLeadThenDoubtsThenImprovements) {
  Artifact artifact;
  for (const double ratio : {1.0, 0.5, 1.1, 1.3, 2.0})
    artifact.scenarios.push_back(scenario_of(noisy(ratio, 0.02, 20)));
  const Analysis analysis = analyze(artifact);
  Strings outcomes;
  for (const auto& row : report::rows_of(analysis)) outcomes.push_back(report::outcome(row));
  EXPECT_THAT(outcomes,
              ElementsAre("regression", "regression", "cannot tell", "improvement", "pass"));
  EXPECT_GT(report::rows_of(analysis).front().endpoint->estimate, 1.9);
}

TEST(Rows, WallTimeFromOnePairIsNotEvenInTheDetails) {
  const Analysis analysis =
      analyze(Artifact{.scenarios = {collected(paired(Pairing::kAuto), {.work = 1.5})}});
  ASSERT_EQ(endpoint_of(analysis.scenarios.front(), "wall").pairs, 1);
  EXPECT_EQ(report::rows_of(analysis).size(), 1);
}

TEST(Rows, MemoryIsListedOnlyWhenItMoved) {
  for (const double factor : {1.0, 2.0}) {
    Scenario scenario = scenario_of(noisy(1, 0.01, 20));
    scenario.metrics.push_back({"rss", "rss", "B"});
    for (auto& pair : scenario.pairs) {
      pair.samples.base->values.push_back({0x1p20});
      pair.samples.head->values.push_back({factor * 0x1p20});
    }
    const std::string text = report::text(analyze(Artifact{.scenarios = {scenario}}));
    EXPECT_EQ(contains(text, "peak memory"), factor > 1) << text;
    EXPECT_EQ(contains(text, "nothing that is gated"), factor > 1) << text;
  }
}

TEST(Functions, LongNameLosesItsTemplateArgumentsAndKeepsItsEnd) {
  const std::string map =
      "std::map<std::basic_string<char>, std::vector<int, std::allocator<int> > >";
  EXPECT_EQ(report::brief_name("Index<" + map + " >::operator<"), "Index<…>::operator<");
  EXPECT_EQ(report::brief_name("<" + map + " as Drop>::drop"), "<std::map<…> as Drop>::drop");
  EXPECT_EQ(report::brief_name("Index<int>::find"), "Index<int>::find");
}

TEST(Advice, SuggestedBudgetUsuallyDecides) {
  int advised = 0;
  int decided = 0;
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    Decision decision = paired(Pairing::kConsecutive);
    Program program{
        .base_ms = 500, .work = seed % 2 == 0 ? 1.01 : 1.09, .noise = 0.06, .seed = seed};
    const auto needed =
        report::budget_needed(result_of(collected(decision, program)).endpoints.front());
    if (!needed) continue;
    ++advised;
    decision.as<SequentialRules>().budget_seconds = *needed;
    program.seed += 1000;
    if (result_of(collected(decision, program)).verdict() != Verdict::kInconclusive) ++decided;
  }
  RecordProperty("decided", fmt::format("{} of {}", decided, advised));
  EXPECT_GE(advised, 15);
  EXPECT_GE(decided, 0.75 * advised);
}

}  // namespace
}  // namespace benchpair::test
