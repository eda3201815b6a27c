"""From an unedited `init` to a verdict: one of two benchmarks does 20% more work.

It needs cargo, Node, Python and their registries. BENCHPAIR_HARNESSES names some of the harnesses.
"""

import json
import os
import subprocess
from pathlib import Path

from .harnesses import slowdown
from .self_timed import measure
from .tools import BIN, on_each_cpu

RUST = """use std::hint::black_box;
fn spin(n: u64) -> u64 { (0..n).fold(black_box(3), |x: u64, i| x.wrapping_mul(x) ^ i) }
#[inline(never)] pub fn heavier() -> u64 { spin(STEPS) }
#[inline(never)] pub fn same() -> u64 { spin(1000) }
"""
CRATE = '[package]\nname = "work"\nversion = "0.1.0"\nedition = "2021"\n'
PYTHON = ("def heavier(): return sum(i % 7 for i in range(STEPS))\n"
          "def same(): return sum(i % 7 for i in range(1000))\n")


def node(package: str, version: str, script: str) -> dict[str, str]:
    return {"package.json": json.dumps({"devDependencies": {package: version}}),
            "work.mjs": """let seed = 3;
function spin(n) { let x = seed; for (let i = 0; i < n; i++) x = Math.imul(x, x) + i | 0; seed = x; }
export function heavier() { spin(STEPS * 10); }
export function same() { spin(10000); }
""", "bench/work.mjs": 'import { heavier, same } from "../work.mjs";\n' + script}


def python(group: str) -> dict[str, str]:
    return {"pyproject.toml": '[project]\nname = "work"\nversion = "1"\n'
                              f'[project.optional-dependencies]\nbench = ["{group}"]\n',
            "src/work.py": PYTHON}


PROJECTS = {
    "tinybench": node("tinybench", "^6", 'import { Bench } from "tinybench";\n'
                      'await new Bench().add("heavier", heavier).add("same", same).run();'),
    "mitata": node("mitata", "^1", 'import { bench, run } from "mitata";\n'
                   'bench("heavier", heavier);\nbench("same", same);\nawait run();'),
    "benchmark.js": node("benchmark", "^2", 'import Benchmark from "benchmark";\n'
                         'new Benchmark.Suite().add("heavier", heavier).add("same", same).run();'),
    "asv": {**python("asv-runner"), "asv.conf.json": "{}", "benchmarks/__init__.py": "",
            "benchmarks/speed.py": "import work\ndef time_heavier(): work.heavier()\n"
                                   "def time_same(): work.same()\n"},
    "pytest-codspeed": {**python("pytest-codspeed"), "tests/test_speed.py": (
        "import pytest, work\n@pytest.mark.benchmark\ndef test_heavier(): work.heavier()\n"
        "def test_same(benchmark): benchmark(work.same)\n")},
    "libtest": {"Cargo.toml": CRATE, "src/lib.rs": RUST, "benches/speed.rs": """#![feature(test)]
extern crate test;
#[bench] fn heavier(b: &mut test::Bencher) { b.iter(work::heavier) }
#[bench] fn same(b: &mut test::Bencher) { b.iter(work::same) }
"""},
    "divan": {"Cargo.toml": CRATE + '[dev-dependencies]\ndivan = "0.1"\n'
                                    '[[bench]]\nname = "speed"\nharness = false\n',
              "src/lib.rs": RUST, "benches/speed.rs": """fn main() { divan::main() }
#[divan::bench] fn heavier() -> u64 { work::heavier() }
#[divan::bench] fn same() -> u64 { work::same() }
"""}}


def one_of_two() -> None:
    print("| Harness | The one | Read as | Named first | The other | The whole run |\n" + "|---" * 6 + "|")

    def once(name: str, cpu: str) -> None:
        for side, steps in (("base", "1000"), ("head", "1200")):
            for file, text in PROJECTS[name].items():
                path = Path(name, side, file)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text.replace("STEPS", steps))
        subprocess.run([BIN / "bench-run", "init"], cwd=f"{name}/head", check=True, capture_output=True)
        analysis, seconds = measure(f"--base-directory={name}/base", f"--head-directory={name}/head",
                                    "--explain=auto", cpu)
        one, other = sorted((each for each in analysis["scenarios"][0]["endpoints"] if each["gated"]),
                            key=lambda each: "same" in each["name"])
        named = [each["name"] for each in (one.get("explanation") or {}).get("functions", [])]
        rest = "not reached" if other["reached"] is False else other["verdict"]
        print(f"| {name} | {one['verdict']} | {slowdown(one):+.0%} | {''.join(named[:1])}"
              f" | {rest} | {seconds:.0f} s |")

    on_each_cpu(once, os.environ.get("BENCHPAIR_HARNESSES", " ".join(PROJECTS)).split())
