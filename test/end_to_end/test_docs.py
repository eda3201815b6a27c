"""The manual's commands, suites and links."""

import os
import re
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from manual import Command, File, steps_of
from support import BUILD, FROZEN, ROOT, TIMED, commit, git, reporting, run, write

PAGES = sorted([*ROOT.glob("*.md"), ROOT / "examples/README.md", *ROOT.glob("docs/*.md")])
RECIPES = dict(re.findall(r"^## ([^\n]+)\n(.*?)(?=^## |\Z)", (ROOT / "docs/recipes.md").read_text(),
                          re.S | re.M))
VITESTS = [folder for folder in os.environ.get("BENCHPAIR_TEST_VITESTS", "").split(":") if folder]


@pytest.fixture(name="follow")
def follower(tmp_path, monkeypatch):
    """With the tarball that BENCHPAIR_TEST_TARBALL names, if it does."""
    tools = tmp_path / "tools"
    tools.mkdir()
    (tools / "python3").symlink_to(sys.executable)
    if "BENCHPAIR_TEST_TARBALL" in os.environ:
        with tarfile.open(os.environ["BENCHPAIR_TEST_TARBALL"]) as archive:
            archive.extractall(tmp_path / "release")
        monkeypatch.setenv("PATH", os.environ["PATH"].replace(
            str(BUILD / "bin"), str(next(tmp_path.glob("release/*/bin")))))
    monkeypatch.setenv("PATH", f"{tools}:{os.environ['PATH']}")

    def follow(text):
        outputs = []
        for step in steps_of(text):
            if isinstance(step, File):
                write(step.name, step.text)
                continue
            answer = re.match(r"[^:\n]*", step.shown)[0]
            outputs.append(run("bash", "-c", step.line, code=int(answer == "Regression")).stdout)
            assert outputs[-1].startswith(answer), step.line
        return outputs
    return follow


def test_first_page_to_the_letter(follow):
    page = (ROOT / "docs/start.md").read_text()
    assert any("distinct" in output.partition("where the extra time goes")[2] for output in follow(page))
    assert "benchmark-publish.yml" in git("ls-files")


@pytest.mark.parametrize("recipe", RECIPES)
def test_recipe_to_the_letter(follow, recipe):
    if recipe == "Node" and not VITESTS:
        pytest.skip("it needs npm's registry, which BENCHPAIR_TEST_VITESTS stands for")
    if recipe == "Rust" and not shutil.which("cargo"):
        pytest.skip("no cargo")
    assert follow(RECIPES[recipe])[-1].startswith("Regression: ")


def make_project(files):
    """What the reference pages' examples take for granted."""
    go_results = "BenchmarkParse 100 250 ns/op\n" * 6
    commit({**TIMED, "Makefile": "app: app.sh\n\tinstall app.sh app\n", "app.sh": "#!/bin/sh\n",
            "words.txt": "word\n" * 1000, "inputs.txt": "calc(1px)\n$x\n", "old.txt": go_results,
            "new.txt": go_results, "lib/index.js": "", "bench.js": f"require('{Path.cwd()}/lib/index.js')",
            "hyperfine.json": {"results": [{"command": name, "mean": 1, "times": [1] * 6} for name in "ab"]},
            "artifact.json": (FROZEN / "v4-layouts.json").read_text(), ".gitignore": "node_modules\n",
            "go.mod": "module example.com/num\n",
            "num_test.go": 'package num\nimport "testing"\n'
                           "func BenchmarkA(b *testing.B) { for i := 0; i < b.N; i++ { b.Name() } }\n",
            "archive/1.json": (FROZEN / "v4-layouts.json").read_text(),
            "bench/benchpair.mjs": (ROOT / "runner/workers/node/benchpair.mjs").read_text(), **files})
    git("tag", "v1.0")
    for name, body in (("old", "cat"), ("new", "cat"), ("check", "true")):
        write(name, f"#!/bin/sh\n{body}\n").chmod(0o755)
    commit({"time.sh": reporting(150)})
    write("lib/index.js", "// changed")
    if VITESTS:
        Path("node_modules").symlink_to(Path(VITESTS[-1]) / "node_modules")


def is_ours(step):
    return isinstance(step, Command) and step.line.startswith("bench-")


@pytest.mark.parametrize("page", [
    page for page in PAGES if page.stem not in ("start", "recipes") and page.parent.name != "examples"
    and any(map(is_ours, steps_of(page.read_text())))], ids=lambda page: page.stem)
def test_reference_pages_commands_run(page):
    steps = list(steps_of(page.read_text()))
    make_project({step.name: step.text for step in steps if isinstance(step, File)})
    for step in filter(is_ours, steps):
        line = step.line.partition("  #")[0]
        if line.startswith("bench-publish"):
            # These need a forge or a test merge. test_gitea.py and test_revisions.py run them.
            assert set(re.findall(r"--[a-z-]+", line)) <= set(run("bench-publish", "--help").stdout.split())
        elif "node_modules" not in line or VITESTS:
            takes_long = re.match(r"bench-run (--|'|corpus fuzz)", line)
            # The page shows a failure, or else any verdict will do.
            run("bash", "-c", line + (" --budget=0.5" if takes_long else ""),
                code=3 if "error:" in step.shown else (0, 1, 2))


def anchors_of(page):
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", page.read_text(), re.M)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere_and_suites_parse(page):
    text = page.read_text()
    for file, anchor in re.findall(r'(?:href|src)="(?!http)([^"#]*)#?([^"]*)', run("cmark-gfm", page).stdout):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors_of(target)), f"{file}#{anchor}"
    assert all((ROOT / script).exists() for script in re.findall(r"\bscripts/[\w-]+(?:\.sh|\.py)?", text))
    for suite in re.findall(r"```toml\n(.*?)```", text, re.S):
        if "[[scenario]]" in suite:
            done = run("bench-run", "--suite", write("s.toml", suite), "--scenario=none", code=64)
            assert "has no scenario" in done.stderr
