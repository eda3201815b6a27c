"""Checkouts, builds, the guards, shards and bisection, and bench-publish --repo."""

import os
import shutil
from pathlib import Path

import pytest

from support import (details, QUICK, analysis, artifact, bench_run, commit, git, pull_request, reporting, run,
                     write)

SCENARIO = '[[scenario]]\nname = "work"\ncommand = "sh work.sh"\nmeasure = "report"\n'
PROJECT = {"bench.toml": SCENARIO, "work.sh": reporting(10)}


def publish(*flags, head="change", code=0):
    done = run("bench-publish", "../artifact.json", "--repo=.", "--head", head,
               "--base-branch=main", "--output=../comment.md", *flags, code=code)
    assert Path("../comment.md").exists() == (code == 0)
    return Path("../comment.md").read_text() if code == 0 else done.stderr


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_doubled_work_is_a_regression_from_run_to_comment():
    revisions = pull_request({"bench.toml": 'command = "sh work.sh"', "work.sh": "sleep 0.05"},
                             {"work.sh": "sleep 0.1"})
    bench_run("--baseline=HEAD^1", "--explain=never", code=1)
    comment = publish()
    assert comment.startswith("### ❌ Regression: `sh work.sh` is ")
    assert all(sha in comment for sha in revisions) and "changed the benchmark" not in comment


def test_unchanged_work_passes_and_a_changed_benchmark_is_noted():
    pull_request({**PROJECT, "bench/a": "1"},
                 {"bench/a": "2", "bench.toml": 'fixtures = ["bench/**"]\nenv.A = "1"\n' + SCENARIO})
    bench_run("--baseline=HEAD^1")
    assert "so review that too: `suite, fixtures, environment`" in publish()


def test_a_forgotten_build_gets_a_hint():
    commit({".gitignore": "built.sh", "work.sh": reporting(10)})
    shutil.copy("work.sh", "built.sh")
    flags = ("--baseline=HEAD", "--measure=report", *QUICK)
    assert "add --build" in bench_run("sh built.sh", *flags, code=3).stderr
    assert "hint" not in bench_run("sh built.sh", "--build=true", *flags, code=3).stderr
    assert "hint" not in bench_run("sh built.sh", "--build=cp work.sh built.sh", *flags).stderr


def test_policy_works_without_github():
    pull_request(PROJECT, {"work.sh": reporting(20), "bench.toml": SCENARIO + 'threshold = "500%"'})
    bench_run("--baseline=HEAD^1")
    comment = publish("--policy", write("../policy.toml", SCENARIO))
    assert "verdict: regression" in comment and "threshold 500% (policy: 5%)" in comment


def test_publisher_refuses_a_wrong_head_swapped_parents_and_extra_changes():
    base, head, merge = pull_request(PROJECT, {"other": ""})
    bench_run("--baseline=HEAD^1")
    assert "is for the head" in publish(head="main", code=64)

    git("checkout", git("commit-tree", "HEAD^{tree}", "-p", head, "-p", base, "-m", "swapped"))
    bench_run("--baseline", base, env={**os.environ, "MERGE_SHA": git("rev-parse", "HEAD"),
                                       "BASE_SHA": "", "HEAD_SHA": head})
    assert "the parents" in publish(code=64)

    git("checkout", merge)
    write("work.sh", reporting(1))
    bench_run("--baseline=HEAD^1")
    assert "dirty" in publish(code=64)
    forged = artifact()
    forged["provenance"]["dirty"] = False
    write("../artifact.json", forged)
    assert "tree is not the merge's" in publish(code=64)

    git("commit", "--all", "--amend", "--no-edit")
    bench_run("--baseline=HEAD^1")
    assert "changes that are in neither" in publish(code=64)


def test_first_parent_wins_over_a_stale_event():
    base, head, merge = pull_request(PROJECT, {"other": ""})
    stale = git("rev-parse", "main~1")
    bench_run("--baseline", stale, env={**os.environ, "BASE_SHA": stale, "MERGE_SHA": merge})
    assert artifact()["provenance"]["baseSha"] == base
    assert "verdict: pass" in publish()


def test_uncommitted_changes_are_the_head_and_the_checkout_is_untouched():
    commit({**PROJECT, ".gitignore": "ignored"})
    write("ignored", "")
    write("new.sh", "test ! -e ignored && touch litter && " + reporting(30))
    write("work.sh", "sh new.sh")
    before = snapshot()
    assert "the tree is dirty" in bench_run("--baseline=HEAD", "--verbose", code=1).stdout
    assert snapshot() == before and not os.listdir("../tmp")


def test_two_folders_outside_git_get_paths_of_one_length():
    for folder in ("old", "much newer"):
        write(f"{folder}/work.sh", 'echo "{\\"wallMs\\":${#PWD}}"')
    bench_run("sh {dir}/work.sh", "--base-directory=old", "--package-directory=much newer",
              "--measure=report", "--threshold=0%")
    assert analysis()["scenarios"][0]["endpoints"][0]["estimate"] == 1


def test_subfolder_and_submodule_follow_the_revision(monkeypatch):
    write("../library/work.sh", reporting(10))
    with monkeypatch.context() as inside:
        inside.chdir("../library")
        commit({})
    commit({"tool/bench.toml": SCENARIO, "tool/work.sh": "sh ../library/work.sh"})
    git("-c", "protocol.file.allow=always", "submodule", "add", "../library")
    commit({})
    write("library/work.sh", reporting(20))
    assert "100% slower" in bench_run("--baseline=HEAD", "--explain=never", cwd="tool", code=1).stdout


def test_builds_are_cached_and_have_no_timeout(tmp_path):
    build = f"sh -c 'sleep 2; echo >>{tmp_path}/builds; cp work.sh built.sh'"
    commit(PROJECT)
    flags = ("sh built.sh", "--baseline=HEAD", "--build", build, "--timeout=1.5", *QUICK)
    for change, builds in (("", 2), ("", 2), ("# new", 3)):
        write("work.sh", reporting(10) + change)
        bench_run(*flags)
        assert (tmp_path / "builds").read_text() == "\n" * builds


def test_failed_build_is_recorded():
    commit(PROJECT)
    assert "build 'false' exited" in bench_run("--baseline=HEAD", "--build=false", code=3).stdout


def test_new_scenario_is_added_and_not_gated():
    new = '[[scenario]]\nname = "new"\ncommand = "sh new.sh"\n'
    pull_request(PROJECT, {"bench.toml": SCENARIO + new, "new.sh": ""})
    bench_run("--baseline=HEAD^1")
    added = analysis()["scenarios"][1]
    assert added["added"] and added["endpoints"][0]["base"] is None
    assert not added["endpoints"][0]["gated"]


def test_shallow_clone_names_the_fetch():
    old = commit(PROJECT)
    commit({"a": ""})
    git("clone", "--depth=1", Path.cwd().as_uri(), "../shallow")
    errors = bench_run("--baseline", old, cwd="../shallow", code=3).stderr
    assert "shallow" in errors and f"git fetch --depth=1 origin {old}" in errors


@pytest.mark.parametrize("codes", ["[0]", "[0, 2, 127]"])
def test_guard_against_a_command_that_ignores_the_base(codes):
    commit({**PROJECT, "bench.toml": f'exit-codes = {codes}\ncommand = "sh {{head}}/work.sh"'})
    assert "does not run the base's code" in bench_run("--baseline=HEAD", code=3).stderr
    bench_run("--baseline=HEAD", "--no-check-sides", *QUICK)
    write("bench.toml", f'exit-codes = {codes}\ncommand = "sh work.sh"')
    bench_run("--baseline=HEAD", *QUICK)


def sharing(lines=""):
    commit({**PROJECT, "bench.toml": f'share = ["deps"]\n{lines}\n{SCENARIO}', ".gitignore": "deps",
            "work.sh": "test -f deps/library && " + reporting(10), "yarn.lock": "1"})
    write("deps/library", "")


@pytest.mark.parametrize("way_in", [
    lambda: os.symlink("..", "deps/project"), lambda: write("deps/project.pth", f"{Path.cwd()}\n")])
def test_guard_against_a_shared_way_into_the_source(way_in):
    sharing()
    os.symlink("library", "deps/harmless")
    bench_run("--baseline=HEAD")
    way_in()
    assert "leads into a revision's source" in bench_run("--baseline=HEAD", code=3).stderr


def test_guard_against_a_build_that_changes_a_shared_path():
    sharing('build = "cp work.sh deps/built"')
    assert "changed the shared deps/built" in bench_run("--baseline=HEAD", code=3).stderr


def test_guard_against_sharing_when_lock_files_differ():
    sharing("check-sides = false")
    write("yarn.lock", "2")
    assert "the lock files differ" in bench_run("--baseline=HEAD", code=3).stderr
    bench_run("--baseline=HEAD", "--install=install -D yarn.lock deps/library")
    assert "dependencies differ" in details() and Path("deps/library").read_text() == ""


def test_differing_interpreters_are_warned_of():
    for version in (1, 2):
        write("node", f"#!/bin/sh\necho v{version}\n").chmod(0o755)
        commit({})
    assert "interpreters differ" in bench_run("./node", "--baseline=HEAD~1", *QUICK).stdout


def test_shards_join_into_the_whole_suite():
    commit({**PROJECT, "bench.toml": SCENARIO + "parameters.n = [1, 2, 3, 4]"})
    for index in (1, 2, 3):
        run("bench-run", f"--shard={index}/3", f"--output=../{index}.json")
    whole = analysis("../1.json", "../2.json", "../3.json")
    assert [each["name"] for each in whole["scenarios"]] == [f"work (n={n})" for n in (1, 2, 3, 4)]
    assert whole["verdict"] == "pass"
    assert "shard 3 is missing" in run("bench-analyze", "../1.json", "../2.json", code=2).stdout


def test_bisection_skips_a_broken_build_and_resumes():
    commit({"bench.toml": 'build = "test ! -s broken"\n' + SCENARIO, "work.sh": reporting(100)})
    commits = [commit({"work.sh": reporting(110 if i >= 6 else 100), "broken": "x" * (i == 4),
                       "note": str(i)}) for i in range(1, 9)]
    before = snapshot()
    command = ("bench-run", "--bisect=HEAD~8..HEAD", "--output=../steps")
    first = run(*command, code=1)
    assert f"The culprit is {commits[5]}" in first.stdout and "skipped" in first.stdout
    assert snapshot() == before
    again = run(*command, code=1)
    assert again.stdout == first.stdout and "measuring" not in again.stderr
    shutil.rmtree("../steps")
    assert "nothing to search" in run("bench-run", "--bisect=HEAD~8..HEAD~6").stdout
