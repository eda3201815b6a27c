// Which files of a project are its benchmarks.

#include "runner/frameworks/benchmark_files.hpp"
#include "runner/checkout/tree.hpp"
#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

class Revisions : public testing::Test {
 protected:
  /// Each file differs between the revisions, unless it is listed as `kept`.
  frameworks::BenchmarkFiles files_of(Measure measure, const Variables& edited,
                                      const Variables& kept = {}, const std::string& command = "") {
    const PerSide<fs::path> folders{folder_.path() / "base", folder_.path() / "head"};
    for (const Side side : kSides) {
      remove_tree(folders[side]);
      for (const auto& [name, text] : edited)
        write_file(folders[side] / name, text + std::string(side == Side::kHead ? 2 : 1, '\n'));
      for (const auto& [name, text] : kept) write_file(folders[side] / name, text);
    }
    return {{.commands = {command, command}, .measure = measure},
            folders,
            {list_files(folders.base), list_files(folders.head)}};
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(Revisions, GoHasTheTestFilesAndDataOfPackagesWithBenchmarks) {
  const auto files = files_of(Measure::kGo, {{"bench/a_test.go", "func BenchmarkA("},
                                             {"bench/helper_test.go", ""},
                                             {"bench/testdata/big/in.txt", ""},
                                             {"bench/a.go", "package a"},
                                             {"bench/inner/b_test.go", "func TestB("},
                                             {"go.mod", ""}});
  EXPECT_THAT(files.differing(),
              ElementsAre("bench/a_test.go", "bench/helper_test.go", "bench/testdata/big/in.txt"));
  EXPECT_FALSE(files.are_all_the_code());
}

TEST_F(Revisions, PytestHasItsTestsFolderButNotWhatNamesDependencies) {
  EXPECT_THAT(files_of(Measure::kPytestBenchmark, {{"tests/test_a.py", "def test_a(benchmark):"},
                                                   {"tests/data/in.json", ""},
                                                   {"tests/requirements.txt", ""},
                                                   {"src/lib.py", "benchmark(x)"}})
                  .differing(),
              ElementsAre("tests/data/in.json", "tests/test_a.py"));
}

TEST_F(Revisions, SourceOfTheProgramWithBenchmarksUnderAConditionIsNotOne) {
  EXPECT_THAT(files_of(Measure::kGoogleBenchmark,
                       {{"main.cpp", "#include <benchmark/benchmark.h>"},
                        {"perf-bench/input.txt", ""},
                        {"perf-bench/b.cc", "#if A\n#include <benchmark/benchmark.h>"},
                        {"lib.cpp", "int f();\n#ifdef BENCH\n#include <benchmark/benchmark.h>"}})
                  .differing(),
              ElementsAre("main.cpp", "perf-bench/b.cc", "perf-bench/input.txt"));
  EXPECT_THAT(
      files_of(Measure::kCriterion, {{"benches/b.rs", "use criterion::*;"},
                                     {"Cargo.toml", ""},
                                     {"src/lib.rs", "#[cfg(bench)] mod b { use criterion::*; }"}})
          .differing(),
      ElementsAre("benches/b.rs"));
}

TEST_F(Revisions, EveryOtherFrameworkKnowsItsFiles) {
  const Variables all{{"src/jmh/B.java", "import org.openjdk.jmh.annotations.*;"},
                      {"src/a.bench.ts", ""},
                      {"timing.py", "pyperf.Runner()"},
                      {"bench.mjs", ""},
                      {"index.mjs", ""}};
  EXPECT_THAT(files_of(Measure::kJmh, all).differing(), ElementsAre("src/jmh/B.java"));
  EXPECT_THAT(files_of(Measure::kVitest, all).differing(), ElementsAre("src/a.bench.ts"));
  EXPECT_THAT(files_of(Measure::kPyperf, all).differing(), ElementsAre("timing.py"));
  EXPECT_THAT(files_of(Measure::kJson, all, {}, "node ./bench.mjs index.mjs").differing(),
              ElementsAre("bench.mjs"));
  EXPECT_THAT(files_of(Measure::kExit, all, {}, "node bench.mjs").differing(), testing::IsEmpty());
}

TEST_F(Revisions, AreAllTheCodeWhereTheProjectHasNoOther) {
  EXPECT_TRUE(files_of(Measure::kPytestBenchmark, {{"test_a.py", "benchmark(f)"}},
                       {{"setup.py", "x"}, {"__init__.py", ""}, {"data.txt", "1"}})
                  .are_all_the_code());
}

TEST_F(Revisions, BenchmarkIsUntouchedOnlyIfNoEditedFileCanReachIt) {
  auto files = files_of(Measure::kPytestBenchmark, {{"tests/sizes.py", "N = 1"}},
                        {{"tests/helper.py", "import sizes"},
                         {"tests/test_a.py", "import helper\nbenchmark(f)"},
                         {"tests/test_b.py", "benchmark(g)"}});
  EXPECT_FALSE(files.is_untouched("tests/test_a.py::test_f", files.differing()));
  EXPECT_TRUE(files.is_untouched("tests/test_b.py::test_g", files.differing()));
  EXPECT_FALSE(files.is_untouched("of unknown origin", files.differing()));

  auto go = files_of(Measure::kGo, {{"a/size_test.go", ""}},
                     {{"a/a_test.go", "func BenchmarkA("}, {"b/b_test.go", "func BenchmarkB("}});
  EXPECT_FALSE(go.is_untouched("m/a.BenchmarkA/small", go.differing()));
  EXPECT_TRUE(go.is_untouched("m/b.BenchmarkB", go.differing()));
}

}  // namespace
}  // namespace benchpair::test
