#include "runner/measures/steady_batches.hpp"

#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

/// A base that always takes 10 ms, beside a head whose times come round again.
struct Script {
  Script(Readings times, std::size_t planned) : head_ms(std::move(times)) {
    while (taken < planned) take();
  }

  void take() {
    batches.base.push_back({20, 0.5});
    batches.head.push_back({head_ms[taken++ % head_ms.size()]});
  }

  /// The head's batches that count.
  Readings outlast(std::optional<double> likely_ratio = std::nullopt) {
    outlast_disturbances(
        std::vector<BatchSeries>{{{&batches.base, &batches.head}, [&] { take(); }, likely_ratio}});
    EXPECT_EQ(batches.base.size(), batches.head.size());
    Readings kept;
    for (const Reading& batch : batches.head) kept.push_back(batch.value);
    return kept;
  }

  Readings head_ms;
  std::size_t taken = 0;
  PerSide<std::vector<Reading>> batches;
};

TEST(SteadyBatches, SteadyRegressionStandsAndCostsNoMore) {
  Script script({30, 31, 29}, 3);
  EXPECT_THAT(script.outlast(), ElementsAre(30, 31, 29));
  EXPECT_EQ(script.taken, 3);
}

TEST(SteadyBatches, SpellThatHasTheMedianIsOutlasted) {
  EXPECT_THAT(Script({28, 42, 42, 15, 10.1, 10.2, 10.3, 99}, 3).outlast(),
              ElementsAre(10.1, 10.2, 10.3));
}

TEST(SteadyBatches, LongerSeriesBearsSomeStrays) {
  Script script({10, 40, 10, 10, 25, 10, 10}, 7);
  EXPECT_EQ(script.outlast().size(), script.taken);
  EXPECT_EQ(script.taken, 7);
}

TEST(SteadyBatches, SpellOverAllOfAGrowthIsToldByTheEarlierBatches) {
  EXPECT_THAT(Script({50, 51, 20, 21}, 2).outlast(2.0), ElementsAre(20, 21));
}

TEST(SteadyBatches, ProgramThatAlwaysVariesKeepsAllAndTakesThreeTimesAsLong) {
  EXPECT_THAT(Script({10, 30, 30}, 3).outlast(), ElementsAre(10, 30, 30, 10, 30, 30, 10, 30, 30));
}

TEST(SteadyBatches, WarmUpEndsWithTheLastColdRound) {
  EXPECT_EQ(rounds_to_warm_up({99, 98, 99, 97, 99, 98, 99, 97, 99, 98}), 3);
  EXPECT_EQ(rounds_to_warm_up({263, 158, 102, 171, 101, 98, 95, 96, 300, 96}), 4);
  EXPECT_EQ(rounds_to_warm_up({9, 9, 9, 9, 9, 9, 1, 1, 1, 1}), 6);
}

}  // namespace
}  // namespace benchpair::test
