#include "runner/frameworks/framework.hpp"

#include <algorithm>

namespace benchpair::frameworks {

const Framework& framework_for(Measure measure) {
  static constexpr std::array kFrameworks{
      Framework{.measure = Measure::kGo,
                .files = {"*_test.go", "func Benchmark", "*_test.go|testdata/**", false, true},
                .drive = drive_go,
                .manner = {.ignores_wall_time = true},
                .lists_by_running = true},
      Framework{.measure = Measure::kGoogleBenchmark,
                .files = {"*.cc|*.cpp|*.cxx|*.cu|*.h|*.hh|*.hpp",
                          "benchmark/benchmark.h|benchmark::State"},
                .drive = drive_google_benchmark,
                .manner = {.ignores_wall_time = true}},
      Framework{.measure = Measure::kPytestBenchmark,
                .files = {"test*.py|*_test.py|*_tests.py|bench*.py|*_bench*.py",
                          "benchmark(|benchmark.pedantic(|@benchmark|benchmark,|benchmark)",
                          "conftest.py", true, true},
                .drive = drive_pytest,
                .manner = {.shares_processes = true},
                .lists_by_running = true},
      Framework{.measure = Measure::kCriterion,
                .files = {"*.rs", "criterion_group!|criterion_main!|use criterion"},
                .drive = drive_criterion,
                .manner = {.reading_ms = 40, .own_run_ms = 80}},
      Framework{.measure = Measure::kJmh,
                .files = {"*.java|*.kt|*.scala|*.groovy", "org.openjdk.jmh"},
                .drive = drive_jmh,
                .manner = {.reading_ms = 80, .own_run_ms = 400, .has_jit = true},
                .timed_function = "_jmhStub"},
      Framework{.measure = Measure::kPyperf,
                .files = {"*.py", "pyperf.Runner(|from pyperf import"},
                .drive = drive_pyperf,
                .manner = {.ignores_wall_time = true},
                .lists_by_running = true},
      Framework{.measure = Measure::kVitest,
                .files = {"*.bench.*|*.benchmark.*", "", "", true, true},
                .drive = drive_vitest,
                .manner = {.own_run_ms = 400, .has_jit = true, .shares_processes = true},
                .lists_by_running = true},
      Framework{.measure = Measure::kJson, .drive = drive_json, .is_unknown = true}};
  return *std::ranges::find(kFrameworks, measure, &Framework::measure);
}

}  // namespace benchpair::frameworks
