"""Which benchmarks touch what differs. Each test changes several kinds of thing at once."""

import json
import os
import re
from pathlib import Path

import pytest

from support import QUICK_JVM, analysis, bench_run, commit, needs, run

JARS = os.environ.get("BENCHPAIR_TEST_JMH")
VITESTS = [Path(each) for each in os.environ.get("BENCHPAIR_TEST_VITESTS", "").split(":")
           if each.endswith("4")]


def commit_both(files):
    """`<|a|b|>` is `a` in the base and `b` in the head."""
    for side in (0, 1):
        commit({name: "".join(piece.split("|")[side] if i % 2 else piece
                              for i, piece in enumerate(text.replace("|>", "<|").split("<|")))
                for name, text in files.items()})


def unreached(*arguments):
    """Their last names. The budget spares all but the first pairs of the others."""
    bench_run("--baseline=HEAD~1", "--budget=0.1", "--layouts=1", "--explain=never", "--threshold=9000%",
              "--report-only", *arguments)
    return {re.split(r"Benchmark|[_.]| > ", each["name"].removesuffix(" thrpt"))[-1].lower()
            for each in analysis()["scenarios"][0]["endpoints"] if each["gated"] and each["reached"] is False}


def reach_of_each():
    return [each["reached"] for each in analysis()["scenarios"][0]["endpoints"] if each["gated"]]


def go_suite(calls):
    return {"go.mod": "module example.com/m\ngo 1.19\n",
            "m_test.go": 'package m\nimport "testing"\nvar sink int\n' + "".join(
                f"func Benchmark{name}(b *testing.B) {{ for i := 0; i < b.N; i++ {{ sink += {name}(i) }} }}\n"
                for name in calls.split())}


GO = ("go test -buildvcs=false", "--measure=go")


@needs("go")
def test_go_reaches_through_code_and_data_and_names_what_nothing_runs():
    names = "Code Inlined Table Text Pointer Tag File Rare"
    commit_both({**go_suite(names + " Same Switch"), "in.txt": "<|a|b|>", "m.go": """package m
import ("os"; "reflect")
<|// A line that moves all below it.|func Added() int { return 1 }
var Kept, Moves = Added, [9000]int{1}|>
func inner(i int) int { return i * <|3|5|> }
var table, other = []int{1, 2, <|3|4|>}, []int{1, 2, 3}
var root = &struct{ next *[2]int }{&[2]int{1, <|2|3|>}}
type tagged struct { A int `json:"<|a|b|>"` }
func Code(i int) int { return i * <|7|i*i + 9|> }
func Inlined(i int) int { return inner(i) }
func Table(i int) int { return table[i%3] }
func Text(i int) int { return int("some <|text|test|>"[i%9]) }
func Pointer(i int) int { return root.next[i%2] }
func Tag(i int) int { return len(reflect.TypeOf(tagged{}).Field(0).Tag) }
func File(i int) int { text, _ := os.ReadFile("in.txt"); return len(text) }
//go:noinline
func seldom(i int) int { return i / <|3|5|> }
func Rare(i int) int { if i%1000 == 999 { return seldom(i) }; return i }
func Same(i int) int { return other[i%3] + int("same text"[i%9]) }
func Switch(i int) int { switch i % 9 { case 0: return 5; case 1: return i; case 2: return i * i
  case 3: return 8; case 4: return -i; case 5: return i / 3; case 6: return 1; case 7: return i % 5 }
  return 0 }
//go:noinline
func Unused(i int) int { return i + <|1|Moves[i]|> }
""", "plain_test.go": 'package m\nimport "testing"\nfunc TestUnused(t *testing.T) { Unused(1) }\n'})
    assert unreached(*GO) == {"same", "switch"}
    assert analysis()["unmeasured"] == ["example.com/m.Unused"]


@needs("go")
def test_initialiser_reaches_all_and_off_tells_of_none():
    commit_both({**go_suite("Sized"), "m.go": """package m
var size []int
func init() { size = make([]int, <|1|2|>) }
func Sized(i int) int { return len(size) }
"""})
    assert not unreached(*GO) and reach_of_each() == [True]
    assert not unreached(*GO, "--reach=off") and reach_of_each() == [None]


@needs("go")
def test_benchmark_that_reads_what_a_reached_one_stored_is_measured():
    commit_both({**go_suite("Store Read"), "m.go": """package m
var steps = 10
func Store(i int) int { steps = <|2000|20000|>; return i }
func Read(i int) int { for j := 0; j < steps; j++ { i = i*i + j }; return i }
"""})
    bench_run("--baseline=HEAD~1", *GO, "--layouts=1", "--explain=never", "--threshold=300%", code=1)
    [read] = [each for each in analysis()["scenarios"][0]["endpoints"] if each["name"].endswith("Read")]
    assert (read["verdict"], read["reached"]) == ("regression", None)


@needs("go")
def test_fail_fast_among_many_warms_up_only_the_first_few():
    names = "ABCDEFGHIJ"
    commit_both({**go_suite(" ".join(names)), "m.go": "package m\n" + "".join(
        f"func {name}(i int) int {{ for j := 0; j < {'<|100|3000|>' if name == 'I' else 100}; j++ "
        "{ i = i*i + j }; return i }\n" for name in names)})
    bench_run("--baseline=HEAD~1", *GO, "--reach=off", "--fail-fast", "--layouts=1", "--explain=never",
              "--threshold=300%", code=1)
    [scenario] = analysis()["scenarios"]
    assert [each["name"][-1] for each in scenario["endpoints"] if each["verdict"] == "regression"] == ["I"]
    assert len(scenario["calibrations"]) == 4


@needs("go")
def test_shards_split_the_benchmarks_of_one_scenario():
    commit_both({**go_suite("A B C"), "notes.md": "<|a|b|>", "m.go": "package m\n" + "".join(
        f"func {name}(i int) int {{ return i }}\n" for name in "ABC")})
    for shard in range(1, 5):
        run("bench-run", *GO, "--baseline=HEAD~1", "--threshold=900%", f"--shard={shard}/4", "--report-only",
            f"--output=../{shard}.json")
    parts = [[part[-1] for scenario in json.loads(Path(f"../{shard}.json").read_text())["scenarios"]
              for part in scenario["parts"]] for shard in range(1, 5)]
    assert parts == [["A"], ["B"], ["C"], []]
    assert analysis(*(f"../{shard}.json" for shard in range(1, 5)))["verdict"] == "pass"
    assert analysis("../1.json", "../2.json", "../4.json")["verdict"] == "inconclusive"


@pytest.mark.parametrize("flags", ["-O2", "-O2 -fno-pie -no-pie"])
def test_cpp_reaches_through_data_and_shared_libraries(flags):
    benchmarks = "".join(f"MAKE({name}, {name.replace('virtual', 'virtual_')})\n"
                         for name in "code table real text virtual library same jump calm".split())
    commit_both({"lib.c": "int library(int i) { return i * <|3|5|>; }\nint calm(int i) { return i; }\n",
                 "work.cpp": """
<||int added(int i) { return i * i * 17; }|>
int code(int i) { return i * <|7|i + 9|>; }
static const int numbers[] = {1, 2, 3, 4, 5, 6, <|7|8|>}, others[] = {9, 2, 3, 4, 5, 6, 7};
int table(int i) { return numbers[i % 7]; }
int real(int i) { return i * <|1.25|1.75|>; }
int text(int i) { return "some <|text|test|>"[i % 9]; }
struct Shape { virtual int area(int i) { return i + <|1|2|>; } };
int virtual_(int i) { static Shape* volatile shape = new Shape; return shape->area(i); }
int same(int i) { return others[i % 7] + "same text"[i % 9] + i * 2.5; }
int jump(int i) { switch (i % 7) { case 0: return i / 5; case 1: return i; case 2: return i * i;
  case 3: return 8; case 4: return -i; case 5: return i / 3; } return 0; }
""", "bench.cpp": """#include <benchmark/benchmark.h>
extern "C" int library(int); extern "C" int calm(int);
#define MAKE(name, call) int call(int); void B_##name(benchmark::State& state) \\
  { int i = 0; for (auto _ : state) benchmark::DoNotOptimize(call(i++ % 999)); } BENCHMARK(B_##name);
""" + benchmarks})
    assert {"same", "jump", "calm"} == unreached(
        "LD_LIBRARY_PATH=. ./bench", "--measure=google-benchmark",
        "--build=cc -O2 -fPIC -shared lib.c -o libwork.so",
        f"--build=c++ {flags} work.cpp bench.cpp -L. -lwork -lbenchmark -lbenchmark_main -o bench")


PYTEST = ("/usr/bin/python3 -m pytest", "--measure=pytest-benchmark")


def pytest_suite(names):
    return "import work\n" + "".join(f"def test_{name}(benchmark): benchmark(work.{name})\n"
                                     for name in names.split())


def test_python_reaches_by_function_and_through_a_cache():
    commit_both({"README.md": "<|a|b|>", "test_work.py": pytest_suite("code filler cached same child"),
                 "pyproject.toml": '[project]\nversion = "<|1|2|>"\n[tool.pytest.ini_options]\n',
                 "work.py": '''
"""<|Old|New|> words."""
import functools, subprocess
__all__ = ["code", <||"added"|>]
<||def added(): pass|>
def code(): return sum(range(<|10|20|>))
@functools.lru_cache
def size(): return <|10|20|>
def filler(): return size()
def cached(): return sum(range(size()))
def same():  # <|a|b|>
    return sum(range(10))
def child(): subprocess.run("true")
'''})
    assert unreached(*PYTEST) == {"same"}
    assert analysis()["unmeasured"] == ["added in work.py"]


@pytest.mark.parametrize("work", ["SIZE = <|10|20|>\ndef sized(): return SIZE\n",
                                  "def sized(): return open('in.txt').read()\n"], ids=["value", "file"])
def test_python_value_of_a_module_or_a_data_file_reaches(work):
    commit_both({"in.txt": "<|a|b|>", "test_work.py": pytest_suite("sized"), "work.py": work})
    assert not unreached(*PYTEST)


@pytest.mark.skipif(not VITESTS, reason="BENCHPAIR_TEST_VITESTS names no installation of version 4")
def test_vitest_reaches_by_function_and_through_a_cache():
    commit_both({".gitignore": "node_modules\n", "work.ts": """// <|Old|New and longer|> words.
let cache: number;
function size() { return <|10|20|>; }
export function filler() { same(); return cache ??= size(); }
export function cached() { return filler() + 1; }
export function same() { return "a".repeat(1e5).split("").length; }
export function unused() { return <|1|2|>; }
""", "work.bench.ts": 'import { bench } from "vitest";\nimport * as work from "./work";\n' + "".join(
        f'bench("{name}", () => {{ work.{name}(); }});\n' for name in ("filler", "cached", "same"))})
    Path("node_modules").symlink_to(VITESTS[0] / "node_modules")
    assert unreached("node_modules/.bin/vitest bench", "--measure=vitest", "--share=node_modules") == {"same"}
    assert analysis()["unmeasured"] == ["unused in work.ts"]


@pytest.mark.skipif(not JARS, reason="BENCHPAIR_TEST_JMH is not set")
def test_jvm_reaches_by_the_classes_that_it_loads_from_a_jar(monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", QUICK_JVM)
    commit_both({"Bench.java": """package a;
class Used { static int get() { return 1; } }
class Changed { static int get() { return <|1|2|>; } }
public class Bench {
  @org.openjdk.jmh.annotations.Benchmark public int same() { return Used.get(); }
  @org.openjdk.jmh.annotations.Benchmark public int changed() { return Changed.get(); }
}"""})
    assert {"same"} == unreached(
        f"java -cp '{JARS}/*:a.jar' org.openjdk.jmh.Main -wi 0 -w 1ms -i 1 -r 10ms", "--measure=jmh",
        f"--build=javac -cp '{JARS}/*' -d out Bench.java", "--build=jar cf a.jar -C out .")
