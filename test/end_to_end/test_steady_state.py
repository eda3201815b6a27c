"""Our figure is the one that a benchmark's own harness, or a plain start, gives."""

from pathlib import Path

import pytest

from support import QUICK, analysis, artifact, bench_run, details, endpoints, run, write

ONE_PAIR = ("--trials=1", "--runs=1")
GO = """package sample
import ("sync"; "testing"; "time")
var once sync.Once
var steps, sink = 100, 0
func spin(n int) { for j := 0; j < n; j++ { sink = sink*sink + j } }
func BenchmarkLazy(b *testing.B) {
    for i := 0; i < b.N; i++ { once.Do(func() { time.Sleep(100 * time.Millisecond) }); spin(1000) }
}
func BenchmarkTable(b *testing.B) {
    b.Run("fill", func(b *testing.B) { steps = 1000000; spin(1000 * b.N) })
    b.Run("read", func(b *testing.B) { for i := 0; i < b.N; i++ { spin(steps) } })
}
"""
PYTEST = """import functools, time
state = {"steps": 10}
@functools.cache
def load(): time.sleep(0.1)
def test_lazy(benchmark): benchmark(lambda: (load(), sum(range(100))))
def test_fill(): state["steps"] = 100_000
def test_read(benchmark): benchmark(lambda: sum(range(state["steps"])))
"""


@pytest.mark.parametrize("files, command, measure", [
    ({"go.mod": "module sample\n", "a_test.go": GO}, "go test -buildvcs=false", "go"),
    ({"test_a.py": PYTEST}, "/usr/bin/python3 -m pytest", "pytest-benchmark")], ids=["go", "pytest"])
def test_lazy_start_is_not_timed_and_a_benchmark_gets_what_an_earlier_one_leaves(files, command, measure):
    for name, text in files.items():
        write(name, text)
    bench_run(command, command, f"--measure={measure}", *ONE_PAIR)
    scenario = analysis()["scenarios"][0]
    ms = {each["name"][-4:].lower(): each["head"]["mean"] for each in scenario["endpoints"]}
    assert ms["lazy"] < 0.02 and ms["read"] > 0.1
    [read] = [each for each in scenario["calibrations"] if each["benchmark"].endswith("read")]
    assert read["context"][-1].endswith("fill") and read["harness"]["head"] > 0.1
    assert "measured after what the suite runs first" in details()


def test_plain_test_that_ends_the_process_is_left_out_of_the_harnesss_run():
    write("test_a.py", "import os\ndef test_plain(): os._exit(7)\ndef test_a(benchmark): benchmark(str, 1)\n")
    bench_run(*["/usr/bin/python3 -m pytest"] * 2, "--measure=pytest-benchmark", *ONE_PAIR)
    assert analysis()["scenarios"][0]["calibrations"][0]["harness"]["head"] > 0


def test_figure_that_is_not_the_harnesss_cannot_pass():
    # Only a run for a time, as `go test` makes it, finds the benchmark fast.
    write("go.sh", """case "$*" in *ms*) ns=1000;; *) ns=9000;; esac; echo "BenchmarkA 25000 $ns ns/op" """)
    done = bench_run("sh go.sh", "--measure=go", "--pairing=consecutive", code=2)
    assert "9 times as long here as in its harness's own run" in done.stdout


def test_benchmark_that_is_too_slow_for_the_budget_is_named():
    write("go.sh", """case "$*" in *Quick*) ;; *Slow*) sleep 1;; esac
        printf 'Benchmark%s 25 1000000 ns/op\\n' Quick Slow""")
    done = bench_run("sh go.sh", "--measure=go", "--pairing=consecutive", "--budget=3", code=2)
    assert "the budget has no room for 1 gated benchmark" in done.stdout
    scenario = analysis()["scenarios"][0]
    assert scenario["unmatched"] == {"out-of-time": ["BenchmarkSlow"]}
    assert endpoints(scenario)["BenchmarkQuick"]["verdict"] == "pass"


def test_manual_time_is_not_converted_like_a_stopwatchs():
    bench_run("DEVICE=1 google-benchmarks --benchmark_filter=device", "--measure=google-benchmark",
              "--pairing=lockstep", "--threshold=100%", "--explain=never")
    [endpoint] = [each for each in analysis()["scenarios"][0]["endpoints"] if each["gated"]]
    assert endpoint["lockstep"] and endpoint["head"]["mean"] == pytest.approx(1)


@pytest.mark.parametrize("timer", ["perf_counter", "process_time"])
def test_pytest_benchmark_says_which_clock_it_reads(timer):
    write("test_a.py", f"import pytest, time\n@pytest.mark.benchmark(timer=time.{timer})\n"
                       "def test_sum(benchmark): benchmark(sum, range(1000))")
    bench_run(*["/usr/bin/python3 -m pytest"] * 2, "--measure=pytest-benchmark", "--pairing=lockstep",
              "--trials=1", "--runs=1", "--report-only")
    [scenario] = artifact()["scenarios"]
    assert scenario["metrics"][0]["clock"] == ("cpu" if timer == "process_time" else "stopwatch")
    assert ("factors" in scenario["pairs"][-1]["head"]) == (timer == "perf_counter")


@pytest.mark.parametrize("pairing", ["consecutive", "lockstep"])
def test_child_inherits_what_a_plain_start_gives_it(pairing):
    write("look.sh", """{ cd /proc/$$; cat timerslack_ns limits oom_score_adj personality coredump_filter
        grep -E '^(Umask|SigBlk|SigIgn|NoNewPrivs|THP)' /proc/self/status
        cut -d ' ' -f 18,19,40,41 stat; ls /proc/self/fd; } >"$1/$$" """)
    for folder in ("plain", "ours"):
        Path(folder).mkdir()
    caller = ("sh", "-c", "trap '' HUP; umask 27; echo 70000 >/proc/$$/timerslack_ns; exec \"$@\"", "sh")
    run(*caller, "sh", "look.sh", Path("plain").resolve())
    command = f"sh look.sh '{Path('ours').resolve()}'"
    run(*caller, "bench-run", command, command, f"--pairing={pairing}", "--no-check-sides", *QUICK)
    [plain] = Path("plain").iterdir()
    assert {file.read_text() for file in Path("ours").iterdir()} == {plain.read_text()}


def test_short_command_is_paired_in_batches_and_shown_for_one_run():
    bench_run("workload spin 100", "workload spin 1000", "--pairing=lockstep", "--explain=never", code=1)
    assert "each sample is the mean of" in details()
    record = artifact()["scenarios"][0]
    runs = record["metrics"][0]["repetitions"]
    sample = next(pair["base"] for pair in record["pairs"] if pair.get("lockstep"))
    assert runs > 2 and sample["spans"][0]["timedMs"] == pytest.approx(runs * sample["values"][1], rel=0.3)


def test_one_failed_run_in_a_batch_is_a_failure():
    write("count", "0")
    write("tire.sh", "read n <count; echo $((n + 1)) >count; [ $n != 30 ]")
    assert "exited with code 1" in bench_run("sh tire.sh", "sh -c :", "--pairing=lockstep", code=3).stdout
