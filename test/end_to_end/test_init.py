import re
import shutil
from pathlib import Path

import pytest

from support import ROOT, run, write

WORKFLOWS = [Path(".github/workflows") / name for name in ("benchmark.yml", "benchmark-publish.yml")]


@pytest.mark.parametrize("files, expected", [
    ({"package.json": '{"scripts": {"build": "x"}}', "package-lock.json": ""},
     ["npm ci", "npm run build"]),
    ({"package.json": '{"devDependencies": {"vitest": "5"}}', "pnpm-lock.yaml": "", "a/b.bench.ts": "bench"},
     ["pnpm install --frozen-lockfile", "pnpm exec vitest bench", '"vitest"', "**/*.bench.ts"]),
    ({"package.json": '{"workspaces": ["p/*"]}', "yarn.lock": "__metadata:", "p/a/x.bench.js": "bench",
      "p/a/package.json": '{"scripts": {"build": "x"}, "devDependencies": {"vitest": "4"}}'},
     ["yarn install --immutable", "yarn workspaces foreach", "yarn --cwd p/a vitest bench"]),
    ({"package.json": "{}", "yarn.lock": ""}, ["yarn install --frozen-lockfile", "A guess"]),
    ({"pyproject.toml": "", "tests/test_a.py": "benchmark(f)", "b.py": "pyperf.Runner()"},
     ["venv .venv", '"pytest-benchmark"', '"pyperf"']),
    ({"go.mod": "", "a_test.go": "func BenchmarkA"}, ['measure = "go"']),
    ({"Cargo.toml": '[package]\nname = "tool"'}, ["--target-dir {dir}/target", "release/tool"]),
    ({"Cargo.toml": 'criterion = "0.5"'}, ['measure = "criterion"']),
    ({"CMakeLists.txt": "", "b/CMakeLists.txt": "target_link_libraries(m benchmark::benchmark)"},
     ["cmake --build", "build/b/m", '"google-benchmark"']),
    ({"pom.xml": "jmh-core"}, ['measure = "jmh"']),
    ({}, ["A guess"])])
def test_project_is_recognised_and_its_suite_is_valid(files, expected):
    for name, content in files.items():
        write(name, content)
    assert "Next:" in run("bench-run", "init").stdout
    assert all(text in Path("bench.toml").read_text() for text in expected)
    assert "has no scenario 'none'" in run("bench-run", "--scenario=none", code=64).stderr


@pytest.mark.parametrize("count", [150, 450])
def test_shards_are_suggested_for_a_suite_that_needs_them(count):
    write("go.mod", "")
    write("a_test.go", "func BenchmarkA\n" * count)
    assert ("init --shards 3" in run("bench-run", "init").stdout) == (count == 450)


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


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize("flags", [[], ["--action=org/benchpair@v1", "--shards=3"]])
def test_actionlint_passes(flags):
    write("package.json", "{}")
    write("go.mod", "")
    if flags:
        write(".gitmodules", "")
        write(".gitattributes", "*.bin filter=lfs")
    run("bench-run", "init", *flags)
    assert run("actionlint", *WORKFLOWS, ROOT / ".github/workflows/release.yml").stdout == ""
    wanted = ("submodules: recursive", "fetch-depth: 0", "lfs: true", "lfs fetch")
    assert [text in WORKFLOWS[0].read_text() for text in wanted] == [bool(flags)] * 4


def test_gitlab_pipeline_goes_beside_an_existing_one():
    write(".gitlab-ci.yml", "test: {script: [make]}")
    assert "include: .gitlab/benchpair.yml" in run("bench-run", "init", "--forge=gitlab").stdout
    assert "--forge gitlab" in Path(".gitlab/benchpair.yml").read_text() and not Path(".github").exists()
