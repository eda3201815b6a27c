"""--policy, --status and --accept, and the way from `init` to a comment."""

import json
import os
import re
from pathlib import Path

import pytest

from fake_github import HEAD, OTHER, RUN, report
from support import analysis, commit, git, pull_request, run, write

POLICY = '[[scenario]]\nname = "work"\ncommand = "x"\n'
BLOCKS = POLICY + 'protocol = "blocks"\n'


def status(github, *arguments, policy=POLICY):
    github.publish("--status", "--policy", write("policy.toml", policy), *arguments)
    request = github.writes()[-1]
    assert request.path.endswith(f"/statuses/{HEAD}")
    assert request.json["context"] == "benchpair/release/1"
    return f"{request.json['state']}: {request.json['description']}"


@pytest.mark.parametrize("loosened", [
    {"threshold": 5}, {"gates": []}, {"gates": [{"metric": "wall", "better": "higher"}]}])
def test_loosened_suite_does_not_pass(github, loosened):
    slow = report(2)
    slow["scenarios"][0]["decision"].update(loosened)
    github.replace(slow)
    assert status(github).startswith("failure: Regression")
    assert "settings differed" in github.comments[0]["body"]


def test_pass_and_report_only_succeed(github):
    assert status(github).startswith("success: Pass")
    github.replace(report(2))
    assert status(github, policy=POLICY + "report-only = true").startswith("success: Report only")


def test_scenario_outside_the_policy_is_not_gated(github):
    github.upload(report(2, "new"), name="bench-new")
    assert status(github).startswith("success")


def test_missing_scenario_is_named_and_never_succeeds(github):
    assert status(github, policy=POLICY + '[[scenario]]\nname = "gone"\ncommand = "x"').startswith(
        "error")
    assert "expects is missing: `gone`" in github.comments[0]["body"]


@pytest.mark.parametrize("change", [{"added": True}, {"failure": "crashed"}, {"measure": "report"}])
def test_scenario_that_was_not_compared_as_asked_never_succeeds(github, change):
    changed = report()
    changed["scenarios"][0].update(change)
    github.replace(changed)
    assert status(github).startswith("error")


@pytest.mark.parametrize("key, value", [
    ("cpus", "2"), ("check-sides", "false"), ("check-output", "false"), ("exit-codes", "0, 1")])
def test_key_that_shapes_the_samples_is_the_policys(github, key, value):
    made = report()
    made["scenarios"][0]["settings"] = {"check-output": "true"}
    github.replace(made)
    policy = POLICY + "check-output = true"
    assert status(github, policy=policy).startswith("success")
    made["scenarios"][0]["settings"][key] = value
    github.replace(made)
    assert status(github, policy=policy).startswith("error")
    assert f"has to accept: `{key} " in github.comments[0]["body"]


@pytest.mark.parametrize("policy", [BLOCKS + "blocks = 40", POLICY])
def test_too_few_or_other_samples_never_succeed(github, policy):
    github.replace(report(blocks=20))
    assert status(github, policy=policy).startswith("error: The samples are too few")


def test_sequential_series_is_replayed_under_the_policy(github):
    whole = report()
    del whole["scenarios"][0]["pairs"][30:]
    whole["scenarios"][0]["decision"]["budgetSeconds"] = 0.1
    github.replace(whole)
    assert status(github).startswith("error")
    assert "cut short" in github.comments[0]["body"]


def test_unverified_merge_missing_shard_or_missing_result_never_succeeds(github):
    github.pull["mergeable"] = False
    assert status(github).startswith("error: The test merge")
    github.pull["mergeable"] = True
    github.replace({**report(), "shard": {"index": 1, "count": 2, "plan": "p"}})
    assert status(github).startswith("error: A scenario or another part")
    github.artifacts.clear()
    assert status(github).startswith("error: The benchmark left no result")


@pytest.mark.parametrize("ratio, noise, threshold, arguments, state", [
    (1, 0.001, 0.5, [], "error"), (1.03, 0.001, 0.01, [], "success"),
    (1.045, 0.03, 0.05, [], "success"), (1.045, 0.03, 0.05, ["--report-only"], "error")])
def test_failed_run_succeeds_only_if_its_own_exit_code_explains_it(github, ratio, noise, threshold,
                                                                   arguments, state):
    made = report(ratio, noise=noise, arguments=arguments)
    made["scenarios"][0]["decision"]["threshold"] = threshold
    github.replace(made)
    github.run["conclusion"] = "failure"
    assert status(github).startswith(state)


def test_maintainer_chooses_what_noise_means(github):
    github.replace(report(1.045, noise=0.03))
    assert status(github) == "success: Cannot tell, from noise alone, so it is let through"
    assert status(github, "--inconclusive=fail").startswith("failure")
    github.replace(report(1.1, noise=0.2))
    assert status(github).startswith("failure: Cannot tell")


@pytest.mark.parametrize("doubt", ["size", "order", "drift"])
def test_surely_slower_never_succeeds_whatever_else_is_in_doubt(github, doubt):
    slow = report(100, noise=0.3 if doubt == "size" else 0.001, blocks=30 if doubt == "drift" else 20)
    for place, pair in enumerate(slow["scenarios"][0]["pairs"]):
        if doubt == "order" and pair["first"] == "head":
            pair["head"]["values"][0] *= 1.5
        if doubt == "drift" and place >= 20:
            pair["head"].update(values=[100, 99, 1e6], controlBeforeMs=[1], controlAfterMs=[2])
    found = analysis(write("slow.json", slow))
    assert found["verdict"] == "inconclusive"
    assert found["scenarios"][0]["endpoints"][0]["doubt"] == doubt
    github.replace(slow)
    assert status(github, policy=BLOCKS).startswith("failure: Surely slower")
    assert "Surely slower: `work` is " in github.comments[0]["body"]


def test_accept_sets_one_status_for_that_head_alone(github):
    github.call("--accept=7", "--head", HEAD)
    [request] = github.writes()
    assert request.path.endswith(HEAD) and request.json["state"] == "success"
    assert request.json["context"] == "benchpair/release/1"
    assert "accepted by maintainer" in request.json["description"]
    for head, event in ((OTHER, "workflow_dispatch"), (HEAD, "pull_request")):
        github.call("--accept=7", "--head", head, code=64, GITHUB_EVENT_NAME=event)
        assert not github.writes()


def command_in(workflow, program):
    return re.search(f"run: ({program} .*)", Path(f".github/workflows/{workflow}").read_text())[1]


def test_from_init_to_the_comment(github, tmp_path):
    project = "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_executable(nap nap.c)\n"
    source = "#include <unistd.h>\nint main(void) {{ return usleep({}); }}\n"
    commit({"CMakeLists.txt": project, "nap.c": source.format(10000)})
    run("bench-run", "init", "--action=org/benchpair@v1")
    write("bench.toml", Path("bench.toml").read_text().replace("# command", "command"))
    base, head, merge = pull_request({}, {"nap.c": source.format(80000)})
    event = {"pull_request": {"number": 7, "base": {"sha": OTHER}, "head": {"sha": head}}}
    run("bash", "-c", command_in("benchmark.yml", "bench-run"), env={
        **os.environ, "RUNNER_TEMP": str(tmp_path), "GITHUB_REPOSITORY": "org/repo",
        "GITHUB_REPOSITORY_ID": "1", "GITHUB_RUN_ID": str(RUN), "GITHUB_RUN_ATTEMPT": "2",
        "GITHUB_EVENT_PATH": str(write("../pull.json", event)), "BASELINE": "HEAD^1"})

    log = [line.split() for line in git("log", "--format=%H %T %P").splitlines()]
    github.commits = {sha: (tree, parents) for sha, tree, *parents in log}
    github.tip, github.pull["merge_commit_sha"] = base, merge
    github.run["head_sha"] = github.pull["head"]["sha"] = head
    github.replace(json.loads((tmp_path / "benchpair.json").read_text()))
    git("checkout", "main")
    github.call(*command_in("benchmark-publish.yml", "bench-publish").split()[1:])
    comment, state = github.writes()
    assert "verdict: regression" in comment.json["body"] and state.json["state"] == "failure"


@pytest.mark.parametrize("policy, declared, state", [
    ("", "auto", "success: Pass"), ("layouts = 1", "auto", "failure: Regression"),
    ("layouts = 4", "auto", "error"), ("", 1, "success: Pass")])
def test_policy_owns_the_layouts_and_replays_their_confirmation(github, policy, declared, state):
    unlucky = report(2, blocks=20)
    scenario = unlucky["scenarios"][0]
    scenario["decision"].update(layouts=declared)
    scenario["layouts"] = {"shifts": [64, 96, 80, 112], "moved": 1}
    scenario["pairs"] += [{**pair, "layout": layout} for pair in report(blocks=20)["scenarios"][0]["pairs"]
                          for layout in (1, 2, 3, 4)]
    github.replace(unlucky)
    assert status(github, policy=BLOCKS + policy).startswith(state)


@pytest.mark.parametrize("theirs, ours, state", [
    ('"slow" = "skip"', '"slow" = "skip"', "success: Pass"), ('"slow" = "skip"', "", "error"),
    ('"slow" = "500%"', "", "failure: Regression"), ('"slow" = "report-only"', "", "failure: Regression"),
    ("", '"s*" = "200%"', "success: Pass")])
def test_policy_owns_the_rules_for_benchmarks(github, theirs, ours, state):
    for side, slow in (("base", 1), ("head", 2)):
        write(side,
              [{"name": "same", "unit": "ns", "value": 1}, {"name": "slow", "unit": "ns", "value": slow}])
    suite = ('[[scenario]]\nname = "work"\nmeasure = "json"\nbase-command = "cat base"\n'
             'command = "cat head"\n[scenario.benchmarks]\n')
    run("bench-run", "--suite", write("theirs.toml", suite + theirs), "--output=a.json", "--report-only")
    made = json.loads(Path("a.json").read_text())
    github.replace({**report(), "scenarios": made["scenarios"]})
    assert status(github, policy=suite + ours).startswith(state)
