"""The gates on the heap, on real programs."""

import json
import os
import shutil

import pytest

from support import PROGRAMS, QUICK_JVM, ROOT, analysis, artifact, bench_run, endpoints, run, write

CASES = json.loads((PROGRAMS / "heap/cases.json").read_text())
JARS = os.environ.get("BENCHPAIR_TEST_JMH")
ALL = ("--gate=allocations", "--gate=allocated", "--gate=peak-heap")


@pytest.fixture(autouse=True)
def sources(scratch):
    shutil.copytree(PROGRAMS / "heap", ".", dirs_exist_ok=True)


def compare(command, extra, *flags, code=1):
    """Returns what it printed."""
    done = bench_run(f"EXTRA=0000 {command}", f"EXTRA={extra:04} {command}", *flags, code=code)
    return done.stdout + done.stderr


def gated():
    return {name: each for name, each in endpoints(analysis()["scenarios"][0]).items() if each["gated"]}


def figures(rows=None):
    return {name: (each["base"]["median"], each["head"]["median"])
            for name, each in (rows or gated()).items()}


def rises():
    return {name: head - base for name, (base, head) in figures().items()}


@pytest.mark.parametrize("language", CASES)
def test_planted_change_has_its_figure_and_its_function(language, monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", QUICK_JVM)
    case = CASES[language]
    if (language == "java" and not JARS) or (language == "rust" and not shutil.which("rustc")):
        pytest.skip("its tools are missing")
    run("sh", "-c", case["build"])
    compare(case["command"].format(jars=JARS), case["extra"], "--gate", case["gate"],
            "--measure", case.get("measure", "exit"))
    (endpoint,) = gated().values()
    named = endpoint["explanation"]["functions"][0]
    is_sampled = language in ("node", "java")
    assert list(rises().values()) == [pytest.approx(case["growth"], rel=0.1 * is_sampled)]
    assert named["name"] == case["function"]
    assert named["growth"] == pytest.approx(case["growth"], rel=0.4 * is_sampled)


def test_all_three_figures_are_exact_and_told_in_every_format():
    run("sh", "-c", CASES["c"]["build"])
    text = compare("./rows", 2000, *ALL)
    assert figures() == {"allocations": (10000, 12000), "allocated": (1000000, 1128000),
                         "peak-heap": (100, 128000)}
    assert {(each["pairs"], each["low"] == each["high"]) for each in gated().values()} == {(4, True)}
    for sentence in ("'parse_row' allocates 2,000 more times\n", "'parse_row' allocates 125.0 KiB more\n",
                     "'parse_row' holds 124.9 KiB more at the peak"):
        assert sentence in text
    for form, words in (("markdown", "`parse_row` allocates 2,000 more times"),
                        ("html", "<b>+2000</b> parse_row"), ("folded", "parse_row;xmalloc 0 ")):
        assert words in run("bench-analyze", "../artifact.json", "--format", form, code=1).stdout


def test_limit_holds_on_unchanged_code():
    run("sh", "-c", CASES["c"]["build"])
    for most, code in ((10000, 0), (9999, 1)):
        write("bench.toml", f'command = "EXTRA=0 ./rows"\nexplain = "never"\ngate.allocations.max = {most}')
        bench_run(code=code)


def test_google_benchmark_counts_its_timed_part_alone():
    run("sh", "-c", CASES["c++"]["build"])
    compare("./rows", 2, "--measure=google-benchmark", "--explain=never", "--gate=allocations")
    found = figures(endpoints(analysis()["scenarios"][0]))
    assert [found[f"{name} allocations"] for name in ("Rows", "Paused", "Threaded/threads:2")] == [
        (10, 12), (3, 3), (5, 5)]
    assert [found[f"{name} peak-heap"] for name in ("Rows", "Paused")] == [(240, 240), (72, 72)]


WORKERS = {
    "worker.py": ("/usr/bin/python3 -B", "python/benchpair.py", """import os
from benchpair import Workload, serve
size = 10000 + int(os.environ["EXTRA"])
serve({"w": Workload(input=lambda _: [[] for _ in range(999)], run=lambda _: len(bytes(size)), digest=bool)})
"""),
    "worker.mjs": ("node", "node/benchpair.mjs", """import { serve } from "./benchpair.mjs";
const length = (10000 + Number(process.env.EXTRA)) / 8;
await serve({ w: { input: () => 0, run: () => new Array(length), digest: () => 0 } });
""")}


@pytest.mark.parametrize("script", WORKERS)
def test_worker_needs_no_change(script):
    runtime, library, text = WORKERS[script]
    shutil.copy(ROOT / "runner/workers" / library, ".")
    compare(f"{runtime} {write(script, text)}", 8000, "--measure=worker", "--gate=allocated",
            "--explain=never")
    assert figures() == {"w allocated": pytest.approx((10000, 18000), rel=0.1 if runtime == "node" else 0.01)}


def test_every_form_thread_and_child_is_counted_and_a_crash_or_an_arena_is_a_failure():
    run("c++", "-O1", "ways.cpp", "-pthread", "-o", "ways")
    for way, allocations, size in (("forms", 7, 127), ("threads", 2, 20), ("fork", 2, 20), ("exec", 2, 20)):
        compare(f"./ways {way}", 1000, *ALL[:2], "--explain=never")
        assert rises() == {"allocations": 1000 * allocations, "allocated": 1000 * size}, way
    assert "crashed with signal 6" in compare("./ways crash", 0, *ALL, code=3)
    assert "has an allocator of its own" in compare("./ways arena", 0, *ALL, code=3)


OWN_MALLOC = """static char pool[1 << 24], *next = pool;
void* malloc(unsigned long size) { return (next += (size + 15) / 16 * 16) - (size + 15) / 16 * 16; }
void free(void* block) {}
"""


@pytest.mark.parametrize("flags, command, words", [
    ("-static", "./rows", "'rows', which is linked statically"),
    ("-static", "sh -c ./rows", "'rows', which is linked statically"),
    ("-fsanitize=address", "ASAN_OPTIONS=detect_leaks=0 ./rows", "is built with a sanitizer"),
    ("own.c", "./rows", "has an allocator of its own"),
    ("", "env -u LD_PRELOAD ./rows", "'rows', which did not load our library"),
    ("", "node rows.mjs", "Node counts bytes, but not allocations")])
def test_what_cannot_be_seen_is_a_failure_and_never_a_zero(flags, command, words):
    write("own.c", OWN_MALLOC)
    run("cc", "rows.c", *flags.split(), "-o", "rows")
    assert words in compare(command, 0, "--gate=allocations", code=3)


@pytest.mark.parametrize("measure, gate, words", [
    ("go", "peak-heap", "Go has no peak-heap"), ("jmh", "allocations", "the JVM counts bytes, but not"),
    ("vitest", "peak-heap", "Node has no peak-heap"), ("libtest", "allocated", "does not tell which calls")])
def test_figure_that_a_runtime_lacks_is_refused_at_once(measure, gate, words):
    assert words in bench_run("false", "--measure", measure, "--gate", gate, code=64).stderr


def test_program_that_reports_its_own_allocations_keeps_them():
    write("own.sh", """echo '{"allocations":1'$EXTRA'}'""")
    compare("sh own.sh", 5000, "--measure=report", "--gate=allocations:exact")
    assert figures() == {"allocations": (10000, 15000)} and "heap" not in artifact()["scenarios"][0]


def test_regression_in_time_says_that_allocations_rose_with_it(monkeypatch):
    # The loader splits its list of libraries at a blank.
    monkeypatch.setenv("TMPDIR", str(write("../a tmp/file", "").parent.resolve()))
    run("sh", "-c", CASES["c"]["build"])
    assert "; allocations rose with it, from 10,000 to 510,000, most of all in 'parse_row'\n" in compare(
        "./rows", 500000)
    assert list(gated()) in (["wall"], ["cpu"])
