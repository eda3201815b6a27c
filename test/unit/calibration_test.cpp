// Error rates in seeded simulations. The disabled tests print the figures in docs/statistics.md:
//   build/bin/unit-tests --gtest_also_run_disabled_tests --gtest_filter='*Calibration*'

#include <spdlog/spdlog.h>

#include <iostream>
#include <set>

#include "test/unit/fake_sampler.hpp"

namespace benchpair::test {
namespace {

enum class Noise { kNormal, kOutliersOnBothSides, kOutliersOnTheHead, kSkewed };

struct Model {
  Noise noise = Noise::kNormal;
  int blocks = 40;
  bool has_sizes = false;
};

/// What a kind of noise adds to one process. Those of the head alone have a mean of zero, so the
/// truth stays where it is.
double disturbance(Noise noise, Side side, stats::Random& random) {
  if (noise == Noise::kOutliersOnBothSides) return random.uniform() < 0.05 ? 0.3 : 0;
  if (noise == Noise::kNormal || side == Side::kBase) return 0;
  if (noise == Noise::kOutliersOnTheHead) return (random.uniform() < 0.05 ? 0.3 : 0) - 0.015;
  return 0.05 * (std::exp(normal(random)) - std::exp(0.5));
}

/// Four metrics with noise of 3% that is half shared within a process, a drift that both sides
/// share, and a penalty of 2% for running first. The head is 3% slower, and time is linear in size.
Scenario simulate_blocks(const Model& model, stats::Random& random) {
  Scenario scenario = scenario_of({}, {BlocksRules{.blocks = model.blocks}});
  scenario.metrics.clear();
  for (const double size : {1, 2, 4, 8}) {
    scenario.metrics.push_back(
        {.name = fmt::format("m{}", size), .quantity = "wall", .unit = "ms"});
    if (!model.has_sizes) continue;
    scenario.metrics.back().group = "m";
    scenario.metrics.back().size = size;
  }
  double drift = 0;
  for (int block = 0; block < model.blocks; ++block) {
    Pair& pair =
        scenario.pairs.emplace_back(Pair{.first = block % 2 == 0 ? Side::kBase : Side::kHead});
    drift += 0.02 * normal(random);
    for (const Side side : kSides) {
      double level = drift + 0.02 * normal(random) + (side == pair.first ? 0.02 : 0) +
                     (side == Side::kHead ? 0.03 : 0);
      level += disturbance(model.noise, side, random);
      stats::Values values;
      for (const double size : {1, 2, 4, 8})
        values.push_back(size * std::exp(level + 0.02 * normal(random)));
      pair.samples[side] = sample_of(values);
    }
  }
  return scenario;
}

double coverage(const Model& model, int experiments) {
  stats::Random random(2026);
  const auto covers = [](const Endpoint& endpoint) {
    const std::array truths{std::exp(0.03), 0.0, 2.0};
    const double truth = truths.at(static_cast<std::size_t>(endpoint.kind));
    return endpoint.interval->low <= truth && truth <= endpoint.interval->high;
  };
  int covered = 0;
  for (int i = 0; i < experiments; ++i) {
    const auto endpoints =
        analyze(Artifact{.seed = random.next(), .scenarios = {simulate_blocks(model, random)}})
            .scenarios.front()
            .endpoints;
    covered += std::ranges::all_of(endpoints, covers) ? 1 : 0;
  }
  return static_cast<double>(covered) / experiments;
}

auto between(double low, double high) {
  return testing::AllOf(testing::Ge(low), testing::Le(high));
}

TEST(BlocksCalibration, CoversAllRatiosAtOnce) {
  EXPECT_THAT(coverage({}, 200), between(0.90, 0.99));
}
TEST(BlocksCalibration, CoversSlopeAndGrowthToo) {
  EXPECT_THAT(coverage({.has_sizes = true}, 200), between(0.90, 0.99));
}

TEST(BlocksCalibration, DISABLED_OverTwoThousandExperiments) {
  const auto shown = [](const char* name, const Model& model) {
    const double found = coverage(model, 2000);
    std::cout << name << ": " << found << '\n';
    return found;
  };
  EXPECT_THAT(shown("normal", {}), between(0.925, 0.975));
  EXPECT_THAT(shown("with slope and growth", {.has_sizes = true}), between(0.925, 0.975));
  EXPECT_GE(shown("outliers on both sides", {Noise::kOutliersOnBothSides}), 0.925);
  shown("20 blocks", {.blocks = 20});
  shown("skewed", {Noise::kSkewed});
  shown("outliers on the head", {Noise::kOutliersOnTheHead});
}

enum class Weather { kCalm, kHeavyTails, kSharedDrift, kLopsided };

/// Benchmarks with up to 100 pairs each, of which each truly changed by exactly the threshold.
Scenario simulate_sequential(Weather weather, std::size_t benchmarks, stats::Random& random) {
  Scenario scenario{.measure = "go",
                    .decision = {.rules = SequentialRules{.budget_seconds = 1},
                                 .gates = {{"time"}},
                                 .threshold = 0.05,
                                 .precision = {}}};
  for (std::size_t benchmark = 0; benchmark < benchmarks; ++benchmark) {
    scenario.parts.push_back(std::to_string(benchmark));
    scenario.metrics.push_back({.name = scenario.parts.back(),
                                .quantity = "time",
                                .unit = "ms",
                                .repetitions = 1000,
                                .part = benchmark});
    double shared = 0;
    Side first = Side::kBase;
    for (int i = 0; i < 100; ++i) {
      first = i % 2 == 0 ? kSides.at(random.below(2)) : other(first);
      Pair& pair =
          scenario.pairs.emplace_back(Pair{.first = first, .seconds = 0.2, .part = benchmark});
      for (const Side side : {first, other(first)}) {
        // It moves between the two halves of a pair as well.
        if (weather == Weather::kSharedDrift)
          shared = 0.9 * shared + 0.03 * normal(random) + 0.0001 * i;
        double noise = 0.02 * normal(random);
        if (weather == Weather::kHeavyTails) noise /= std::max(0.01, std::abs(normal(random)));
        // Of the head alone, and with a mean of 1 as a factor: most of its runs are within the
        // threshold.
        if (weather == Weather::kLopsided && side == Side::kHead)
          noise += std::log1p(0.05 * (std::exp(normal(random)) - std::exp(0.5)));
        const double value = (side == Side::kHead ? 105 : 100) *
                             std::exp(shared + noise + (side == first ? 0.01 : 0));
        pair.samples[side] = Sample{.values = {{value}}, .first_metric = benchmark};
      }
    }
  }
  return scenario;
}

/// The shares of suites in which any benchmark is called a regression, and any a pass. Under
/// lopsided noise it is the bound on the mean that prevents a pass, and that holds for each
/// benchmark alone, so there it is the share of the benchmarks that pass.
void expect_error_rates(std::size_t benchmarks, int suites) {
  for (const Weather weather :
       {Weather::kCalm, Weather::kHeavyTails, Weather::kSharedDrift, Weather::kLopsided}) {
    stats::Random random(5);
    std::map<Verdict, double> shares;
    for (int suite = 0; suite < suites; ++suite) {
      std::map<Verdict, double> counts;
      for (const auto& endpoint :
           result_of(simulate_sequential(weather, benchmarks, random)).endpoints)
        ++counts[endpoint.verdict()];
      for (const auto& [verdict, count] : counts) {
        const bool is_each_counted = weather == Weather::kLopsided && verdict == Verdict::kPass;
        shares[verdict] +=
            (is_each_counted ? count / static_cast<double>(benchmarks) : 1.0) / suites;
      }
    }
    std::cout << fmt::format(
        "{} benchmarks, weather {}: false regressions {:.3f}, false passes {:.3f}\n", benchmarks,
        static_cast<int>(weather), shares[Verdict::kRegression], shares[Verdict::kPass]);
    EXPECT_LE(shares[Verdict::kRegression], 0.05);
    EXPECT_LE(shares[Verdict::kPass], 0.05);
    EXPECT_GT(shares[Verdict::kInconclusive], 0.9);
  }
}

TEST(SequentialCalibration, OneBenchmarkAtTheThreshold) {
  expect_error_rates(1, 200);
}
TEST(SequentialCalibration, TwentyBenchmarksAtTheThreshold) {
  expect_error_rates(20, 20);
}
TEST(SequentialCalibration, DISABLED_OverManySuites) {
  expect_error_rates(1, 2000);
  expect_error_rates(20, 1000);
  expect_error_rates(200, 200);
}

/// A paired t-test with Bonferroni's correction, which may look only once, decides all of them.
TEST(SequentialCalibration, QuietBenchmarksOfALargeSuitePassAtTheFirstLook) {
  std::vector<Program> programs(102, {.base_ms = 25, .noise = 0.01});
  const auto endpoints = result_of(Framework{}.run(programs)).endpoints;
  const auto at_once = std::ranges::count(endpoints, 14, &Endpoint::pairs);
  std::cout << at_once << " of 102 pass after 14 pairs\n";
  EXPECT_EQ(std::ranges::count(endpoints, Verdict::kPass, &Endpoint::verdict), 102);
  EXPECT_GE(at_once, 90);
}

/// Makes each process slower by a factor from `least` to `most`, with that chance.
void add_slow_runs(Pair& pair, Side side, double chance, double least, double most,
                   stats::Random& random) {
  if (random.uniform() >= chance) return;
  const double factor = least + (most - least) * random.uniform();
  for (auto& readings : pair.samples[side]->values) {
    for (double& reading : readings) reading *= factor;
  }
  for (auto& span : pair.samples[side]->spans)
    span = {span.timed_ms * factor, span.own_ms * factor};
}

struct Tally {
  int red = 0;
  int passed = 0;
};

/// Suites of `size` commands with 30 s each, or of one framework's benchmarks with 120 s in all.
/// Both sides have hiccups, and `on_the_head` may add more.
Tally simulate_suites(int suites, std::size_t size, bool is_framework,
                      const std::function<void(Pair&, stats::Random&)>& on_the_head = {}) {
  // Each scenario's progress would bury the figures.
  spdlog::set_level(spdlog::level::err);
  stats::Random random(7);
  Decision decision = paired(Pairing::kAuto);
  decision.as<SequentialRules>().family = is_framework ? 1 : static_cast<int>(size);
  decision.as<SequentialRules>().budget_seconds = is_framework ? 120 : 30;
  const auto hiccups = [&](Pair& pair, std::size_t) {
    for (const Side side : kSides) add_slow_runs(pair, side, 0.05, 1.3, 2, random);
    if (on_the_head) on_the_head(pair, random);
  };
  Tally tally;
  for (int suite = 0; suite < suites; ++suite) {
    std::vector<Program> programs;
    while (programs.size() < size)
      programs.push_back({.base_ms = is_framework ? 25.0 : 100.0,
                          .noise = 0.01,
                          .twist = hiccups,
                          .seed = random.next()});
    const Analysis analysis =
        analyze(Artifact{.scenarios = is_framework ? std::vector{Framework{decision}.run(programs)}
                                                   : collect_all(decision, programs)});
    tally.red += analysis.status != Status::kSuccess ? 1 : 0;
    tally.passed += analysis.verdict == Verdict::kPass ? 1 : 0;
  }
  std::cout << fmt::format("{} suites of {} {}: {} red, {} passed\n", suites, size,
                           is_framework ? "benchmarks" : "commands", tally.red, tally.passed);
  return tally;
}

auto slow_minority(double chance, double factor) {
  return [=](Pair& pair, stats::Random& random) {
    add_slow_runs(pair, Side::kHead, chance, factor, factor, random);
  };
}

TEST(MeanCalibration, HiccupsOnBothSidesPass) {
  EXPECT_EQ(simulate_suites(1, 100, false).passed, 1);
  EXPECT_EQ(simulate_suites(2, 100, true).passed, 2);
}

TEST(MeanCalibration, SlowMinoritySeldomPasses) {
  EXPECT_EQ(simulate_suites(20, 1, false, slow_minority(0.2, 3)).passed, 0);
  EXPECT_LE(simulate_suites(20, 1, false, slow_minority(0.3, 1.24)).passed, 1);
}

TEST(MeanCalibration, DISABLED_OverManySuites) {
  for (const bool is_framework : {false, true}) {
    const Tally unchanged = simulate_suites(200, 100, is_framework);
    EXPECT_LE(unchanged.red, 10);
    EXPECT_GE(unchanged.passed, 180);
    simulate_suites(1000, 1, is_framework, slow_minority(0.2, 3));
    simulate_suites(1000, 1, is_framework, slow_minority(0.3, 1.24));
  }
}

TEST(UnpairedCalibration, TwoHundredUnchangedBenchmarksSeldomAlarm) {
  constexpr int kSuites = 100;
  stats::Random random(3);
  int alarms = 0;
  for (int suite = 0; suite < kSuites; ++suite) {
    Scenario scenario{.decision = {.rules = UnpairedRules{}, .gates = {{"time"}}, .threshold = 0},
                      .pairs = {{.samples = {Sample{}, Sample{}}}}};
    for (int i = 0; i < 200; ++i) {
      scenario.metrics.push_back({std::to_string(i), "time", "ms"});
      for (const Side side : kSides)
        scenario.pairs[0].samples[side]->values.push_back(
            noisy(1, 0.05, suite % 2 == 0 ? 10 : 5 + random.below(30), random.next()));
    }
    alarms += result_of(scenario).verdict() == Verdict::kRegression ? 1 : 0;
  }
  std::cout << alarms << " of " << kSuites << " suites\n";
  EXPECT_LE(alarms, kSuites / 20);
}

}  // namespace
}  // namespace benchpair::test
