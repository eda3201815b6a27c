#include "runner/measures/batch_order.hpp"

#include <set>

#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

TEST(BatchOrder, ForAMeanOneWorkloadEndsBeforeTheNextBegins) {
  stats::Random random(1);
  const auto order = one_workload_at_a_time(4, 2, 11, random);
  ASSERT_EQ(order.size(), 44);
  for (std::size_t i = 0; i < order.size(); i += 2)
    EXPECT_THAT(std::set({order[i], order[i + 1]}), ElementsAre(i / 22 * 2, i / 22 * 2 + 1));
}

TEST(BatchOrder, PauseAfterSoManyBatchesHitsEverySizeAlike) {
  stats::Random random(1);
  std::vector<int> hits(4);
  for (int process = 0; process < 400; ++process)
    ++hits.at(one_workload_at_a_time(4, 4, 3, random)[5]);
  EXPECT_THAT(hits, testing::Each(testing::Gt(70)));
}

TEST(BatchOrder, ForAMedianEveryRoundHasEachCaseOnceWithItsSizesTogether) {
  stats::Random random(1);
  const auto order = spread_over_the_process(12, 4, 15, random);
  ASSERT_EQ(order.size(), 15 * 12);
  std::set<std::vector<std::size_t>> rounds;
  for (auto round = order.begin(); round != order.end(); round += 12) {
    EXPECT_EQ(std::set(round, round + 12).size(), 12);
    rounds.emplace(round, round + 12);
  }
  EXPECT_EQ(rounds.size(), 15);
  for (std::size_t i = 0; i < order.size(); ++i) EXPECT_EQ(order[i] / 4, order[i - i % 4] / 4);
}

TEST(BatchOrder, RoundsForAMedianAreOddAndFewerInLockstepOrWhenLong) {
  EXPECT_EQ(rounds_for_median(1, false), 33);
  EXPECT_EQ(rounds_for_median(75, false), 21);
  EXPECT_EQ(rounds_for_median(75, true), 5);
  EXPECT_EQ(rounds_for_median(1000, false), 11);
  EXPECT_EQ(rounds_for_median(1000, true), 3);
}

}  // namespace
}  // namespace benchpair::test
