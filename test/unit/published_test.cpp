// Other tools' result files, against the values that those tools published with them.

#include "common/formats/open.hpp"
#include "common/formats/results.hpp"
#include "common/report/figures.hpp"
#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

class Published : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_REFERENCES(); }

  static formats::Results open(const fs::path& name) {
    return formats::open_results(reference_folder() / name);
  }
  static json::Document stored(const fs::path& name) {
    return {read_file(reference_folder() / name), name, json::Document::NonFinite::kReadAsNull};
  }
  static ScenarioResult compare(const char* base, const char* head) {
    return result_of(
        formats::open_saved(reference_folder() / base, reference_folder() / head).scenarios.at(0));
  }
  static stats::Summary summary(const formats::Results& results, const std::string& name) {
    if (results.find(name) == nullptr) throw std::out_of_range(name);
    return stats::summarize(results.find(name)->pooled());
  }
  static void expect_close(double found, double published, double share = 1e-9) {
    EXPECT_NEAR(found, published, share * published);
  }
};

TEST_F(Published, EveryResultFileParses) {
  int files = 0;
  for (const char* tool :
       {"hyperfine", "go", "google-benchmark", "pytest-benchmark", "jmh", "pyperf", "criterion"}) {
    for (const auto& entry : fs::recursive_directory_iterator(reference_folder() / tool)) {
      const fs::path& path = entry.path();
      if (entry.is_directory() || path.extension().string().starts_with(".std") ||
          path.stem() == "estimates" || path.stem() == "benchmark")
        continue;
      EXPECT_FALSE(formats::open_results(path).series().empty()) << path;
      ++files;
    }
  }
  EXPECT_EQ(files, 35);
}

TEST_F(Published, Hyperfine) {
  for (const std::string name :
       {"two_commands", "old_no_exit_codes", "parameter_scan", "one_run", "v2_nonzero_exit"}) {
    const auto document = stored("hyperfine/" + name + ".json");
    for (const auto& result : document.root()["results"].items()) {
      const auto theirs = result.has("summary") ? result["summary"]["time_wall_clock"] : result;
      const auto ours = summary(open("hyperfine/" + name + ".json"), result["command"].text());
      expect_close(ours.median, 1000 * theirs["median"].number());
      expect_close(ours.mean, 1000 * theirs["mean"].number());
    }
  }
  EXPECT_THAT(open("hyperfine/v2_nonzero_exit.json").failure(), HasSubstr("exit code 1"));
}

TEST_F(Published, BenchstatsExample) {
  const auto result = compare("go/benchstat/old.txt", "go/benchstat/new.txt");
  EXPECT_NEAR(*result.endpoints.at(0).estimate, 1 - 0.1720, 5e-5);
  EXPECT_EQ(result.endpoints.at(1).verdict(), Verdict::kPass);
  EXPECT_NEAR(*report::geometric_mean(result), 1 - 0.0894, 5e-5);
}

TEST_F(Published, BenchstatsCrcDeltas) {
  const auto result = compare("go/benchstat/crc-old.txt", "go/benchstat/crc-new.txt");
  std::string quantity;
  int deltas = 0;
  for (const auto& line :
       split(read_file(reference_folder() / "go/benchstat/crcIgnore.stdout"), "\n")) {
    if (contains(line, "B/s")) quantity = " MB/s";
    const Strings words = split(line);
    if (!line.starts_with("CRC32") || contains(line, "~")) continue;
    EXPECT_NEAR(*endpoint_of(result, "hash/crc32.Benchmark" + words[0] + quantity).estimate,
                1 + std::stod(words.end()[-3]) / 100, 6e-5)
        << line;
    ++deltas;
  }
  EXPECT_GT(deltas, 30);
}

TEST_F(Published, BenchstatsUnitsAndZeros) {
  const auto halves = [](const std::string& name) {
    const TemporaryFolder folder;
    const std::string text = read_file(reference_folder() / "go/benchstat" / name);
    write_file(folder.path() / "base", text.substr(0, text.find("note: after")));
    write_file(folder.path() / "head", text.substr(text.find("note: after")));
    return result_of(
        formats::open_saved(folder.path() / "base", folder.path() / "head").scenarios.at(0));
  };
  EXPECT_DOUBLE_EQ(*endpoint_of(halves("units.txt"), "BenchmarkSize text-bytes").estimate, 1.05);
  EXPECT_DOUBLE_EQ(*endpoint_of(halves("units.txt"), "BenchmarkNonExact text-bytes").estimate, 1);
  EXPECT_EQ(reason_of(halves("zero.txt"), "BenchmarkZeroOverZero x"), "zero on both sides");
  EXPECT_FALSE(endpoint_of(halves("zero.txt"), "BenchmarkNonZeroOverZero y").estimate);
  EXPECT_EQ(halves("smallSample.txt").verdict(), Verdict::kInconclusive);
}

TEST_F(Published, GoogleBenchmark) {
  const auto result =
      compare("google-benchmark/compare_base.json", "google-benchmark/compare_head.json");
  const std::map<std::string, double> changes{{"SameTimes", 0},
                                              {"2xFaster", -0.5},
                                              {"2xSlower", 1},
                                              {"1PercentFaster", -0.01},
                                              {"1PercentSlower", 0.01},
                                              {"10PercentFaster", -0.1},
                                              {"10PercentSlower", 0.1},
                                              {"100xSlower", 99},
                                              {"100xFaster", -0.99},
                                              {"10PercentCPUToTime", 0.1},
                                              {"10PercentCPUToTime cpu", -0.1},
                                              {"ThirdFaster", -0.3333},
                                              {"NotBadTimeUnit", -0.9},
                                              {"NotBadTimeUnit cpu", 0.2},
                                              {"hasLabel", 0}};
  for (const auto& [name, change] : changes)
    EXPECT_NEAR(*endpoint_of(result, "BM_" + name).estimate, 1 + change, 1e-4) << name;

  const auto results = open("google-benchmark/repetitions_20.json");
  const auto document = stored("google-benchmark/repetitions_20.json");
  for (const auto& row : document.root()["benchmarks"].items()) {
    if (row["aggregate_name"].text_or_empty() == "median")
      expect_close(summary(results, row["run_name"].text()).median,
                   row["real_time"].number() / 1e6);
  }
  EXPECT_THAT(open("google-benchmark/v1_10_mixed.json").failure(), HasSubstr("no input"));
}

TEST_F(Published, PytestBenchmark) {
  for (const std::string name : {"raw_data", "trimmed_data", "old_base", "old_head"}) {
    const auto document = stored("pytest-benchmark/" + name + ".json");
    for (const auto& benchmark : document.root()["benchmarks"].items()) {
      expect_close(
          summary(open("pytest-benchmark/" + name + ".json"), benchmark["fullname"].text()).median,
          1000 * benchmark["stats"]["median"].number());
    }
  }
}

TEST_F(Published, Jmh) {
  const std::map<std::string, double> factors{
      {"ops/ms", 1000}, {"ms/op", 1}, {"s/op", 1000}, {"us/op", 1e-3}, {"ns/op", 1e-6}};
  for (const std::string name :
       {"thrpt_two_forks", "mixed_modes_params", "sample_histogram_two_forks"}) {
    auto series = open("jmh/" + name + ".json").series();
    std::erase_if(series, [](const formats::Observed& observed) {
      return observed.metric.quantity != "time";
    });
    const auto document = stored("jmh/" + name + ".json");
    ASSERT_EQ(series.size(), document.root().size());
    for (std::size_t i = 0; i < series.size(); ++i) {
      const auto metric = document.root().at(i)["primaryMetric"];
      // JMH's score in sample mode weighs iterations by their counts, and ours does not.
      expect_close(stats::mean(series[i].pooled()),
                   metric["score"].number() * factors.at(metric["scoreUnit"].text()),
                   name.starts_with("sample") ? 0.02 : 1e-9);
    }
  }
}

TEST_F(Published, Pyperf) {
  const auto base = open("pyperf/mult_list_py36.json");
  EXPECT_NEAR(summary(base, "[1]*1000").mean, 2.13e-3, 5e-6);
  EXPECT_NEAR(summary(open("pyperf/mult_list_py37.json"), "[1,2]*1000").mean /
                  summary(base, "[1,2]*1000").mean,
              1.42, 5e-3);
  EXPECT_NEAR(summary(base, "[1,2,3]*1000").mean /
                  summary(open("pyperf/mult_list_py38.json"), "[1,2,3]*1000").mean,
              1.11, 5e-3);
  const auto outliers = open("pyperf/outliers.json.gz").series().at(0);
  EXPECT_EQ(outliers.processes.size(), 20);
  EXPECT_NEAR(stats::median(outliers.pooled()), 4.25e-3, 5e-6);
  EXPECT_THAT(open("pyperf/track_memory.json").series().at(0).pooled(),
              testing::UnorderedElementsAre(7188 * 1024, 7192 * 1024, 7208 * 1024));
}

TEST_F(Published, Criterion) {
  const auto estimates = stored("criterion/basic_lincomb/new/estimates.json");
  expect_close(stats::median(open("criterion/basic_lincomb").series().at(0).pooled()),
               estimates.root()["median"]["point_estimate"].number() / 1e6);
  EXPECT_NEAR(stats::mean(open("criterion/old_layout").series().at(0).pooled()), 4.7232e-6, 5e-11);
  expect_close(summary(open("criterion/cargo_criterion_messages.jsonl"), "slow/fib 30").median,
               1.3221118032786886);
}

}  // namespace
}  // namespace benchpair::test
