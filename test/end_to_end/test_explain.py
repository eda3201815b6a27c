"""The functions that are named after a regression, in real programs."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import (HOSTILE, PROGRAMS, QUICK, analysis, artifact, bench_run, commit, run, synthetic,
                     write)

GROWTH = PROGRAMS / "growth"
# So few pairs give no verdict, which a profile does not need.
PROFILE = (*QUICK, "--explain=always")
LANGUAGES = {
    "c": (["cc", "-O2", "-o", "app", GROWTH / "growth.c"], "./app", "small"),
    "c++": (["c++", "-O2", "-o", "app", GROWTH / "growth.cpp"], "./app",
            r"catalogue::Index<std::map<.*>::small"),
    "rust": (["rustc", "-O", "-Csymbol-mangling-version=v0", "-o", "app", GROWTH / "growth.rs"], "./app",
             "growth::small"),
    # The C linker, which cgo needs, puts code of its own before Go's.
    "stripped go": (["go", "build", "-ldflags=-s -w -linkmode=external", "-o", "app", GROWTH / "growth.go"],
                    "./app", r"main\.small"),
    "java": (["javac", "-d", ".", GROWTH / "Growth.java"], "java Growth", r"Growth\.small"),
    "node below a shell": (["node", "-v"], f"sh -c 'node {GROWTH}/growth.mjs $0; true'", "small"),
    "python": (["/usr/bin/python3", "-V"], f"/usr/bin/python3 {GROWTH}/growth.py", "small"),
}


def explained():
    """The endpoints' names, each with its functions."""
    return {endpoint["name"]: endpoint["explanation"]["functions"]
            for endpoint in analysis()["scenarios"][0]["endpoints"] if endpoint["explanation"]}


def first_function():
    (functions,) = explained().values()
    return functions[0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_function_that_grew_is_named_first(language):
    build, command, name = LANGUAGES[language]
    if not shutil.which(build[0]):
        pytest.skip(f"no {build[0]}")
    run(*build)
    bench_run(f"{command} 1", f"{command} 20", *PROFILE)
    function = first_function()
    assert re.fullmatch(name, function["name"])
    assert function["head"]["totalMs"] >= function["head"]["selfMs"] > 5 * function["base"]["selfMs"]


def test_regression_is_explained_by_default_across_two_builds():
    source = (GROWTH / "growth.c").read_text()
    commit({"app.c": source})
    commit({"app.c": "int unused(int x) { return x; }\n" + source.replace("100000 *", "2000000 *")})
    flags = ("--baseline=HEAD~1", "--build=cc -O2 app.c -o app", "./app 1", "--layouts=1")
    done = bench_run(*flags, "--keep=kept here", code=1)
    assert re.search(r"where the extra time goes:\n +\d+% .* → .* small\n", done.stdout)
    assert "| `small` |" in run("bench-analyze", "../artifact.json", "--format=markdown", code=1).stdout
    folded = run("bench-analyze", "../artifact.json", "--format=folded", code=1).stdout
    base, head = re.search(r"^_start;.*;main;small (\d+) (\d+)$", folded, re.MULTILINE).groups()
    assert int(head) > 5 * int(base)
    for side in ("base", "head"):
        run("sh", "-c", re.search(rf"kept the {side} of .*?: (cd .*kept here/{side}' .*)", done.stderr)[1])
    assert "unused" in Path("kept here/head/app.c").read_text()

    bench_run(*flags, "--explain=never", code=1)
    assert "profiles" not in artifact()["scenarios"][0]
    assert "no stacks" in run("bench-analyze", "../artifact.json", "--format=folded", code=64).stderr


def test_keep_replaces_nothing_of_the_users():
    write("mine/base/notes", "keep")
    assert "exists already" in bench_run("true", "true", "--keep=mine", code=64).stderr
    assert Path("mine/base/notes").exists()


@pytest.mark.parametrize("command, caller", [
    ("workload spin 2000 sleep", None),
    ("/usr/bin/python3 nap.py", "nap"),
    ("node nap.cjs", "nap"),
])
def test_sleep_is_waiting_and_no_functions_fault(command, caller):
    write("nap.py", "import sys, time\ndef nap(): time.sleep(int(sys.argv[1]) / 1000)\nnap()\n")
    write("nap.cjs",
          "function nap(ms) { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms); }\n"
          "nap(Number(process.argv[2]));\n")
    bench_run(f"{command} 1", f"{command} 150", *PROFILE)
    function = first_function()
    assert function["kind"] == "waiting" and caller in (None, function["via"])


def test_system_calls_are_the_kernels_time():
    copy = "dd if=/dev/urandom of=/dev/null bs=64k count="
    bench_run(f"{copy}10", f"{copy}800", *PROFILE)
    assert first_function()["kind"] == "kernel"


def test_stripped_binary_is_named_by_its_file_with_a_hint():
    run("cc", "-O2", "-s", "-o", "app", GROWTH / "growth.c")
    done = bench_run("./app 1", "./app 20", *PROFILE)
    assert first_function()["name"] == "[app]" and "'app' is stripped" in done.stdout


def test_only_the_benchmark_that_regressed_is_profiled():
    source = """package app
import "testing"
var sink int
//go:noinline
func spin(count int) { for i := 0; i < count; i++ { sink = sink*31 + 7 } }
func BenchmarkSame(b *testing.B) { spin(1000 * b.N) }
func BenchmarkSlower(b *testing.B) { spin(steps * b.N) }
"""
    commit({"go.mod": "module app\ngo 1.19\n", "app_test.go": source,
            "app.go": "package app\nvar steps = 1000\n"})
    commit({"app.go": "package app\nvar steps = 8000\n"})
    done = bench_run("--baseline=HEAD~1", "go test", "--measure=go", "--threshold=200%", code=1)
    ((name, functions),) = explained().items()
    assert "Slower" in name and functions[0]["name"] == "app.spin"
    assert functions[0]["head"]["selfMs"] < 1, "a time for one iteration"
    assert "code layouts" not in done.stderr, "no layout makes it eight times as slow"


def test_worker_is_profiled_at_one_count_of_calls():
    worker = f"/usr/bin/python3 {PROGRAMS}/worker.py"
    bench_run(f"{worker} quadratic", f"{worker} linear", "--measure=worker", "--sizes=64,128", *PROFILE)
    assert artifact()["scenarios"][0]["profiles"][0]["calls"] > 1
    assert first_function()["name"] == "run"


def test_failure_under_the_profiler_is_a_note_and_keeps_the_verdict():
    write("shy.sh", 'grep -q "^TracerPid:.0" /proc/self/status && echo "{\\"wallMs\\":$1}"\n')
    done = bench_run("sh shy.sh 1", "sh shy.sh 2", "--measure=report", code=1)
    assert "it was not profiled, so no function is named: the head exited with code 1" in done.stdout


def test_function_names_stay_text():
    made = synthetic(2, blocks=20)
    runs = [[{"stacks": [0], "counts": [count + i]} for i in range(4)] for count in (100, 200)]
    made["scenarios"][0]["profiles"] = [{
        "metric": 0, "sampleMs": 1, "calls": 1, "stacks": [[0, 1]], "base": runs[0], "head": runs[1],
        "functions": [{"name": "::stop-commands::x;y"}, {"name": HOSTILE}]}]
    write("a.json", made)
    reports = {form: run("bench-analyze", "a.json", "--format", form, code=1).stdout
               for form in ("text", "markdown", "html", "folded", "json")}
    for text in reports.values():
        assert "@someone" in text and "\x1b" not in text and "##[" not in text
        assert not re.search(r"^\s*::", text, re.MULTILINE)
    assert "<img" not in run("cmark-gfm", "--unsafe", "-e", "table", input=reports["markdown"]).stdout
    flames = re.search(r'<div class="flames">.*</div>(?=<figcaption>A box)', reports["html"], re.DOTALL)[0]
    assert {element.tag for element in ElementTree.fromstring(flames).iter()} == {"div", "p", "b"}
    assert re.fullmatch(r"[^;]+;[^;]+ 406 806\n", reports["folded"])
    explanation = json.loads(reports["json"])["scenarios"][0]["endpoints"][0]["explanation"]
    assert explanation["functions"][0]["share"] == 1


def test_shell_that_spawns_all_the_time_does_not_hang_the_tracer():
    """After vfork, a parent cannot stop while its child is held."""
    write("spawn.sh", "for i in $(seq 100); do /bin/true; done")
    done = bench_run("sh spawn.sh", "--explain=always", "--timeout=20", "--trials=1", "--runs=1")
    assert artifact()["scenarios"][0]["profiles"] and "timed out" not in done.stdout
