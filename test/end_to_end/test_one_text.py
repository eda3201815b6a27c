"""Pull requests that edit the benchmarks along with the code."""

import pytest

from support import analysis, bench_run, commit, endpoints, write


def library(**costs):
    return {"Lib.pm": "".join(f"sub {name} {{ {cost} * shift }}\n" for name, cost in costs.items()) + "1;\n"}


def harness(**calls):
    """It says that each benchmark took what its call returns."""
    entries = ",".join(f'{{"name":"{name}","unit":"ms","value":@{{[{call}]}}}}'
                       for name, call in calls.items())
    return {"bench/run.pl": f"require './Lib.pm';\nprint qq([{entries}]);\n"}


BASE = {**library(parse=1, emit=1), **harness(parse="parse(100)", emit="emit(100)")}


def compare(head, code, base=None):
    commit(base or BASE)
    for name, text in head.items():
        write(name, text)
    done = bench_run("--baseline=main", "--measure=json", "--explain=never", "perl bench/run.pl", code=code)
    found = analysis()
    scenario = found["scenarios"][0]
    verdicts = {name: each["verdict"] for name, each in endpoints(scenario).items()}
    return done.stdout, found["status"], scenario, verdicts


@pytest.mark.parametrize("name, call", [("parse", "parse(50)"), ("read", "parse(100)")])
def test_slower_function_is_found_behind_a_halved_or_renamed_benchmark(name, call):
    told, status, scenario, verdicts = compare(
        {**library(parse=2, emit=1), **harness(**{name: call, "emit": "emit(100)"})}, code=1)
    assert verdicts == {name: "regression", "emit": "pass"} and status == "failure"
    assert endpoints(scenario)[name]["estimate"] == 2
    assert scenario["benchmarkText"] == "head" and "both sides ran the head's version" in told


def test_larger_input_alone_passes():
    _, status, scenario, _ = compare(harness(parse="parse(900)", emit="emit(100)"), code=0)
    assert status == "success" and endpoints(scenario)["parse"]["base"]["median"] == 900


@pytest.mark.parametrize("cost, code", [(1, 0), (2, 1)])
def test_new_function_with_its_benchmark_is_judged_by_the_bases_text(cost, code):
    told, _, scenario, verdicts = compare({
        **library(parse=cost, emit=1, check=1),
        **harness(parse="parse(50)", emit="emit(100)", check="check(100)")}, code)
    assert set(verdicts) == {"parse", "emit"} and scenario["unmatched"] == {"added": ["check"]}
    assert scenario["benchmarkText"] == "base" and "the base's version of: bench/run.pl" in told


def test_suite_that_the_base_lacks_is_still_gated_by_the_bases_text():
    commit({**BASE, "bench.toml": 'name = "other"\ncommand = "true"'})
    commit({**library(parse=2, emit=1, check=1), **harness(parse="parse(100)", check="check(100)"),
            "bench.toml": 'measure = "json"\ncommand = "perl bench/run.pl"\nexplain = "never"'})
    bench_run("--baseline=HEAD~1", code=1)


def test_edited_benchmark_cannot_pass_where_no_text_serves_both_sides():
    told, status, scenario, verdicts = compare(
        {**library(scan=2, emit=1), **harness(parse="scan(50)", emit="emit(100)")}, code=2)
    assert scenario["benchmarkText"] == "own" and endpoints(scenario)["parse"]["doubt"] == "edited"
    assert "pass" not in verdicts.values() and status == "error" and "each ran its own" in told


def test_dropped_benchmark_needs_accepting():
    told, status, scenario, verdicts = compare(harness(emit="emit(100)"), code=2)
    assert verdicts == {"emit": "pass"} and scenario["unmatched"] == {"removed": ["parse"]}
    assert status == "error" and "which a maintainer has to accept: parse" in told


def test_head_that_breaks_its_own_benchmark_fails():
    compare(harness(parse="missing(100)"), code=3)


def test_name_that_holds_the_sides_folder_matches():
    base = {**library(parse=1), "bench/run.pl": "use Cwd; " + harness(
        **{"load @{[getcwd]}/a.txt": "parse(100)"})["bench/run.pl"]}
    _, _, scenario, verdicts = compare(library(parse=2), code=1, base=base)
    assert list(verdicts.values()) == ["regression"] and not scenario["unmatched"]


def test_go_that_skips_a_benchmark_or_adds_an_api(monkeypatch):
    monkeypatch.setenv("GOFLAGS", "-buildvcs=false")
    benchmark = ('func Benchmark{0}(b *testing.B) {{ {1}for i := 0; i < b.N; i++ {{ {0}() }}; '
                 'b.ReportMetric(100, "ns/op") }}\n').format
    tests = 'package p\nimport "testing"\n' + benchmark("A", "")
    commit({"go.mod": "module p\n", "p.go": "package p\nfunc A() {}\nfunc B() {}\n",
            "p_test.go": tests + benchmark("B", "")})
    flags = ("--baseline=main", "--measure=go", "--pairing=consecutive", "go test -benchtime=100x")
    write("p_test.go", tests + benchmark("B", "b.Skip(); "))
    assert "has to accept: p.BenchmarkB" in bench_run(*flags, code=2).stdout
    write("p_test.go", tests + benchmark("B", "") + benchmark("C", ""))
    write("c.go", "package p\nfunc C() {}\n")
    bench_run(*flags)
    assert analysis()["scenarios"][0]["unmatched"] == {"added": ["p.BenchmarkC"]}
