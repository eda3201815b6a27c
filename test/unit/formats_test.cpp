// Each parser on a small file of ours.

#include "common/formats/open.hpp"
#include "common/formats/results.hpp"
#include "common/report/figures.hpp"
#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

class Formats : public testing::Test {
 protected:
  fs::path file(const std::string& text, const fs::path& name = "") {
    fs::path path = folder_.path() / (name.empty() ? fs::path(std::to_string(++count_)) : name);
    write_file(path, text);
    return path;
  }
  formats::Results parse(const std::string& text) { return formats::open_results(file(text)); }
  ScenarioResult compare(const std::string& base, const std::string& head) {
    return result_of(formats::open_saved(file(base), file(head)).scenarios.at(0));
  }
  std::string refusal(const std::string& base, const std::string& head) {
    return refusal_of([&] { compare(base, head); });
  }
  static Readings values(const formats::Results& results, const std::string& name) {
    return results.find(name) != nullptr ? results.find(name)->observations() : Readings{};
  }
  static std::string six_times(const std::string& line) {
    return join(Strings(6, line + '\n'), "");
  }

 private:
  TemporaryFolder folder_;
  int count_ = 0;
};

TEST_F(Formats, GoKeepsPackagesApartAndReadsAroundLogLines) {
  const auto results = parse(
      "\xEF\xBB\xBFpkg: a\r\nBenchmarkX/k=\"v\",[1]-4 \t10\t2000000 ns/op\t5 MB/s\tNaN "
      "odd/op\r\nBenchmarking is fun\r\n"
      "pkg: b\r\nBenchmarkX-4   \thello\r\n  10\t3 ms/op\r\n--- SKIP: BenchmarkY\r\n");
  EXPECT_THAT(values(results, "a.BenchmarkX/k=\"v\",[1]-4"), ElementsAre(2));
  EXPECT_EQ(results.find("a.BenchmarkX/k=\"v\",[1]-4 MB/s")->metric.better, Direction::kHigher);
  EXPECT_THAT(values(results, "b.BenchmarkX-4"), ElementsAre(3));
  EXPECT_EQ(results.series().size(), 3);
  EXPECT_THAT(results.skipped(), ElementsAre("b.BenchmarkY"));
}

TEST_F(Formats, GoogleBenchmarkSkipsAggregatesAndBareNaN) {
  const auto results =
      parse(R"({"benchmarks":[{"name":"a","real_time":2,"cpu_time":1,"time_unit":"s","hits":NaN},
    {"name":"a_mean","real_time":9,"time_unit":"s"},{"name":"a_RMS","rms":0.1},{"name":"b","skipped":true},
    {"name":"c_median","run_name":"c","aggregate_name":"median","real_time":5,"time_unit":"ms"}]})");
  EXPECT_THAT(values(results, "a"), ElementsAre(2000));
  EXPECT_THAT(values(results, "c"), ElementsAre(5));
  EXPECT_EQ(results.series().size(), 3);
  EXPECT_THAT(results.skipped(), ElementsAre("b"));
}

TEST_F(Formats, GoEventsReadAsTheTextDoes) {
  const auto results = parse(R"({"Action":"output","Package":"a","Output":"pkg: a\n"}
    {"Action":"output","Package":"a","Output":"BenchmarkX-4 \t"}
    {"Action":"output","Package":"b","Output":"pkg: b\nBenchmarkX-4 \t10\t1 ms/op\n"}
    {"Action":"output","Package":"a","Output":"10\t3 ms/op\n"}
    {"Action":"pass","Package":"a"})");
  EXPECT_THAT(values(results, "a.BenchmarkX-4"), ElementsAre(3));
  EXPECT_THAT(values(results, "b.BenchmarkX-4"), ElementsAre(1));
}

TEST_F(Formats, GoTimeThatIsNoNumberIsAFailure) {
  for (const std::string time : {"NaN", "1,5", "-3"})
    EXPECT_THAT(parse("BenchmarkX 10 " + time + " ns/op\n").failure(),
                HasSubstr("is not a number"));
}

TEST_F(Formats, GoNamesMatchAcrossNumbersOfCpus) {
  for (const std::string head : {"BenchmarkX/n-2-8", "BenchmarkX/n-2/a"}) {
    const std::string base = head.ends_with("-8") ? "BenchmarkX/n-2-4" : head + "-4";
    const auto result = compare(base + " 1 1 ns/op\n", head + " 1 3 ns/op\n");
    EXPECT_DOUBLE_EQ(*result.endpoints.at(0).estimate, 3);
    EXPECT_THAT(notes_of(result), HasSubstr("GOMAXPROCS"));
  }
}

TEST_F(Formats, DirectionComesFromTheUnitOrIsUnknown) {
  const auto results = parse(
      "Unit score better=higher\nBenchmarkX 1 1 ns/op 2 ops/sec 3 rows/ms 4 ns/row 5 hits 6 "
      "score\n");
  const auto metric = [&](const std::string& unit) {
    return results.find("BenchmarkX " + unit)->metric;
  };
  for (const char* unit : {"ops/sec", "rows/ms", "score"})
    EXPECT_EQ(metric(unit).better, Direction::kHigher) << unit;
  EXPECT_EQ(formats::lacking_direction({.decision = {.gates = {{"ns/row"}}}}, metric("ns/row")),
            "");
  EXPECT_THAT(formats::lacking_direction({.decision = {.gates = {{"hits"}}}}, metric("hits")),
              HasSubstr("'hits:higher'"));
  EXPECT_EQ(formats::lacking_direction({.decision = {.gates = {Gate::of_text("hits:lower")}}},
                                       metric("hits")),
            "");
}

TEST_F(Formats, GoogleBenchmarksThatShareANameAreKeptApart) {
  const auto row = [](int family, int time) {
    return fmt::format(
        R"({{"name":"a","family_index":{},"per_family_instance_index":0,"real_time":{},"time_unit":"ms"}})",
        family, time);
  };
  const auto results =
      parse(fmt::format(R"({{"benchmarks":[{},{},{}]}})", row(3, 1), row(3, 2), row(4, 9)));
  EXPECT_THAT(values(results, "a"), ElementsAre(1, 2));
  EXPECT_THAT(values(results, "a #2"), ElementsAre(9));
}

TEST_F(Formats, QuartilesOfManyRoundsDecideALargeChangeAlone) {
  const auto saved = [](double median) {
    return fmt::format(
        R"({{"benchmarks":[{{"fullname":"t","stats":{{"q1":{},"median":{},"q3":{},"rounds":200}}}}]}})",
        0.95 * median, median, 1.05 * median);
  };
  EXPECT_EQ(compare(saved(1), saved(2)).verdict(), Verdict::kRegression);
  const auto close = compare(saved(1), saved(1.15));
  EXPECT_EQ(close.verdict(), Verdict::kInconclusive);
  EXPECT_THAT(notes_of(close), HasSubstr("--benchmark-save-data"));
}

TEST_F(Formats, Utf16IsNamedAsTheCause) {
  EXPECT_THAT(refusal_of([&] {
                std::ignore =
                    parse(std::string("\xFF\xFE"
                                      "B\0e\0",
                                      6));
              }),
              HasSubstr("UTF-16"));
}

TEST_F(Formats, JmhCountsAForkOnceAndKnowsThroughput) {
  const auto results = parse(
      R"([{"benchmark":"p.B.m","mode":"thrpt","params":{"n":"5"},"primaryMetric":{"scoreUnit":"ops/ms","rawData":[[1,2,9],[4,"NaN"]]}},
    {"benchmark":"p.B.m","mode":"sample","primaryMetric":{"scoreUnit":"s/op","rawDataHistogram":[[[[1,3],[5,1]]]]}}])");
  EXPECT_THAT(values(results, "p.B.m thrpt n=5"), ElementsAre(2000, 4000));
  EXPECT_EQ(results.series()[0].metric.better, Direction::kHigher);
  EXPECT_THAT(values(results, "p.B.m sample"), ElementsAre(2000));
}

TEST_F(Formats, PyperfCountsARunOnceAndLeavesOutCalibration) {
  const auto results = parse(
      R"({"metadata":{"name":"n"},"benchmarks":[{"runs":[{"warmups":[[1,9]]},{"values":[1,3]},{"values":[4]}]}]})");
  EXPECT_THAT(values(results, "n"), ElementsAre(2000, 4000));
}

TEST_F(Formats, CriterionDividesByIterationsInAFolderOrInMessages) {
  file(R"({"full_id":"g/f"})", "c/g/new/benchmark.json");
  file(R"({"iters":[1],"times":[9]})", "c/g/base/sample.json");
  const fs::path sample = file(R"({"iters":[1,2],"times":[1e6,4e6]})", "c/g/new/sample.json");
  EXPECT_THAT(values(formats::open_results(sample.parent_path() / "../.."), "g/f"),
              ElementsAre(1, 2));
  EXPECT_THAT(
      values(
          parse(
              R"({"reason":"benchmark-complete","id":"f","unit":"ms","iteration_count":[2],"measured_values":[6]})"),
          "f"),
      ElementsAre(3));
}

TEST_F(Formats, HyperfineFileOfTwoCommandsIsAnArtifact) {
  const auto result = result_of(
      formats::open_artifact(
          file(
              R"({"results":[{"command":"a","times":[1,1,1,1,1.01]},{"command":"b","times":[2,2,2,2,2.01]}]})"))
          .scenarios.at(0));
  EXPECT_EQ(result.verdict(), Verdict::kRegression);
  EXPECT_DOUBLE_EQ(*result.endpoints.at(0).estimate, 2);
}

TEST_F(Formats, SummaryAloneShowsTheChangeAndIsInconclusive) {
  const auto result = compare(R"({"benchmarks":[{"fullname":"t","stats":{"median":1}}]})",
                              R"({"benchmarks":[{"fullname":"t","stats":{"median":3}}]})");
  EXPECT_EQ(result.verdict(), Verdict::kInconclusive);
  EXPECT_DOUBLE_EQ(*result.endpoints.at(0).estimate, 3);
}

TEST_F(Formats, OnlyMatchedBenchmarksCountWhateverTheirUnits) {
  const auto result = compare(
      six_times(
          "BenchmarkA 1 1000 ns/op 0 allocs/op\nBenchmarkB 1 8 ns/op\nBenchmarkOld 1 1 ns/op"),
      six_times("BenchmarkA 1 1 us/op 2 allocs/op\nBenchmarkB 1 2 ns/op\nBenchmarkNew 1 99 ns/op"));
  EXPECT_EQ(endpoint_of(result, "BenchmarkA").verdict(), Verdict::kPass);
  EXPECT_EQ(result.ground, Ground::kNotCompared);
  EXPECT_NEAR(*report::geometric_mean(result), 0.5, 1e-12);
  EXPECT_THAT(report::unmatched(result).at("added"), ElementsAre("BenchmarkNew"));
  EXPECT_THAT(report::unmatched(result).at("removed"), ElementsAre("BenchmarkOld"));
  EXPECT_THAT(reason_of(result, "BenchmarkA allocs/op"), HasSubstr("rose from zero"));
  EXPECT_THAT(notes_of(result), testing::AllOf(HasSubstr("unpaired"), HasSubstr("understate")));
}

TEST_F(Formats, FailedBenchmarkIsAFailure) {
  EXPECT_EQ(compare("BenchmarkA 1 1 ns/op\n", "--- FAIL: BenchmarkA\n").verdict(),
            Verdict::kFailure);
}

TEST_F(Formats, RefusalsNameTheCause) {
  const std::string go = "BenchmarkA 1 1 ns/op\n";
  EXPECT_THAT(refusal(go, R"({"results":[{"command":"a","times":[1]}]})"),
              HasSubstr("the formats differ"));
  EXPECT_THAT(refusal(go, "BenchmarkB 1 1 ns/op\n"), HasSubstr("no benchmark in common"));
  EXPECT_THAT(refusal(go, go + "BenchmarkA 1 1"), HasSubstr("truncated"));
  EXPECT_THAT(refusal(go, go + "BenchmarkA 1 1 ns/"), HasSubstr("truncated"));
  EXPECT_THAT(refusal(go, R"({"results":[{"command":"a","times":[1)"), HasSubstr("truncated"));
  EXPECT_THAT(refusal(go, "hello"), HasSubstr("no benchmark result"));
}

TEST_F(Formats, ImportInTheMiddleArchiveIsTrials) {
  const auto pair = [](int head) {
    return fmt::format(R"([{{"base":{{"wallMs":10,"cpuMs":1}},"head":{{"wallMs":{},"cpuMs":1}}}}])",
                       head);
  };
  const auto artifact =
      formats::open_artifact(file(R"({"formatVersion":2,"benchmarks":[{"name":"n","trials":[)" +
                                  pair(11) + "," + pair(13) + "]}]}"));
  EXPECT_NEAR(*result_of(artifact.scenarios.at(0)).endpoints.at(0).estimate, 1.2, 1e-12);
}

TEST_F(Formats, PostcssCalcArchiveKeepsItsKeysAndChecksItsDigests) {
  const auto revision = [](const char* name) {
    return fmt::format(
        R"({{"revision":"{0}","controlBefore":{{"medianMs":1}},"controlAfter":{{"medianMs":1}},
                           "workloads":[{{"key":"s:m:2","measured":[1,2,3],"structural":"{0}"}}]}})",
        name);
  };
  const auto result = result_of(
      formats::open_artifact(
          file(
              R"({"schema":2,"benchmark":"b","seed":1,"config":{"requestedBlocks":20,"minimumBlocks":20,
    "maxAttempts":40,"driftThreshold":0.15,"bootstrapResamples":1000,"confidence":0.95,"runtimeNonRegressionMargin":1.1,"equivalenceMargin":1.1,
    "precisionMargin":1.1,"growthThreshold":2.5,"orderInteractionThreshold":0.1},"workloads":[{"key":"s:m:2","shape":"s","mode":"m","size":2}],
    "attempts":[{"processOrder":"baseline-first","revisions":[)" +
              revision("baseline") + "," + revision("candidate") + "]}]}"))
          .scenarios.at(0));
  EXPECT_EQ(endpoint_of(result, "s:m:2").sides.head->median, 2);
  EXPECT_EQ(result.verdict(), Verdict::kFailure);
}

TEST(GoProperty, LogLinesBetweenResultsChangeNothing) {
  stats::Random random(1);
  for (int round = 0; round < 300; ++round) {
    const std::string text = fmt::format("{}\nBenchmarkA 1 1 ms/op\n{}\nBenchmarkA 1 2 ms/op\n",
                                         hostile_text(random), hostile_text(random));
    EXPECT_THAT(formats::read_go(text, "go").series().at(0).pooled(), ElementsAre(1, 2));
  }
}

std::string entry(const std::string& unit, double value, const std::string& range = "± 0.1%") {
  return fmt::format(R"([{{"name":"b","unit":"{}","value":{},"range":"{}"}}])", unit, value, range);
}

TEST_F(Formats, TimesAndRatesConvertAndAreGatedHoweverTheyAreSpelt) {
  for (const auto& [base, head, ratio] : {std::tuple{entry("GB/s", 2), entry("MB/s", 900), 0.45},
                                          {entry("MiB/sec", 1), entry("KiB/s", 512), 0.5},
                                          {entry("Mops/s", 1), entry("ops/ms", 500), 0.5},
                                          {entry("Gbps", 1), entry("Mbit/s", 250), 0.25},
                                          {entry("msec", 1), entry("usec", 3000), 3.0},
                                          {entry("fps", 60), entry("FPS", 30), 0.5},
                                          {entry("rps", 8), entry("req/s", 2), 0.25},
                                          {entry("QPS", 4), entry("qps", 1), 0.25}}) {
    const auto result = compare(base, head);
    EXPECT_EQ(result.verdict(), Verdict::kRegression) << base;
    EXPECT_NEAR(*result.endpoints.at(0).estimate, ratio, 1e-12) << base;
  }
  EXPECT_EQ(compare(entry("ms", 1), entry("ops/s", 1000)).ground, Ground::kNotCompared);
}

TEST_F(Formats, GoBenchmarkWithoutNanosecondsIsGatedOnWhatItHasInstead) {
  const auto ground = [&](const std::string& base, const std::string& head) {
    const std::string other = "BenchmarkOther 1 1 ns/op\nBenchmarkA 1 ";
    return compare(six_times(other + base), six_times(other + head)).ground;
  };
  EXPECT_EQ(ground("8 B/op 1 ns/row", "8 B/op 3 ns/row"), Ground::kBeyond);
  EXPECT_EQ(ground("60 fps", "20 fps"), Ground::kBeyond);
  EXPECT_EQ(ground("1 ns/op 1 ns/row", "1 ns/op 3 ns/row"), Ground::kWithin);
  EXPECT_EQ(ground("1 ns/op 8 B/op", "8 B/op"), Ground::kNotCompared);
}

TEST_F(Formats, RangeInAnotherUnitIsConvertedAndOneThatMissesItsValueIsUnknown) {
  const auto half_width = [&](const std::string& text) {
    return compare(text, text).endpoints.at(0).half_width;
  };
  const double twenty_percent = *half_width(entry("ms", 10, "± 20%"));
  EXPECT_NEAR(*half_width(entry("ms", 10, "± 2000 us")), twenty_percent, 1e-9);
  EXPECT_NEAR(*half_width(entry("iter/sec", 80000, "stddev: 0.0000025")), twenty_percent, 1e-9);
  EXPECT_NEAR(*half_width(entry("ops/sec", 100, "± 2 ms")), twenty_percent, 1e-9);
  EXPECT_NEAR(*half_width(entry("ops/sec", 100, "stddev: 20")), twenty_percent, 1e-9);
  EXPECT_FALSE(half_width(entry("ms", 10, "± 2 KiB")));
  EXPECT_FALSE(
      half_width(R"({"b":{"latency":{"value":5000,"lower_value":4.9,"upper_value":5.1}}})"));
}

TEST_F(Formats, AssumedDirectionIsToldOnceTheValueHasMoved) {
  EXPECT_THAT(notes_of(compare(entry("MB", 200), entry("MB", 100))),
              HasSubstr("--gate 'bytes:higher'"));
  EXPECT_THAT(notes_of(compare(entry("MB", 200), entry("MB", 200))),
              testing::Not(HasSubstr("assumed")));
  EXPECT_THAT(notes_of(compare(entry("ms", 200), entry("ms", 100))),
              testing::Not(HasSubstr("assumed")));
}

TEST_F(Formats, SavedSamplesWithASlowMinorityDoNotPass) {
  const auto saved = [](int slow) {
    std::string text;
    for (int i = 0; i < 100; ++i)
      text += fmt::format("BenchmarkA 1 {} ns/op\n", i % 10 < 3 ? slow : 100);
    return text;
  };
  EXPECT_EQ(compare(saved(100), saved(150)).ground, Ground::kDoubt);
  EXPECT_EQ(compare(saved(150), saved(150)).ground, Ground::kWithin);
}

}  // namespace
}  // namespace benchpair::test
