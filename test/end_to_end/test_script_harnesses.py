"""Real runs of the harnesses in which a script or a folder holds the benchmarks."""

import os
import re
import shutil
from pathlib import Path
from statistics import multimode

import pytest

from support import ROOT, analysis, bench_run, commit, endpoints, run, write

PACKAGES = Path(os.environ.get("BENCHPAIR_TEST_NODE", "none"))
PYTHON = os.environ.get("BENCHPAIR_TEST_PYTHON", "")
needs_node = pytest.mark.skipif(not PACKAGES.exists(), reason="BENCHPAIR_TEST_NODE is not set")
needs_python = pytest.mark.skipif(not PYTHON, reason="BENCHPAIR_TEST_PYTHON is not set")

JAVASCRIPT = """let seed = 3;
function spin(n) { let x = seed; for (let i = 0; i < n; i++) x = Math.imul(x, x) + i | 0; seed = x; }
let calls = 0;
process.on("exit", () => require("fs").appendFileSync(process.env.LOG, `${calls} ${process.cwd()}\\n`));
exports.slow = function slow() { calls++; spin(FACTOR * 10000); };
exports.same = function same() { spin(10000); };
"""
WORK = "def slow(): return sum(range(FACTOR * 2000))\ndef same(): return sum(range(2000))\n"


def flags_the_slow_one(files, command, measure, *flags):
    """Returns the scenario, in which no other benchmark is reached."""
    for factor in ("1", "10"):
        commit({name: text.replace("FACTOR", factor) for name, text in files.items()})
    bench_run(command, "--baseline=HEAD~1", f"--measure={measure}", "--threshold=100%",
              "--explain=never", *flags, code=1)
    scenario = analysis()["scenarios"][0]
    for name, each in endpoints(scenario).items():
        expected = ("regression", True) if "slow" in name else ("pass", False)
        assert (each["verdict"], each["reached"]) == expected
        assert "slow" not in name or 3 < each["estimate"] < 30
    return scenario


@needs_node
@pytest.mark.parametrize("measure, script, names", [
    ("tinybench", """const { Bench } = require("tinybench");
        const bench = new Bench({ name: "all" }).add("same", same).add("slow", slow);
        bench.runSync();
        console.table(bench.table());""", ["all > same", "all > slow"]),
    ("mitata", """import("mitata").then(({ bench, run }) => {
        bench("same $n", function* () { yield () => same(); }).args("n", [1, 2]);
        bench("slow", slow);
        return run(); });""", ["same 1", "same 2", "slow"]),
    ("benchmark.js", """new (require("benchmark").Suite)().add("same", same).add("same", same)
        .add("slow", slow).on("cycle", (event) => console.log(String(event.target))).run({ async: true });""",
     ["same", "same #2", "slow"])], ids=["tinybench", "mitata", "benchmark.js"])
def test_node(measure, script, names, monkeypatch):
    log = Path("../log").resolve()
    monkeypatch.setenv("LOG", str(log))
    os.symlink(PACKAGES / "node_modules", "node_modules")
    files = {".gitignore": "node_modules", "work.js": JAVASCRIPT, "package.json": '{"version": "FACTOR.0.0"}',
             "bench/a.js": 'const { same, slow } = require("../work.js");\n' + script}
    scenario = flags_the_slow_one(files, "node bench/a.js", measure, "--share=node_modules")
    assert sorted(endpoints(scenario)) == [f"bench/a.js > {name}" for name in names]
    # Or a JIT might have got further on one side. A process that is for another benchmark has few calls.
    runs = [(int(line.split()[0]), line) for line in log.read_text().splitlines()]
    base, head = (max(multimode(calls for calls, line in runs if calls > 9 and line.endswith(side)))
                  for side in ("base", "head"))
    assert base == head


@needs_node
@pytest.mark.parametrize("version", [2, 3])
def test_older_tinybench_is_driven_and_an_error_is_told(version):
    Path("node_modules").mkdir()
    shutil.copytree(PACKAGES / "node_modules" / f"tinybench-{version}", "node_modules/tinybench")
    write("a.mjs", """import { Bench } from "tinybench";
        await new Bench({ time: 1e9, warmupTime: 1e9, warmup: false })
          .add("broken", () => { throw new Error("no " + "input"); }).run();""")
    assert "no input" in bench_run("node a.mjs", "--measure=tinybench", code=3).stderr


@needs_node
@pytest.mark.parametrize("package", ["tinybench-2", "tinybench-3", "tinybench"])
def test_no_set_up_comes_between_our_warm_up_and_the_timed_calls(package, monkeypatch):
    shutil.copytree(PACKAGES / "node_modules" / package, "node_modules/tinybench")
    write("a.mjs", """import { Bench } from "tinybench";
        const say = (word) => (...told) => void process.stdout.write(word + (told[1]?.[0] ?? ""));
        await new Bench({ warmupTime: 0, warmupIterations: 2, setup: say("<"), teardown: say(">") })
          .add("work", say("."), { beforeAll: say("["), afterAll: say("]") }).run();""")
    write("plan", "10 3 2 25 0 a.mjs > work\n")
    for name, value in {"PLAN": "plan", "RESULTS": "results", "WINDOW": "window", "ROOT": "."}.items():
        monkeypatch.setenv(f"BENCHPAIR_{name}", value)
    plugin = ROOT / "runner/frameworks/scripts/benchpair_tinybench.mjs"
    heard = run("node", "--import", plugin, "a.mjs").stdout
    # tinybench also calls a function to see whether it returns a promise.
    assert re.fullmatch(r"\.?<w\[\.{2,3}\]>w<r\[\.{50,52}\]>r", heard)
    assert '"calls":20' in Path("results").read_text()


@needs_python
def test_asv_has_parameters_set_up_and_skips(monkeypatch):
    log = Path("../log").resolve()
    monkeypatch.setenv("LOG", str(log))
    suite = """import os, work
class Fresh:
    number = 1
    def setup_cache(self):
        print("cached", file=open(os.environ["LOG"], "a"))
        return 7
    def setup(self, cache): self.items = [cache]
    def time_same(self, cache): work.same(); assert self.items.pop() == 7
def time_slow(size):
    work.slow()
def skip_large(size):
    if size > 1: raise NotImplementedError
time_slow.params, time_slow.setup = [1, 2], skip_large
def track_size(): return 1
"""
    config = '{// "benchmark_dir": "a",\n/* "benchmark_dir": "b", */ "url": "//", "benchmark_dir": "speed"}'
    files = {"asv.conf.json": config, "work.py": WORK, "speed/__init__.py": "", "speed/suite.py": suite}
    scenario = flags_the_slow_one(files, f"PYTHONPATH={{dir}} {PYTHON} -m asv run", "asv")
    assert sorted(endpoints(scenario)) == ["suite.Fresh.time_same", "suite.time_slow(1)"]
    assert scenario["unmatched"] == {"skipped": ["suite.time_slow(2)", "suite.track_size"]}
    assert 2 <= len(log.read_text().split()) < 12


@needs_python
def test_pytest_codspeed_has_the_marker_and_both_fixtures():
    tests = """import gc, pytest, work
@pytest.mark.benchmark
def test_slow(): work.slow(); assert not gc.isenabled()
def test_same(benchmark): assert benchmark(work.same) > 0
def test_pedantic(codspeed_benchmark): codspeed_benchmark.pedantic(work.same, rounds=500)
def test_plain(): assert False
"""
    files = {"test_a.py": tests, "work.py": WORK, "test_other.py": "import absent"}
    scenario = flags_the_slow_one(files, f"{PYTHON} -m pytest --codspeed", "pytest-codspeed")
    assert len(endpoints(scenario)) == 3


@needs_python
def test_pyperf():
    script = """import pyperf
from work import same, slow
runner = pyperf.Runner()
runner.bench_func("slow", slow)
"""
    flags_the_slow_one({"b.py": script, "work.py": WORK}, f"{PYTHON} b.py", "pyperf")


@pytest.mark.parametrize("old, new, name", [
    ("running 1 test\ntest a::b ... bench:       4,035.35 ns/iter (+/- 48.88) = 2 MB/s\n",
     ("4,035", "8,070"), "a::b"),
    ("a x b x 1,000,000 ops/sec ±0.74% (93 runs sampled)\r\n", ("1,000,", "500,"), "a x b"),
    ('{"instrument": {}, "benchmarks": [{"uri": "t.py::a",'
     ' "stats": {"mean_ns": 50, "stdev_ns": 1, "rounds": 9}}]}', ("50", "100"), "t.py::a"),
    ('{"layout": [], "benchmarks": [{"runs": [{"name": "a",'
     ' "stats": {"samples": [50, 50, 50, 50, 50, 50]}}]}]}', ("50", "100"), "a"),
    ('{"result_columns": ["result", "params", "stats_ci_99_a", "stats_ci_99_b"], "results":'
     ' {"s.time_a": [[NaN, 50], [["1"], ["2", "3"]], [null, 50], [null, 50.01]]}}',
     ("50", "100"), "s.time_a(1, 3)"),
    ("".join(["d          fastest │ slowest │ median │ mean │ samples │ iters\n"
              "╰─ g               │         │        │      │         │\n"
              "   ╰─ a b  1 µs    │ 99 µs   │ 2 µs   │ 50 µs │ 3      │ 300\n"] * 6),
     ("50", "100"), "d::g::a b")],
    ids=["libtest", "benchmark.js", "pytest-codspeed", "mitata", "asv", "divan"])
def test_saved_results(old, new, name):
    write("old", old)
    write("new", old.replace(*new))
    run("bench-analyze", "--base=old", "--head=new", code=1)
    found = endpoints(analysis("--base=old", "--head=new")["scenarios"][0])
    assert list(found) == [name] and found[name]["estimate"] == pytest.approx(2, rel=1e-3)
