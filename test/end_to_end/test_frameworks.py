"""Real runs of frameworks, with the second of three benchmarks ten times as slow."""

from collections import Counter
from pathlib import Path

import pytest

from support import analysis, artifact, bench_run, commit, endpoints, run, write

# No noise doubles a benchmark. Layouts and profiles have tests of their own.
GATED = ("--threshold=100%", "--layouts=1", "--explain=never")

GO = """package sample
import "testing"
var sink int
func spin(b *testing.B, n int) {
    for i := 0; i < b.N; i++ { s := n; for j := 0; j < n; j++ { s = s*s + j }; sink = s }
}
func BenchmarkA(b *testing.B) { spin(b, 1000) }
func BenchmarkB(b *testing.B) {
    b.Run("slow[1]", func(b *testing.B) { spin(b, 1000*factor) })
    b.Run("slow[1]-2", func(b *testing.B) { spin(b, 1000) })
}
func BenchmarkSkipped(b *testing.B) { b.Skip() }
"""
PYTEST = """import os, pytest
from work import factor
@pytest.mark.parametrize("name", ["a", "slow, [b]", "c"])
def test_sum(benchmark, name):
    benchmark(sum, range(2000 * (factor if "slow" in name else 1)))
    # Only in lockstep do two processes in a row surely make a pair.
    if benchmark.stats and os.environ.get("BENCHPAIR_PIPES"):
        print(os.getpid(), name[0], benchmark.stats.iterations, file=open(os.environ["LOG"], "a"))
@pytest.mark.skip
def test_skipped(benchmark): pass
def test_plain(): assert False
"""


def flags_the_slow_one_alone(files, command, measure, slow="slow"):
    for factor in ("1", "10"):
        commit({name: text.replace("FACTOR", factor) for name, text in files.items()})
    done = bench_run(command, "--baseline=HEAD~1", f"--measure={measure}", *GATED, code=1)
    scenario = analysis()["scenarios"][0]
    gated = [each for each in scenario["endpoints"] if each["gated"]]
    assert sorted(each["verdict"] for each in gated) == ["pass", "pass", "regression"], done.stdout
    assert slow in next(each["name"] for each in gated if each["verdict"] == "regression")
    record = artifact()["scenarios"][0]
    own = Counter(metric.get("part", 0) for metric in record["metrics"])
    assert all(len(pair["head"]["values"]) == own[pair.get("part", 0)] for pair in record["pairs"])
    return scenario


def test_go(monkeypatch):
    monkeypatch.setenv("GOFLAGS", "-buildvcs=false")
    files = {"go.mod": "module example.com/sample\n", "inner/a_test.go": GO,
             "inner/a.go": "package sample\nconst factor = FACTOR\n"}
    scenario = flags_the_slow_one_alone(files, "go test ./...", "go")
    assert scenario["unmatched"] == {"skipped": ["example.com/sample/inner.BenchmarkSkipped"]}
    assert any(each["name"].endswith("allocs/op") for each in scenario["endpoints"])
    # Its slower namesake would take most of the process.
    record = artifact()["scenarios"][0]
    part = next(i for i, name in enumerate(record["parts"]) if name.endswith("]-2"))
    spans = [span for pair in record["pairs"] if pair.get("part", 0) == part
             for span in pair["head"].get("spans", [])]
    assert min(span["ownMs"] / span["timedMs"] for span in spans) < 5


def test_go_gives_both_sides_the_count_that_fills_a_reading_of_the_slower():
    write("go.sh", """for word; do case $word in *benchtime=*) count=${word#*=};; esac; done
        echo "$count" >"count$1"
        case $count in *ms) count=25000;; esac
        printf 'BenchmarkA\\t%d\\t%d ns/op\\n' "${count%x}" $(($1 * 1000))""")
    bench_run("sh go.sh 1", "sh go.sh 2", "--measure=go", "--trials=1", "--runs=1")
    assert Path("count1").read_text() == Path("count2").read_text() == "12500x\n"


@pytest.mark.parametrize("own_way, code", [(1000, 0), (3000, 2)])
def test_harnesss_figure_is_taken_again_when_the_machine_has_become_faster(own_way, code):
    write("go.sh", f"""echo >>runs
        case "$*" in *benchtime=*ms*) time={own_way};; *) time=1000;; esac
        [ "$(wc -l <runs)" -gt 14 ] || time=3000
        printf 'BenchmarkA\\t8000\\t%d ns/op\\n' $time""")
    bench_run("sh go.sh 1", "sh go.sh 2", "--measure=go", "--pairing=consecutive", code=code)
    assert len(artifact()["scenarios"][0]["benchmarks"][0]["calibration"]["harness"]["base"]) > 1


def test_every_run_of_google_benchmark_is_prepared():
    write("run.sh", 'test -e ready || touch unprepared\nCOUNT=1 exec google-benchmarks "$@"')
    bench_run("sh run.sh", "--measure=google-benchmark", "--prepare=touch ready", "--cleanup=rm ready",
              "--budget=0.1", code=(0, 1, 2))
    assert not Path("unprepared").exists()


def test_go_names_with_an_empty_level_are_measured_and_an_unreadable_one_fails(monkeypatch):
    monkeypatch.setenv("GOFLAGS", "-buildvcs=false")
    write("go.mod", "module example.com/sample\n")
    write("a_test.go", """package sample
        import ("os"; "testing")
        func BenchmarkRoute(b *testing.B) {
            for _, path := range []string{"/users", "a//b"} {
                b.Run(path, func(b *testing.B) {
                    for i := 0; i < b.N; i++ { os.Getpid() }
                    b.Cleanup(func() { os.Stdout.WriteString(os.Getenv("SAY")) })
                })
            }
        }""")
    bench_run("go test -json", "--measure=go", "--trials=1", "--runs=1")
    timed = [each["name"] for each in analysis()["scenarios"][0]["endpoints"] if each["unit"] == "ms"]
    assert [name.split("Route")[1] for name in timed] == ["//users", "/a//b"]
    assert "gave no" in bench_run("SAY=hello go test", "--measure=go", code=3).stderr


def test_listed_benchmark_without_a_result_is_a_failure():
    write("go.sh", """case "$*" in *test.v) echo 'BenchmarkA 1 5 ns/op';; esac""")
    assert "was listed, but gave no result" in bench_run("sh go.sh", "--measure=go", code=3).stderr


def test_google_benchmark_counters_get_their_direction_or_ask_for_one():
    command = ("COUNT=1 google-benchmarks --benchmark_format=csv", "--measure=google-benchmark",
               *GATED)
    bench_run(*command, "--gate=rows", "--gate=depth:higher")
    gated = [each for each in analysis()["scenarios"][0]["endpoints"] if each["gated"]]
    assert [each["better"] for each in gated] == ["higher", "higher"]
    assert "'depth:higher' or 'depth:lower'" in bench_run(*command, "--gate=depth", code=3).stderr


def test_saved_results_take_a_direction():
    for name, hits in (("old", 90), ("new", 30)):
        write(name, "".join(f"BenchmarkX 1 5 ns/op {hits}{i} hits\n" for i in range(6)))
    command = ("bench-analyze", "--base=old", "--head=new")
    assert "'hits:higher'" in run(*command, "--gate=hits", code=64).stderr
    run(*command, "--gate=hits:higher", code=1)
    run(*command, "--gate=hits:lower")


def test_google_benchmark():
    files = {"run.sh": 'SLOWDOWN=FACTOR exec google-benchmarks "$@"'}
    flags_the_slow_one_alone(files, "sh run.sh", "google-benchmark", "spin<(a, b)>/2")


def test_google_benchmark_may_print_and_may_skip_with_an_error_on_both_sides():
    run("c++", "-O1", "-o", "b", write("b.cpp", """#include <benchmark/benchmark.h>
        #include <cstdio>
        #include <cstdlib>
        #include <unistd.h>
        void Plain(benchmark::State& state) { for (auto _ : state) getpid(); }
        void Wide(benchmark::State& state) { if (getenv("OLD")) state.SkipWithError("no such CPU");
                                             for (auto _ : state) getpid(); }
        BENCHMARK(Plain); BENCHMARK(Wide);
        int main(int count, char** words) {
          std::printf("Loading\\nprocess %d\\nPlain2 1 ns 1 ns 1\\n", getpid());
          benchmark::Initialize(&count, words);
          benchmark::RunSpecifiedBenchmarks();
        }"""), "-lbenchmark", "-pthread")
    flags = ("--measure=google-benchmark", "--trials=1", "--runs=1")
    bench_run("OLD=1 ./b", "OLD=2 ./b", *flags)
    scenario = analysis()["scenarios"][0]
    assert scenario["unmatched"] == {"skipped": ["Wide"]}
    assert set(endpoints(scenario)) == {"Plain", "Plain cpu"}
    assert "no such CPU" in bench_run("./b", "OLD=1 ./b", *flags, code=3).stdout


def test_pytests_reason_for_a_failure_is_shown():
    write("test_a.py", "def test_sum(benchmark): assert benchmark(sum, [1]) == 2, 'the total ' + 'is off'")
    assert "the total is off" in bench_run("/usr/bin/python3 -m pytest", "--measure=pytest-benchmark",
                                           code=3).stderr


def test_added_and_removed_benchmarks_are_listed():
    bench_run("env COUNT=1 google-benchmarks", "env COUNT=2 google-benchmarks",
              "--measure=google-benchmark", "--trials=1", "--runs=1")
    assert analysis()["scenarios"][0]["unmatched"] == {"added": ["spin<(a, b)>/2"]}


def test_pytest_benchmark_starts_once_for_all_benchmarks_and_gives_both_sides_one_count(monkeypatch):
    log = Path("../log").resolve()
    monkeypatch.setenv("LOG", str(log))
    scenario = flags_the_slow_one_alone(
        {"test_a.py": PYTEST, "work.py": "factor = FACTOR"}, "/usr/bin/python3 -m pytest", "pytest-benchmark")
    assert scenario["unmatched"] == {"skipped": ["test_a.py::test_skipped"]}
    runs = [line.split() for line in log.read_text().splitlines()]
    base, head = list(dict.fromkeys(pid for pid, _, _ in runs))[-2:]
    calls = [[(name, int(count)) for pid, name, count in runs if pid == side] for side in (base, head)]
    assert calls[0] == calls[1] and max(count for _, count in calls[0]) > 1


@pytest.mark.parametrize("options", ["--benchmark-skip --benchmark-disable -n 2", "--benchmark-only",
                                     "--cov=. --cov-fail-under=100"])
def test_pytest_addopts_leave_the_benchmarks_running(options):
    if "-n" in options:
        pytest.importorskip("xdist")
    if "--cov" in options:
        pytest.importorskip("pytest_cov")
    write("uncovered.py", "print()")
    write("pytest.ini", f"[pytest]\naddopts = {options}\n")
    write("test_a.py", "def test_sum(benchmark):\n    benchmark(sum, range(100))\n"
                       "    assert benchmark.stats['mean'] > 0\n")
    bench_run("/usr/bin/python3 -m pytest", "--measure=pytest-benchmark", "--trials=1", "--runs=1")
    assert endpoints(analysis()["scenarios"][0])["test_a.py::test_sum"]["estimate"] > 0


def test_pytest_benchmark_does_not_probe_its_clock_or_the_processor():
    write("conftest.py", "import pytest_benchmark.fixture, pytest_benchmark.plugin\n"
                         "pytest_benchmark.fixture.compute_timer_precision = None\n"
                         "pytest_benchmark.plugin.get_cpu_info = None\n")
    write("test_a.py", "def test_sum(benchmark): benchmark(sum, range(100))")
    bench_run(*["/usr/bin/python3 -m pytest"] * 2, "--measure=pytest-benchmark",
              "--trials=1", "--runs=1")
    assert list(endpoints(analysis()["scenarios"][0])) == ["test_a.py::test_sum"]
