"""Pinning, and programs that work in several threads. These need all CPUs to themselves."""

import os
from pathlib import Path

import pytest

from support import QUICK, analysis, artifact, bench_run, details, endpoints, needs, run, write

BRIEF = ("--budget=1", "--explain=never", "--report-only")
needs_two_cpus = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one CPU")


def test_children_are_pinned_unless_asked_otherwise():
    for flags, cpus in (([], 1), (["--cpu=none"], len(os.sched_getaffinity(0)))):
        bench_run("sh -c 'workload cpus'", "--measure=report", *QUICK, *flags)
        assert endpoints(analysis()["scenarios"][0])["cpus"]["base"]["mean"] == cpus
    bench_run("true", "--cpu=1023", code=64)


@needs_two_cpus
def test_lost_parallelism_is_a_regression_on_all_cpus():
    done = bench_run("workload both 8000", "workload spin 16000", "--threshold=25%", "--explain=never",
                     code=1)
    assert "also compared on all" in done.stdout
    assert [each["name"][:8] for each in analysis()["scenarios"][0]["endpoints"]
            if each["verdict"] == "regression"] == ["wall on "]


def test_second_thread_in_one_short_run_is_no_lost_parallelism():
    write("base.sh", "mkdir seen 2>/dev/null && exec workload both 20000\nexec workload spin 40000\n")
    done = bench_run("sh base.sh", "workload spin 40000", *BRIEF)
    assert "also compared on all" not in done.stdout
    assert artifact()["scenarios"][0]["pairs"][0]["base"]["threads"] < 1.2


def test_parallel_program_on_one_cpu_gets_a_note():
    done = bench_run("workload both 60000", *BRIEF)
    assert "lost parallelism was not measured" in done.stdout


@needs_two_cpus
def test_go_benchmark_that_runs_in_parallel_gets_all_cpus_and_no_other_does():
    write("go.mod", "module sample\n")
    write("a_test.go", """package sample
        import ("reflect"; "runtime"; "testing"; "time")
        func BenchmarkAlone(b *testing.B) { for i := 0; i < b.N; i++ { time.Now() } }
        func BenchmarkWide(b *testing.B) {
            lots := make(chan uint64, runtime.GOMAXPROCS(0))
            b.RunParallel(func(p *testing.PB) {
                lots <- reflect.ValueOf(p).Elem().FieldByName("grain").Uint()
                for p.Next() {}
            })
            b.ReportMetric(float64(<-lots), "lot")
            b.ReportMetric(float64(runtime.NumCPU()), "cpus")
        }""")
    # A verdict would depend on whether the machine grants those CPUs.
    done = bench_run(*["go test -buildvcs=false"] * 2, "--measure=go", *QUICK, "--report-only",
                     "--pairing=lockstep")
    found = endpoints(analysis()["scenarios"][0])
    assert found["sample.BenchmarkWide cpus"]["head"]["mean"] == len(os.sched_getaffinity(0))
    assert found["sample.BenchmarkWide"]["lockstep"]
    # Go's own run hands out 10,000 such calls at a time, and one with a count under 100.
    assert found["sample.BenchmarkWide lot"]["head"]["median"] > 1000
    assert "measured on all CPUs: sample.BenchmarkWide\n" in details() and "lost" not in done.stdout


@needs_two_cpus
@needs("java")
def test_pinned_jvm_picks_the_collector_of_a_plain_start():
    write("gc.sh", "java -XX:+PrintCommandLineFlags -version 2>&1 | grep -o 'Use[A-Za-z0-9]*GC' >>$1")
    run("sh", "gc.sh", "plain")
    bench_run(*["sh gc.sh ours"] * 2, *QUICK)
    assert set(Path("ours").read_text().split()) == set(Path("plain").read_text().split())
