"""For each real harness, at the defaults: one of two benchmarks does 10% more work.

It needs Go, cargo, a JDK with Maven, Node 22.12 or later, and their registries. BENCHPAIR_RUNS sets
the runs for each, and BENCHPAIR_HARNESSES names some of them.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Callable

from .self_timed import measure
from .tools import ROOT, on_each_cpu

RUNS = int(os.environ.get("BENCHPAIR_RUNS", 10))
GO = {
    "bench.toml": 'measure = "go"\ncommand = "go test -buildvcs=false ./..."\n',
    "go.mod": "module example.com/work\ngo 1.19\n",
    "work.go": """package work
var Seed = 3
func spin(n int) { x := Seed; for i := 0; i < n; i++ { x = x*x + i }; Seed = x }
func Heavier() { spin(STEPS) }
func Same() { spin(1000) }
""",
    "work_test.go": """package work
import "testing"
func BenchmarkHeavier(b *testing.B) { for i := 0; i < b.N; i++ { Heavier() } }
func BenchmarkSame(b *testing.B) { for i := 0; i < b.N; i++ { Same() } }
"""}
GOOGLE_BENCHMARK = {
    "bench.toml": 'measure = "google-benchmark"\ncommand = "./bench"\n'
                  'build = "c++ -O2 work.cpp bench.cpp -lbenchmark -lbenchmark_main -pthread -o bench"\n',
    "work.cpp": """unsigned long seed = 3;
static void spin(int n) { auto x = seed; for (int i = 0; i < n; ++i) x = x * x + i; seed = x; }
void heavier() { spin(STEPS); }
void same() { spin(1000); }
""",
    "bench.cpp": """#include <benchmark/benchmark.h>
void heavier(); void same();
static void Heavier(benchmark::State& state) { for (auto _ : state) heavier(); }
static void Same(benchmark::State& state) { for (auto _ : state) same(); }
BENCHMARK(Heavier); BENCHMARK(Same);
"""}
PYTEST = {
    "bench.toml": 'measure = "pytest-benchmark"\ncommand = "/usr/bin/python3 -m pytest"\n',
    "work.py": "def heavier(): return sum(i % 7 for i in range(STEPS))\n"
               "def same(): return sum(i % 7 for i in range(1000))\n",
    "test_work.py": "import work\ndef test_heavier(benchmark): benchmark(work.heavier)\n"
                    "def test_same(benchmark): benchmark(work.same)\n"}
VITEST = {
    "bench.toml": 'measure = "vitest"\ninstall = "npm install --silent"\ncommand = "npx vitest bench"\n',
    "package.json": json.dumps({"devDependencies": {"vitest": "^4"}}),
    "work.mjs": """let seed = 3;
function spin(n) { let x = seed; for (let i = 0; i < n; i++) x = Math.imul(x, x) + i | 0; seed = x; }
export function heavier() { spin(STEPS * 10); }
export function same() { spin(10000); }
""",
    "work.bench.mjs": 'import { bench } from "vitest";\nimport { heavier, same } from "./work.mjs";\n'
                      'bench("heavier", heavier);\nbench("same", same);\n'}


def criterion(version: str) -> dict[str, str]:
    return {
        "bench.toml": 'measure = "criterion"\nbuild = "cargo bench --no-run"\ncommand = "cargo bench"\n',
        "Cargo.toml": '[package]\nname = "work"\nversion = "0.1.0"\nedition = "2021"\n[dev-dependencies]\n'
                      f'criterion = {{ version = "{version}", default-features = false }}\n'
                      '[[bench]]\nname = "work"\nharness = false\n'
                      '[profile.bench.package."*"]\nopt-level = 1\n',
        "src/lib.rs": """fn spin(x: u64, n: u64) -> u64 { (0..n).fold(x, |x, i| x.wrapping_mul(x) ^ i) }
pub fn heavier(x: u64) -> u64 { spin(x, STEPS) }
pub fn same(x: u64) -> u64 { spin(x, 1000) }
""",
        "benches/work.rs": """use std::hint::black_box;
fn all(c: &mut criterion::Criterion) {
    c.bench_function("heavier", |b| b.iter(|| work::heavier(black_box(3))));
    c.bench_function("same", |b| b.iter(|| work::same(black_box(3))));
}
criterion::criterion_group!(benches, all);
criterion::criterion_main!(benches);
"""}


def jmh() -> dict[str, str]:
    jars = Path("jmh-jars").resolve()
    subprocess.run([ROOT / "scripts" / "get-jmh.sh", jars], check=True)
    return {
        "bench.toml": f'measure = "jmh"\nbuild = "javac -cp \'{jars}/*\' -d out Work.java Bench.java"\n'
                      f'command = "java -cp \'{jars}/*:out\' org.openjdk.jmh.Main"\n',
        "Work.java": """package work;
class Work {
  static long seed = 3;
  static long spin(int n) { long x = seed; for (int i = 0; i < n; i++) x = x * x + i; return x; }
  static long heavier() { return spin(STEPS); }
  static long same() { return spin(1000); }
}
""",
        "Bench.java": """package work;
import org.openjdk.jmh.annotations.Benchmark;
public class Bench {
  @Benchmark public long heavier() { return Work.heavier(); }
  @Benchmark public long same() { return Work.same(); }
}
"""}


PROJECTS: dict[str, Callable[[], dict[str, str]]] = {
    "go": lambda: GO, "google-benchmark": lambda: GOOGLE_BENCHMARK, "pytest-benchmark": lambda: PYTEST,
    "criterion": lambda: criterion("0.8"), "criterion-0.3": lambda: criterion("0.3"),
    "vitest": lambda: VITEST, "jmh": jmh}


def run_once(files: dict[str, str], cpu: str) -> tuple[Any, float]:
    """In folders of its own, or it would take another run's reading of them for its build's."""
    folder = tempfile.mkdtemp(dir=".")
    for side, steps in (("base", "1000"), ("head", "1100")):
        for file, text in files.items():
            path = Path(folder, side, file)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text.replace("STEPS", steps))
    return measure(f"--base-directory={folder}/base", f"--head-directory={folder}/head", cpu)


def slowdown(endpoint: Any) -> float:
    return float(endpoint["estimate"] ** (1 if endpoint["better"] == "lower" else -1) - 1)


def one_of_two() -> None:
    print("| Harness | Red, and the other passes | Read as | Time, with builds |\n|---|---|---|---|")
    for name in os.environ.get("BENCHPAIR_HARNESSES", " ".join(PROJECTS)).split():
        runs = on_each_cpu(run_once, [PROJECTS[name]()] * RUNS)
        pairs = [sorted((each for each in analysis["scenarios"][0]["endpoints"] if each["gated"]),
                        key=lambda each: "same" in each["name"].lower()) for analysis, _ in runs]
        right = sum([each["verdict"] for each in pair] == ["regression", "pass"] for pair in pairs)
        changes = [slowdown(pair[0]) for pair in pairs]
        seconds = [seconds for _, seconds in runs]
        print(f"| {name} | {right} of {RUNS} | {min(changes):+.1%} to {max(changes):+.1%}"
              f" | {min(seconds):.0f} to {max(seconds):.0f} s |")
