"""Suites of any size for five harnesses. Each benchmark spins for as many steps as something tells it."""

import json
from dataclasses import dataclass
from typing import Callable

KINDS = ("function", "inlined", "constant", "table", "file", "dependency")


@dataclass
class Work:
    kind: str
    steps: int


@dataclass
class Language:
    fixed: dict[str, str]
    source: str
    library: str
    benchmarks: str
    # In these, N is the benchmark's number and STEPS its steps.
    function: str
    benchmark: str
    # By kind: a definition, and the expression that gives the steps.
    ways: dict[str, tuple[str, str]]
    ending: Callable[[int], str] = lambda _: ""

    def files(self, works: list[Work]) -> dict[str, str]:
        files = dict(self.fixed)
        for number, work in enumerate(works):
            definition, steps = self.ways.get(work.kind, ("", "STEPS"))
            for name, text in ((self.library if work.kind == "dependency" else self.source, definition),
                               (self.source, self.function.replace("STEPS", steps)),
                               (self.benchmarks, self.benchmark)):
                files[name] += text.replace("STEPS", str(work.steps)).replace("_N", f"_{number}") + "\n"
            if work.kind == "file":
                files[f"in_{number}"] = str(work.steps)
        files[self.benchmarks] += self.ending(len(works))
        return files


GO = Language(
    {"bench.toml": 'measure = "go"\ncommand = "go test -buildvcs=false ."\n',
     "go.mod": "module example.com/work\ngo 1.19\nrequire dep v0.0.0\nreplace dep => ./dep\n",
     "dep/go.mod": "module dep\n", "dep/dep.go": "package dep\nconst Used = 0\n",
     "work_test.go": 'package work\nimport "testing"\n',
     "work.go": """package work
import ("dep"; "os"; "strconv")
var seed, index = 3, dep.Used
//go:noinline
func spin(n int) { x := seed; for i := 0; i < n; i++ { x = x*x + i }; seed = x }
func read(name string) int { text, _ := os.ReadFile(name); n, _ := strconv.Atoi(string(text)); return n }
"""},
    "work.go", "dep/dep.go", "work_test.go", "func work_N() { spin(STEPS) }",
    "func Benchmark_N(b *testing.B) { for i := 0; i < b.N; i++ { work_N() } }",
    {"inlined": ("func steps_N() int { return STEPS }", "steps_N()"),
     "constant": ("const steps_N = STEPS", "steps_N"),
     "table": ("var table_N = []int{STEPS, 1, 2}", "table_N[index]"), "file": ("", 'read("in_N")'),
     "dependency": ("//go:noinline\nfunc Steps_N() int { return STEPS }", "dep.Steps_N()")})

CPP = Language(
    {"bench.toml": 'measure = "google-benchmark"\ncommand = "LD_LIBRARY_PATH=. ./bench"\n'
                   'build = ["c++ -O2 -fPIC -shared dep.cpp -o libdep.so", "c++ -O2 work.cpp bench.cpp -L. '
                   '-Wl,--no-as-needed -ldep -lbenchmark -lbenchmark_main -o bench"]\n',
     "dep.cpp": "", "bench.cpp": "#include <benchmark/benchmark.h>\n",
     "work.cpp": """#include <fstream>
unsigned long seed = 3; int index_ = 0;
[[gnu::noipa]] void spin(int n) { auto x = seed; for (int i = 0; i < n; ++i) x = x * x + i; seed = x; }
[[gnu::noipa]] int read(const char* name) { int n = 0; std::ifstream(name) >> n; return n; }
"""},
    "work.cpp", "dep.cpp", "bench.cpp", "int dep_N(); void work_N() { spin(STEPS); }",
    "void work_N(); void B_N(benchmark::State& state) { for (auto _ : state) work_N(); } BENCHMARK(B_N);",
    {"inlined": ("inline int steps_N() { return STEPS; }", "steps_N()"),
     "constant": ("volatile double steps_N = STEPS;", "steps_N"),
     "table": ("static const int table_N[] = {STEPS, 1, 2};", "table_N[index_]"),
     "file": ("", 'read("in_N")'), "dependency": ("int dep_N() { return STEPS; }", "dep_N()")})

RUST = Language(
    {"bench.toml": 'measure = "criterion"\ncommand = "cargo bench --bench work"\n',
     "Cargo.toml": '[package]\nname = "work"\nversion = "0.1.0"\nedition = "2021"\n'
                   '[dependencies]\ndep = { path = "dep" }\n[dev-dependencies]\n'
                   'criterion = { version = "0.8", default-features = false }\n'
                   '[[bench]]\nname = "work"\nharness = false\n[profile.bench.package."*"]\nopt-level = 1\n',
     "dep/Cargo.toml": '[package]\nname = "dep"\nversion = "0.1.0"\n', "dep/src/lib.rs": "",
     "benches/work.rs": "",
     "src/lib.rs": """#![allow(warnings)]
use std::hint::black_box;
#[inline(never)] fn spin(n: u64) -> u64 { (0..n).fold(black_box(3), |x: u64, i| x.wrapping_mul(x) ^ i) }
#[inline(never)] fn read(name: &str) -> u64 { std::fs::read_to_string(name).unwrap().parse().unwrap() }
"""},
    "src/lib.rs", "dep/src/lib.rs", "benches/work.rs", "pub fn work_N() -> u64 { spin(STEPS) }",
    'fn b_N(c: &mut criterion::Criterion) { c.bench_function("b_N", |b| b.iter(work::work_N)); }',
    {"inlined": ("#[inline(always)] fn steps_N() -> u64 { STEPS }", "steps_N()"),
     "constant": ("const steps_N: u64 = STEPS;", "steps_N"),
     "table": ("const table_N: [u64; 3] = [STEPS, 1, 2];", "table_N[black_box(0)]"),
     "file": ("", 'read("in_N")'),
     "dependency": ("#[inline(never)] pub fn steps_N() -> u64 { STEPS }", "dep::steps_N()")},
    lambda count: f"criterion::criterion_group!(all, {', '.join(f'b_{i}' for i in range(count))});\n"
                  "criterion::criterion_main!(all);\n")

PYTHON = Language(
    {"bench.toml": 'measure = "pytest-benchmark"\ncommand = "/usr/bin/python3 -m pytest"\n',
     "dep.py": "", "test_work.py": "import work\n",
     "work.py": "import dep, pathlib\ndef spin(n): return sum(i % 7 for i in range(n))\n"},
    "work.py", "dep.py", "test_work.py", "def work_N(): return spin(STEPS)",
    "def test_N(benchmark): benchmark(work.work_N)",
    {"inlined": ("def steps_N(): return STEPS", "steps_N()"), "constant": ("steps_N = STEPS", "steps_N"),
     "table": ("table_N = [STEPS, 1, 2]", "table_N[0]"),
     "file": ("", 'int(pathlib.Path("in_N").read_text())'),
     "dependency": ("def steps_N(): return STEPS", "dep.steps_N()")})

JAVASCRIPT = Language(
    {"bench.toml": 'measure = "vitest"\ninstall = "npm install --silent"\ncommand = "npx vitest bench"\n',
     "package.json": json.dumps({"devDependencies": {"vitest": "^4"}}), "dep.mjs": "",
     "work.bench.mjs": 'import { bench } from "vitest";\nimport * as work from "./work.mjs";\n',
     "work.mjs": """import { readFileSync } from "node:fs";
import * as dep from "./dep.mjs";
let seed = 3;
function spin(n) { let x = seed; for (let i = 0; i < 10 * n; i++) x = Math.imul(x, x) + i | 0; seed = x; }
"""},
    "work.mjs", "dep.mjs", "work.bench.mjs", "export function work_N() { spin(STEPS); }",
    'bench("b_N", work.work_N);',
    {"inlined": ("function steps_N() { return STEPS; }", "steps_N()"),
     "constant": ("const steps_N = STEPS;", "steps_N"),
     "table": ("const table_N = [STEPS, 1];", "table_N[0]"),
     "file": ("", 'Number(readFileSync("in_N", "utf8"))'),
     "dependency": ("export function steps_N() { return STEPS; }", "dep.steps_N()")})

LANGUAGES = {"go": GO, "google-benchmark": CPP, "criterion": RUST, "pytest-benchmark": PYTHON,
             "vitest": JAVASCRIPT}
