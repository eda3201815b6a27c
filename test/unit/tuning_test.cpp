// Finding a benchmark's dose, on a bench that makes its times up.

#include "runner/tuning/tuning.hpp"

#include <set>

#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

using tuning::Subject;
using tuning::Trace;
using tuning::Traces;

constexpr Manner kJvm{.own_run_ms = 400, .first_series_ms = 2000, .has_jit = true};

/// What one call costs once it is warm, and the factors and additions that hide that.
struct Costs {
  double ms = 0.001;
  double first_call_ms = 0;
  /// It rounds its count up to a multiple of this.
  double lot = 1;
  /// So many calls take that factor as long.
  double cold_calls = 0;
  double cold_factor = 3;
  double untimed_ms = 0;
  double start_ms = 2;
  /// The factor holds where that benchmark has run in the process.
  std::string sibling;
  double after_sibling = 1;
  /// Or so many others, whichever they are.
  std::size_t crowd = SIZE_MAX;
  /// What each reading there takes besides.
  double set_up_after_sibling_ms = 0;
  double on_one_cpu = 1;
  double for_us = 1;
  bool is_plain_test = false;
  /// They take the calls in turn.
  double cpus = 1;
};

class FakeBench : public tuning::TestBench {
 public:
  explicit FakeBench(std::map<std::string, Costs> suite, double noise = 0)
      : suite_(std::move(suite)), noise_(noise) {}

  Traces run_dosed(Side /*side*/, const Orders& orders) override {
    Traces traces;
    for (const auto& [name, dose] : orders) {
      const Costs& costs = suite_.at(name);
      traces[name] = run(name, dose, costs.for_us * (dose.on_all_cpus ? 1 : costs.on_one_cpu));
    }
    return traces;
  }
  Traces run_own_way(Side /*side*/, const Orders& orders) override {
    Traces traces;
    for (const auto& [name, dose] : orders)
      traces[name] =
          run(name, {.reading_ms = dose.reading_ms, .warm_ups = 8, .context = dose.context}, 1);
    return traces;
  }
  Traces run_suite(Side side, const Strings& wanted, double ms) override {
    Orders orders;
    for (const auto& name : wanted)
      orders.push_back({name, {.reading_ms = ms, .context = before(name)}});
    return run_own_way(side, orders);
  }
  [[nodiscard]] Strings before(const std::string& benchmark) const override {
    Strings names;
    for (const auto& [name, costs] : suite_) {
      if (name < benchmark && !left_out_.contains(name)) names.push_back(name);
    }
    return names;
  }
  void leave_out(const std::string& benchmark) override { left_out_.insert(benchmark); }
  [[nodiscard]] double now() const override { return ms_ / 1000; }

  std::map<std::string, Subject> tuned(Manner manner = {.ignores_wall_time = true},
                                       double budget_seconds = HUGE_VAL) {
    std::vector<Subject> subjects;
    for (const auto& [name, costs] : suite_) {
      if (!costs.is_plain_test) subjects.push_back({.name = name, .cpus = costs.cpus});
    }
    const tuning::Tuning tuning{
        .bench = *this, .manner = manner, .has_more_cpus = true, .budget_seconds = budget_seconds};
    tuning::refine(tuning, tuning::rough_out(tuning, subjects));
    std::map<std::string, Subject> by_name;
    for (const auto& subject : subjects) by_name[subject.name] = subject;
    return by_name;
  }

  /// What a pair would read.
  Trace reading_of(const Subject& subject) {
    return run_dosed(Side::kHead, {{subject.name, subject.dose}}).at(subject.name);
  }

 private:
  /// Of a process, and again of each of its readings.
  double noise() { return std::exp(noise_ * std::abs(normal(random_))); }

  Trace run(const std::string& name, const Dose& dose, double factor) {
    const Costs& costs = suite_.at(name);
    const bool is_after =
        std::ranges::count(dose.context, costs.sibling) > 0 || dose.context.size() >= costs.crowd;
    const double ms = costs.ms * factor * noise() * (is_after ? costs.after_sibling : 1);
    const double calls = dose.iterations > 0 ? static_cast<double>(dose.iterations)
                                             : std::ceil(dose.reading_ms / ms);
    Trace trace{.process_ms = costs.start_ms};
    for (std::size_t i = 0; i < dose.warm_ups + dose.readings; ++i) {
      const double cold = std::clamp(costs.cold_calls - static_cast<double>(i) * calls, 0.0, calls);
      const double timed = ms * noise() *
                               (std::ceil(calls / costs.lot / costs.cpus) * costs.lot +
                                (costs.cold_factor - 1) * cold) +
                           (i == 0 ? costs.first_call_ms : 0) +
                           (is_after ? costs.set_up_after_sibling_ms : 0);
      trace.process_ms += timed + calls * costs.untimed_ms;
      if (i < dose.warm_ups) continue;
      trace.costs.push_back(timed / calls);
      trace.counts.push_back(calls);
    }
    ms_ += trace.process_ms;
    return trace;
  }

  std::map<std::string, Costs> suite_;
  double noise_;
  stats::Random random_{1};
  std::set<std::string> left_out_;
  double ms_ = 0;
};

TEST(Tuning, SteadyBenchmarkGetsOneReadingAndNothingElse) {
  FakeBench bench({{"a", {}}, {"b", {.ms = 5}}});
  const auto tuned = bench.tuned();
  EXPECT_EQ(tuned.at("a").dose.iterations, 25'000);
  EXPECT_EQ(tuned.at("b").dose.iterations, 5);
  for (const auto& [name, subject] : tuned) {
    EXPECT_EQ(subject.dose.warm_ups, 0);
    EXPECT_EQ(subject.dose.readings, 1);
    EXPECT_FALSE(subject.dose.on_all_cpus);
    EXPECT_THAT(subject.dose.context, ElementsAre());
  }
}

TEST(Tuning, LazyStartIsNeitherTimedNorTakenForTheCostOfACall) {
  for (const double ms : {0.001, 4.0}) {
    FakeBench bench({{"a", {.ms = ms, .first_call_ms = 100}}});
    const Trace reading = bench.reading_of(bench.tuned().at("a"));
    EXPECT_NEAR(reading.cost() / ms, 1, 0.01);
    EXPECT_GE(reading.timed_ms(), 24);
  }
}

TEST(Tuning, CountThatIsRoundedUpToALotStillFillsAReading) {
  for (const double start_ms : {1.0, 7.0, 50.0}) {
    FakeBench bench({{"a", {.ms = 1.3e-4, .lot = 1024, .start_ms = start_ms}}});
    const Trace reading = bench.reading_of(bench.tuned().at("a"));
    EXPECT_NEAR(reading.cost() / 1.3e-4, 1, 0.01) << start_ms;
    EXPECT_GE(reading.timed_ms(), 20) << start_ms;
  }
}

TEST(Tuning, CompilerGetsAsManyCallsAsItNeeds) {
  for (const double cold_calls : {1e3, 5e4, 3e5}) {
    FakeBench bench({{"a", {.cold_calls = cold_calls}}});
    const Subject subject = bench.tuned(kJvm).at("a");
    EXPECT_NEAR(bench.reading_of(subject).cost(), 0.001, 1e-5) << cold_calls;
    EXPECT_LE(subject.dose.warm_up_ms(), 0.002 * cold_calls + 50);
  }
}

TEST(Tuning, CompilerThatMakesTheCodeSlowerIsWaitedForToo) {
  FakeBench bench({{"a", {.cold_calls = 2e5, .cold_factor = 0.3}}});
  const Subject subject = bench.tuned(kJvm).at("a");
  EXPECT_NEAR(bench.reading_of(subject).cost(), 0.001, 1e-5);
  EXPECT_FALSE(subject.dose.on_all_cpus);
}

TEST(Tuning, JvmsEvenlySlowFirstSecondIsNotTakenForItsSteadyState) {
  FakeBench bench({{"a", {.cold_calls = 7e5, .cold_factor = 1.25}}});
  const Subject subject = bench.tuned(kJvm).at("a");
  EXPECT_NEAR(bench.reading_of(subject).cost(), 0.001, 1e-5);
}

TEST(Tuning, LongTurnsOfAJitGetManyInEachProcess) {
  FakeBench bench({{"a", {.ms = 0.01}}});
  EXPECT_GE(bench.tuned({.first_series_ms = 600, .has_jit = true, .shares_processes = true})
                .at("a")
                .dose.timed_ms(),
            150);
}

TEST(Tuning, ContextIsTheOneSiblingThatMatters) {
  FakeBench bench(
      {{"a", {}}, {"b", {}}, {"c", {}}, {"d", {}}, {"e", {.sibling = "b", .after_sibling = 40}}});
  const auto tuned = bench.tuned();
  EXPECT_THAT(tuned.at("e").dose.context, ElementsAre("b"));
  EXPECT_THAT(tuned.at("d").dose.context, ElementsAre());
  EXPECT_NEAR(bench.reading_of(tuned.at("e")).cost(), 0.04, 1e-4);
}

TEST(Tuning, WholeSuiteIsAContextOnlyForAGapThatWouldWithholdThePass) {
  for (const auto& [factor, context] : {std::pair{1.3, 0}, {2.0, 20}}) {
    std::map<std::string, Costs> suite{{"last", {.after_sibling = factor, .crowd = 20}}};
    for (int i = 0; i < 20; ++i) suite[std::to_string(i)] = {};
    EXPECT_THAT(FakeBench(suite).tuned().at("last").dose.context, testing::SizeIs(context));
  }
}

TEST(Tuning, SetUpThatOnlyABriefRunOfTheSuiteShowsBuysNoContext) {
  FakeBench bench({{"a", {}}, {"b", {.sibling = "a", .set_up_after_sibling_ms = 120}}});
  EXPECT_THAT(bench.tuned().at("b").dose.context, ElementsAre());
}

TEST(Tuning, DearProcessGivesMoreReadingsUnlessThoseRepeatItsContext) {
  FakeBench bench(
      {{"a", {.start_ms = 400}}, {"b", {.start_ms = 400, .sibling = "a", .after_sibling = 40}}});
  const auto tuned = bench.tuned({});
  EXPECT_GT(tuned.at("a").dose.readings, 1);
  EXPECT_THAT(tuned.at("b").dose.context, ElementsAre("a"));
  EXPECT_EQ(tuned.at("b").dose.readings, 1);
}

TEST(Tuning, CountThatWasFoundInOneContextIsNotRunInAFarSlowerOne) {
  for (const auto& [alone, after] : {std::pair(1e-4, 1.0), std::pair(1.0, 1e-4)}) {
    FakeBench bench({{"a", {.is_plain_test = true}},
                     {"b", {.ms = alone, .sibling = "a", .after_sibling = after / alone}}});
    const Trace reading = bench.reading_of(bench.tuned({.shares_processes = true}).at("b"));
    EXPECT_NEAR(reading.cost() / after, 1, 0.01);
    EXPECT_NEAR(reading.timed_ms(), 25, 2);
    EXPECT_LT(bench.now(), 10);
  }
}

TEST(Tuning, BenchmarkThatNeedsAnotherCpuGetsIt) {
  FakeBench bench({{"a", {}}, {"b", {.on_one_cpu = 2}}});
  const auto tuned = bench.tuned();
  EXPECT_FALSE(tuned.at("a").dose.on_all_cpus);
  EXPECT_TRUE(tuned.at("b").dose.on_all_cpus);
}

TEST(Tuning, ParallelBenchmarkKeepsAllOfItsCpusBusy) {
  for (const double cpus : {2, 16}) {
    for (const double ms : {0.001, 7.0, 70.0, 1500.0}) {
      FakeBench bench({{"a", {.ms = ms, .cpus = cpus}}});
      const Trace reading = bench.reading_of(bench.tuned().at("a"));
      EXPECT_NEAR(reading.cost() * cpus / ms, 1, 0.01) << cpus << " CPUs, " << ms << " ms";
      EXPECT_GE(reading.timed_ms(), 49.5);
    }
  }
}

TEST(Tuning, ColdFigureOfTheHarnessIsDroppedWhenALongerRunShowsThat) {
  FakeBench bench({{"a", {.cold_calls = 1.2e5}}});
  const Subject subject =
      bench.tuned({.own_run_ms = 10, .first_series_ms = 2000, .has_jit = true}).at("a");
  EXPECT_THAT(subject.harness.head, testing::Each(testing::DoubleNear(0.001, 1e-5)));
}

TEST(Tuning, DifferenceThatNothingCuresKeepsThePlainDoseAndBothFigures) {
  const Subject subject = FakeBench({{"a", {.for_us = 3}}}).tuned().at("a");
  EXPECT_EQ(subject.dose.reading_ms, 25);
  EXPECT_FALSE(subject.dose.on_all_cpus);
  EXPECT_THAT(subject.ours.head, testing::Each(testing::DoubleNear(0.003, 1e-9)));
  EXPECT_THAT(subject.harness.head, testing::Each(testing::DoubleNear(0.001, 1e-9)));
  EXPECT_GE(subject.harness.head.size(), 3);
}

TEST(Tuning, UntimedSetUpIsSizedByTheWallClock) {
  FakeBench bench({{"a", {.untimed_ms = 5}}});
  const Subject subject = bench.tuned().at("a");
  EXPECT_TRUE(subject.is_mostly_untimed);
  // One reading of 25 ms would take 125 s.
  EXPECT_LT(bench.now(), 10);
  EXPECT_LT(bench.reading_of(subject).process_ms, 300);
}

TEST(Tuning, BenchmarkThatTheBudgetHasNoRoomForIsSetAsideAfterOneCall) {
  FakeBench bench({{"a", {}}, {"b", {.ms = 4000}}});
  const auto tuned = bench.tuned({.ignores_wall_time = true}, 20);
  EXPECT_FALSE(tuned.at("a").is_out_of_time);
  EXPECT_TRUE(tuned.at("b").is_out_of_time);
  EXPECT_LT(bench.now(), 10);
}

TEST(Tuning, NoiseSeldomBuysADearerDose) {
  std::map<std::string, Costs> suite;
  for (int i = 0; i < 100; ++i) suite[std::to_string(i)];
  const auto tuned = FakeBench(suite, 0.2).tuned();
  EXPECT_LE(std::ranges::count_if(tuned,
                                  [](const auto& one) {
                                    const Dose& dose = one.second.dose;
                                    return dose.on_all_cpus || !dose.context.empty() ||
                                           dose.reading_ms > 25;
                                  }),
            2);
  EXPECT_LE(
      std::ranges::count_if(tuned, [](const auto& one) { return one.second.dose.warm_ups > 0; }),
      2);
}

}  // namespace
}  // namespace benchpair::test
