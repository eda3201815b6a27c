import re
import shutil
from pathlib import Path

import pytest

from support import ROOT, git, needs, run, write

WORKFLOWS = [Path(".github/workflows") / name for name in ("benchmark.yml", "benchmark-publish.yml")]
CRATE = '[package]\nname = "{}"\nversion = "1.0.0"\n'
GO = 'package m\nimport "testing"\nfunc BenchmarkA(b *testing.B) {}\n'
PYTEST = "def test_a(benchmark): benchmark(int)"
PYPROJECT = """[project]
name = "x"
optional-dependencies = { fast = ["orjson>=3"], other = ["numpy"] }
[dependency-groups]
tests = ["pytest-codspeed"]
docs = ["sphinx", "orjson"]
"""
VITEST = {"devDependencies": {"vitest": "4"}}
JMH = "import org.openjdk.jmh.annotations.Benchmark;"
GOOGLE_BENCHMARK = """#include <benchmark/benchmark.h>
void A(benchmark::State& state) { for (auto _ : state) benchmark::ClobberMemory(); }
BENCHMARK(A)->Arg(1)->Arg(2);
"""


def init(files, *flags):
    """Returns what it printed, and the suite without its comments."""
    for name, content in files.items():
        write(name, content)
    said = run("bench-run", "init", *flags).stdout
    return said, re.sub(r"(?m)^#.*\n", "", Path("bench.toml").read_text())


@pytest.mark.parametrize("files, expected", [
    ({"package.json": {**VITEST,
                       "scripts": {"build": "x", "bench": "x && A='1 2' vitest bench --run -c v.mjs"}},
      "pnpm-lock.yaml": "", "a/b.bench.ts": "bench"},
     ["pnpm install --frozen-lockfile", "pnpm run build", "A='1 2' node_modules/.bin/vitest bench -c v.mjs"]),
    ({"package.json": {"workspaces": ["p/*"]}, "yarn.lock": "__metadata:", "p/a/x.bench.js": "bench",
      "p/a/package.json": {**VITEST, "scripts": {"build": "x"}}},
     ["yarn install --immutable", "yarn workspaces foreach", "yarn --cwd p/a vitest bench"]),
    ({"package.json": {"devDependencies": {"mitata": "1"}, "scripts": {"b": "node --expose-gc ./b.mjs"}},
      "package-lock.json": "", "b.mjs": 'import "mitata"'},
     ["npm ci", "node --expose-gc ./b.mjs", '"mitata"']),
    ({"package.json": {"devDependencies": {"benchmark": "2"}}, "yarn.lock": "", "b/util.js": "",
      "b/bench-a.js": "require('benchmark')", "b/bench-b.js": "require('benchmark')"},
     ["yarn install --frozen-lockfile", "for file in b/bench-*.js", '"benchmark.js"']),
    ({"package.json": {}, "b/package.json": {"dependencies": {"tinybench": "6"}}, "b/i.js": '"tinybench"'},
     ["npm install --prefix b", "env -C b node i.js"]),
    ({"pyproject.toml": PYPROJECT, "uv.lock": "", "bench/test_a.py": "import orjson\n" + PYTEST},
     ['uv sync --frozen --no-default-groups --group tests --extra fast"', '-m pytest bench"', "codspeed"]),
    ({"pyproject.toml": "[tool.poetry.group.bench.dependencies]\na = '1'", "poetry.lock": "",
      "b.py": "pyperf.Runner()"}, ["poetry install --with bench", '"pyperf"']),
    ({"pyproject.toml": PYPROJECT, "pdm.lock": "", "test_a.py": PYTEST}, ["pdm sync -G tests"]),
    ({"setup.py": "", "requirements/test.txt": "", "requirements/doc.txt": "", "t/bench_a.py": PYTEST},
     ["-e . -r requirements/test.txt pytest pytest-benchmark", "python_files=", '"pytest-benchmark"']),
    ({"setup.py": "", "b/asv.conf.json": "{}"}, ["asv-runner", "-m asv run --config b/asv.conf.json"]),
    pytest.param({"go.mod": "module a\n", "x/go.mod": "module x\n", "x/a_test.go": GO,
                  "y/go.mod": "module y\n", "y/a_test.go": "//go:build never\n\n" + GO, "package.json": {}},
                 ['\n[[scenario]]\nname = "x"\ncommand = "go -C x test ./..."\nmeasure = "go"\n$'],
                 marks=needs("go")),
    pytest.param({"Cargo.toml": '[workspace]\nmembers = ["a", "b"]\ndefault-members = ["a"]',
                  "a/Cargo.toml": CRATE.format("a"), "a/src/lib.rs": "", "b/src/lib.rs": "",
                  "b/benches/x.rs": "", "b/Cargo.toml": CRATE.format("b") + '[features]\nf = []\n'
                  '[dev-dependencies]\ncriterion = "0.5"\n[[bench]]\nname = "x"\nrequired-features = ["f"]'},
                 ["cargo bench --manifest-path b/Cargo.toml --features f --bench '*'", '"criterion"'],
                 marks=needs("cargo")),
    pytest.param({"Cargo.toml": CRATE.format("a"), "src/lib.rs": "#[bench] fn a() {}"},
                 ["RUSTC_BOOTSTRAP=1 cargo bench --benches --target-dir {dir}/target", '"libtest"'],
                 marks=needs("cargo")),
    ({"pom.xml": "jmh-core<profiles><profile><id>b</id>jmh-generator-annprocess</profile></profiles>",
      "src/test/A.java": JMH},
     ["-P b ", "java -cp 'target/test-classes:target/classes:target/dependency/*'"]),
    ({"settings.gradle": "", "m/build.gradle": "", "m/src/jmh/A.java": JMH},
     [":m:jmhJar", "java -jar m/build/benchmarks.jar"])])
def test_project_is_recognised_and_its_suite_is_valid(files, expected):
    _, suite = init(files, "--no-check")
    assert [text for text in expected if text not in suite + "$"] == [], suite
    assert "has no scenario 'none'" in run("bench-run", "--scenario=none", code=64).stderr


def test_cmake_is_asked_for_the_option_and_the_path_and_the_folder_stays_clean():
    said, suite = init({"b/b.cpp": GOOGLE_BENCHMARK, "CMakeLists.txt": """cmake_minimum_required(VERSION 3.16)
        project(demo CXX)
        option(DEMO_BUILD_BENCHMARKS "" OFF)
        file(WRITE ${PROJECT_SOURCE_DIR}/generated "")
        if(DEMO_BUILD_BENCHMARKS)
          foreach(target speed)
            add_executable(${target} b/b.cpp)
            set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY out)
            target_link_libraries(${target} benchmark_main benchmark pthread)
          endforeach()
        endif()"""})
    assert "Found 2 benchmarks (speed)." in said and "Problem" not in said
    assert "-DDEMO_BUILD_BENCHMARKS=ON" in suite and '"build/out/speed"' in suite
    assert sorted(path.name for path in Path().iterdir()) == [".github", "CMakeLists.txt", "b", "bench.toml"]


@pytest.mark.parametrize("files, offered, example", [
    ({}, "./your-program", ""),
    ({"package.json": {"main": "index.js"}, "index.js": "", "bench.js": ""}, "node bench.js", "tinybench"),
    ({"a.c": "int main() {}", "Makefile": "tool: a.c\n\tcc -o tool a.c"}, "./tool", "benchmark::State"),
    pytest.param({"Cargo.toml": CRATE.format("tool"), "src/main.rs": ""}, "target/release/tool",
                 "divan::bench", marks=needs("cargo"))])
def test_without_a_benchmark_nothing_can_pass(files, offered, example):
    said, _ = init(files)
    assert "No benchmark was found" in said and example in said
    assert f'# command = "{offered}' in Path("bench.toml").read_text()
    assert "command" in run("bench-run", code=64).stderr


@needs("go")
@pytest.mark.parametrize("count", [150, 450])
def test_benchmarks_are_counted_and_shards_suggested_for_a_suite_that_needs_them(count):
    many = GO.replace("{}", '{ for i := 1; i < %d; i++ { b.Run("", func(*testing.B) {}) } }' % count)
    said, _ = init({"go.mod": "module a\ngo 1.12\n", "a_test.go": many, "inner/a_test.go": GO})
    assert f"Found {count} benchmarks in 2 packages" in said
    assert ("init --shards 3" in said) == (count == 450)
    assert "go-version: stable" in WORKFLOWS[0].read_text()


@needs("go")
def test_what_fails_is_told_and_the_files_are_written():
    said, suite = init({"go.mod": "module a\n", "a_test.go": GO + "var x = absent"})
    assert "Edit or delete the scenario 'go'" in said and "undefined: absent" in said
    assert "go test" in suite and WORKFLOWS[0].exists()


def test_missing_tool_is_told(monkeypatch, tmp_path):
    (tmp_path / "bin").mkdir()
    for program in ("bench-run", "git"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert "cargo is not installed here" in init({"Cargo.toml": CRATE.format("a")})[0]


def test_file_that_git_ignores_is_told():
    git("init")
    assert "git add --force bench.toml" in init({".gitignore": "/*\n!/.github\n"})[0]


@pytest.mark.parametrize("file", ["benchmark.yml", "other.yml"])
def test_workflows_go_beside_a_foreign_one_of_their_name(file):
    init({f".github/workflows/{file}": "name: Benchmark\r\non: push\r\n"})
    assert "name: Benchpair\n" in Path(".github/workflows/benchpair.yml").read_text()
    publish = Path(".github/workflows/benchpair-publish.yml").read_text()
    assert "[Benchpair]" in publish and "--workflow benchpair.yml" in publish


def test_nothing_is_overwritten():
    write("bench.toml", "mine")
    assert "kept  bench.toml" in run("bench-run", "init").stdout
    assert Path("bench.toml").read_text() == "mine"


def test_workflows_keep_their_promises():
    run("bench-run", "init", "--action=org/benchpair@v1", "--shards=3")
    benchmark, publish = (path.read_text() for path in WORKFLOWS)
    assert ": write" not in benchmark and "persist-credentials: false" in benchmark
    assert "shard: [1, 2, 3]" in benchmark and "if: always()" in benchmark
    assert "--policy" in publish and 'cache: "false"' in publish and "default_branch" in publish
    assert not re.search(r"run: .*\$\{\{", benchmark + publish)
    assert "queue: max" in publish and "cancel-in-progress" not in publish


def test_every_action_is_pinned_to_a_commit():
    files = [ROOT / "action.yml", *ROOT.glob(".github/workflows/*"), *ROOT.glob("runner/init/*")]
    used = set(re.findall(r"\buses: (\S+)", "".join(map(Path.read_text, files))))
    assert len(used) > 5
    assert {each for each in used if not re.fullmatch(r"[\w/-]+@[0-9a-f]{40}", each)} == {"{action}"}
    assert "full commit hash" in run("bench-run", "init", "--action=org/benchpair@v1").stdout


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize("flags", [[], ["--action=org/benchpair@v1", "--shards=3"]])
def test_actionlint_passes(flags):
    write("package.json", "{}")
    write("go.mod", "")
    if flags:
        write(".gitmodules", "")
        write(".gitattributes", "*.bin filter=lfs")
    run("bench-run", "init", *flags)
    # GitHub has had this key since May 2026, and actionlint 1.7.12 has not.
    assert run("actionlint", '-ignore=unexpected key "queue" for "concurrency"', *WORKFLOWS,
               ROOT / ".github/workflows/release.yml").stdout == ""
    wanted = ("submodules: recursive", "fetch-depth: 0", "lfs: true", "lfs fetch")
    assert [text in WORKFLOWS[0].read_text() for text in wanted] == [bool(flags)] * 4


def test_gitlab_pipeline_goes_beside_an_existing_one():
    write(".gitlab-ci.yml", "test: {script: [make]}")
    assert "include: .gitlab/benchpair.yml" in run("bench-run", "init", "--forge=gitlab").stdout
    assert "--forge gitlab" in Path(".gitlab/benchpair.yml").read_text() and not Path(".github").exists()
