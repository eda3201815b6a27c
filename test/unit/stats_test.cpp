// Expected values are from SciPy 1.10 and NumPy 1.24; each names its call.

#include "common/protocols/mean_change.hpp"
#include "common/stats/betting.hpp"
#include "common/stats/bootstrap.hpp"
#include "common/stats/distributions.hpp"
#include "common/stats/max_t.hpp"
#include "common/stats/mean.hpp"
#include "common/stats/median.hpp"
#include "common/stats/slope.hpp"
#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

stats::Values one_to(std::size_t count) {
  stats::Values values;
  while (values.size() < count) values.push_back(static_cast<double>(count - values.size()));
  return values;
}

TEST(Summary, AgreesWithNumPy) {
  const stats::Values values{3, 1, 4, 1, 5, 9, 2, 6};
  const auto summary = stats::summarize(values);
  EXPECT_DOUBLE_EQ(summary.median, 3.5);
  EXPECT_DOUBLE_EQ(summary.mean, 3.875);
  EXPECT_NEAR(summary.sd, 2.748376143938713, 1e-12);  // std(ddof=1)
  EXPECT_NEAR(stats::quantile(values, 0.9), 6.9, 1e-12);
  EXPECT_EQ(stats::summarize(one_to(40)).p95, 38);  // method="inverted_cdf"
}

TEST(Distributions, AgreeWithSciPy) {
  EXPECT_NEAR(stats::t_critical(0.95, 18), 2.10092204024096, 1e-9);  // t.ppf(0.975, 18)
  EXPECT_NEAR(stats::fair_binomial_cdf(5, 20), 0.020694732666015625,
              1e-12);  // binom.cdf(5, 20, 0.5)
}

const stats::Values kWithOutliers{.031, .012, .044, -.008, .027, .019, .35,  .022,
                                  .036, .005, .024, .029,  -.21, .017, .041, .026};

TEST(Betting, EstimateAndBoundsAgreeWithSciPy) {
  EXPECT_NEAR(stats::interquartile_mean(kWithOutliers), 0.024375, 1e-15);  // trim_mean(x, 0.25)
  // optimize.brentq on the mean over the plans of prod(1 + stake * clip(±(x - t) / reach)) - 40
  const auto bounds = stats::centre_sequence(kWithOutliers, 0.05).value();
  EXPECT_NEAR(bounds.low, 0.00043602111789826876, 1e-10);
  EXPECT_NEAR(bounds.high, 0.04162938491373988, 1e-10);
}

TEST(Betting, OverEveryChoiceOfSignsItEverErrsAtMostAsOftenAsItSays) {
  constexpr std::size_t kCount = 12;
  int errors = 0;
  for (unsigned signs = 0; signs < 1U << kCount; ++signs) {
    stats::Values values;
    bool erred = false;
    for (std::size_t i = 0; i < kCount && !erred; ++i) {
      values.push_back((signs >> i & 1U) == 0 ? 10 * kWithOutliers[i] : -10 * kWithOutliers[i]);
      erred = stats::surely_above(values, 0, 0.05);
    }
    errors += erred ? 1 : 0;
  }
  EXPECT_GT(errors, 10);
  EXPECT_LE(errors, 0.025 * (1U << kCount));
}

TEST(Betting, UsesTheSizesThatASignTestThrowsAway) {
  // Every fourth value is on the wrong side, but only just.
  stats::Values values;
  for (int i = 0; i < 16; ++i) values.push_back(i % 4 == 0 ? -0.001 : 0.05);
  EXPECT_TRUE(stats::surely_above(values, 0, 0.05));
  EXPECT_LT(stats::median_sequence(values, 0.05).value().low, 0);
}

TEST(BettingProperty, BoundsMoveWithTheValuesAndMirrorThem) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    stats::Values values = noisy(1, 0.05, 8 + 15 * seed, seed);
    const auto bounds = stats::centre_sequence(values, 0.05).value();
    for (double& value : values) value = 3 - value;
    const auto mirrored = stats::centre_sequence(values, 0.05).value();
    EXPECT_NEAR(mirrored.low, 3 - bounds.high, 1e-9);
    EXPECT_NEAR(mirrored.high, 3 - bounds.low, 1e-9);
  }
  EXPECT_FALSE(stats::centre_sequence(noisy(1, 0.05, 6), 0.05));
}

TEST(Slopes, AgreeWithLinregress) {
  const std::vector<stats::Values> series{{2.1, 3.9, 8.5, 15}};
  EXPECT_NEAR(stats::slopes(stats::Values{1, 2, 4, 8}, series).front(), 1.8530434782608698, 1e-12);
}

TEST(StratifiedMean, PenaltyForRunningFirstCancels) {
  const auto result = stats::stratified_mean({{{1, 2, 3}, {-1, -3}}});
  EXPECT_DOUBLE_EQ(result.estimate, 0);
  EXPECT_DOUBLE_EQ(result.order_effect, -4);
  EXPECT_DOUBLE_EQ(result.standard_error, std::sqrt(1.0 / 3 + 2.0 / 2) / 2);
}

TEST(MaxT, IndependentNormalEndpointsGiveSidaksValue) {
  std::vector<stats::ResampledGroup> groups;
  for (std::uint64_t i = 0; i < 5; ++i)
    groups.push_back(
        {{{noisy(1, 0.01, 300, i), noisy(1, 0.01, 300, 10 + i)}}, stats::Random(i, "x")});
  EXPECT_NEAR(stats::max_t(groups, 10'000, 0.95).critical, 2.5688,
              0.06);  // norm.ppf((1 + 0.95**0.2) / 2)
}

TEST(MaxT, CountsResamplesWithoutSpread) {
  const stats::ResampledGroup group{{{stats::Values{0, 0, 0, 1}, stats::Values{0, 0, 0, 0}}}};
  // All four draws are the same value with probability (3/4)^4 + (1/4)^4.
  EXPECT_NEAR(static_cast<double>(stats::max_t({&group, 1}, 10'000, 0.95).degenerate), 3203, 150);
}

TEST(Bootstrap, IntervalOfAMeanIsNearTheNormalOne) {
  const auto interval = stats::percentile_interval(
      stats::bootstrap_means(one_to(100), 20'000, stats::Random(1)), 0.95);
  EXPECT_NEAR(interval.low, 50.5 - 1.96 * 2.8866, 0.2);
  EXPECT_NEAR(interval.high, 50.5 + 1.96 * 2.8866, 0.2);
}

TEST(MedianInterval, TakesTheSignTestsRanks) {
  EXPECT_FALSE(stats::median_interval(one_to(5), 0.05));
  const auto interval =
      stats::median_interval(one_to(100), 0.05).value();  // binom.ppf(0.025, 100, 0.5)
  EXPECT_EQ(interval.low, 40);
  EXPECT_EQ(interval.high, 61);
}

TEST(MedianSequence, TakesTheMixturesRanks) {
  // The count of k with betabinom.pmf(k, 100, 2, 2) / binom.pmf(k, 100, 0.5) >= 20, below 50.
  EXPECT_EQ(stats::median_sequence(one_to(100), 0.05).value().low, 35);
  EXPECT_TRUE(stats::median_sequence(one_to(10), 0.05));
  EXPECT_FALSE(stats::median_sequence(one_to(8), 0.05));
}

TEST(MeanDespiteHiccups, CountsThemInTheMeanAndCapsThemInTheError) {
  // NumPy: the mean with the ends moved by hand, and clip(x, 0.75, 1.25).std(ddof=1) / 3.
  const stats::Values values{1.03, 0.2, 4, 0.6, 0.98, 1, 1.01, 1.2, 1.5};
  EXPECT_NEAR(stats::mean_despite_hiccups(values, 1, 0.25, false).mean, 1.3244444444444445, 1e-12);
  EXPECT_NEAR(stats::mean_despite_hiccups(values, 1, 0.25, true).mean, 1.0466666666666666, 1e-12);
  EXPECT_NEAR(stats::mean_despite_hiccups(values, 1, 0.25, true).standard_error,
              0.06302801650216776, 1e-12);
}

TEST(PairedMean, IsTheRatioOfTheSumsWithStudentsBound) {
  // NumPy's h.sum() / b.sum(), and with the unseen run appended, the mean plus
  // scipy.stats.t.ppf(0.998, 7) standard errors.
  const Mean mean = paired_mean(
      {}, {{100, 104, 98, 210, 101, 99, 103, 97}, {101, 103, 120, 212, 100, 121, 104, 98}}, false);
  EXPECT_NEAR(mean.estimate, 1.0515350877192982, 1e-12);
  EXPECT_NEAR(mean.bound, 1.1752367803406547, 1e-9);
}

TEST(StatisticsProperty, ShiftingTheDataShiftsTheEstimates) {
  stats::Random random(7);
  for (int round = 0; round < 200; ++round) {
    stats::Values values = noisy(1, 0.3, 12 + random.below(60), random.next());
    const double centre = stats::median(values);
    const auto interval = stats::median_sequence(values, 0.05).value();
    EXPECT_TRUE(interval.low <= centre && centre <= interval.high);
    random.shuffle(values);
    for (double& value : values) value += 5;
    EXPECT_NEAR(stats::median(values), centre + 5, 1e-12);
    EXPECT_NEAR(stats::median_sequence(values, 0.05).value().high, interval.high + 5, 1e-12);
  }
}

}  // namespace
}  // namespace benchpair::test
