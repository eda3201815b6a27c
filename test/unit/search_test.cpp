// Bisection, history and the sorting of disagreements.

#include "analyzer/history/history.hpp"
#include "runner/bisect_search.hpp"
#include "runner/corpus/bucket.hpp"
#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

/// `level` is each commit's share of the whole slowdown, or nothing for a broken one.
Suspects search_over(const std::function<std::optional<double>(std::size_t)>& level) {
  return search_commits(32, [&](std::size_t base, std::size_t head) -> std::optional<Step> {
    if (!level(head)) return std::nullopt;
    return Step{*level(head) - *level(base), true};
  });
}

TEST(Bisection, FindsEveryCulpritAroundABrokenBuild) {
  for (std::size_t culprit = 1; culprit <= 32; ++culprit) {
    const Suspects finding = search_over([&](std::size_t commit) {
      return commit == 16 ? std::nullopt : std::optional(commit >= culprit ? 1.0 : 0.0);
    });
    EXPECT_TRUE(finding.is_confirmed);
    EXPECT_EQ(finding.good, culprit == 17 ? 15 : culprit - 1);
    EXPECT_EQ(finding.bad, culprit == 16 ? 17 : culprit);
  }
}

TEST(Bisection, SpreadOutSlowdownGivesARange) {
  const Suspects finding = search_over([](std::size_t commit) {
    return std::clamp((static_cast<double>(commit) - 10) / 5, 0.0, 1.0);
  });
  EXPECT_FALSE(finding.is_confirmed);
  EXPECT_EQ(finding.good, 10);
  EXPECT_EQ(finding.bad, 15);
}

/// Each link is two letters: the base's tree and the head's.
history::Trend trend_of(const std::string& links, double ratio, Verdict verdict = Verdict::kPass) {
  std::vector<history::Step> steps;
  for (const auto& link : split(links))
    steps.push_back({.trees = {link.substr(0, 1), link.substr(1)},
                     .verdict = verdict,
                     .threshold = 0.05,
                     .change = {std::log(ratio), 0.004}});
  history::Trend trend;
  history::chain_steps(steps, trend);
  return trend;
}

TEST(History, TenSmallStepsInAnyOrderAddUpAndAreFlagged) {
  const auto trend = trend_of("ef ab jk bc cd de fg gh hi ij", 1.01);
  ASSERT_EQ(trend.chains.size(), 1);
  EXPECT_NEAR(std::exp(trend.chains[0].steps.back().total.log_ratio), 1.1046, 1e-4);
  EXPECT_NEAR(trend.chains[0].steps.back().total.half_width, 0.004 * std::sqrt(10), 1e-12);
  EXPECT_EQ(trend.chains[0].creep.value().count, 10);
}

TEST(History, NeitherNoiseNorOpenRegressionsAreCreep) {
  EXPECT_FALSE(trend_of("ab bc cd de", 1.001).chains.at(0).creep);
  EXPECT_FALSE(trend_of("ab bc cd de", 1.2, Verdict::kRegression).chains.at(0).creep);
}

TEST(History, GapIsNotBridged) {
  EXPECT_EQ(trend_of("ab bc de", 1.01).chains.size(), 2);
}

TEST(History, RepeatsAndUnmergedRunsAreLeftOutAndARevertIsFollowed) {
  const auto trend = trend_of("ax ab ab bb bc cb bd", 1.01);
  ASSERT_EQ(trend.chains.size(), 1);
  EXPECT_EQ(trend.chains[0].steps.size(), 4);
  EXPECT_EQ(trend.side_runs, 3);
}

TEST(Buckets, TellTheKindsOfDisagreementApart) {
  const auto bucket = [](const char* base, const char* head) {
    return bucket_of({.text = base}, {.text = head});
  };
  EXPECT_EQ(bucket("a", "a"), std::nullopt);
  EXPECT_EQ(bucket("a + b", "a+b "), Bucket::kWhitespace);
  EXPECT_EQ(bucket("x 0.33px", "x .33333px"), Bucket::kRounding);
  EXPECT_EQ(bucket("1.0001", "1.0002"), Bucket::kRounding);
  EXPECT_EQ(bucket("1.5", "1.6"), Bucket::kOther);
  EXPECT_EQ(bucket("100000", "100001"), Bucket::kOther);
  EXPECT_EQ(bucket("0.33px", "0.333em"), Bucket::kOther);
  EXPECT_EQ(bucket_of({Reception::kRejected, "a"}, {Reception::kRejected, "b"}), std::nullopt);
  EXPECT_EQ(bucket_of({Reception::kRejected}, {}), Bucket::kOnlyOneAccepts);
  EXPECT_EQ(bucket_of({Reception::kCrash}, {Reception::kCrash}), Bucket::kCrash);
}

}  // namespace
}  // namespace benchpair::test
