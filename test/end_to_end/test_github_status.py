"""The status on GitHub: several workflows, merge queues, time limits and renewed merges."""

import copy
from pathlib import Path

import pytest

from fake_github import BASE, BASE_TREE, HEAD, MERGE, MERGE_TREE, OLD, OTHER, RUN, TIP, report

WORKFLOWS = {"benchmark.yml": 5, "second.yml": 6}


def latest(github, commit=HEAD):
    status = github.statuses[commit][0]
    assert status["context"] == "benchpair/release/1"
    return f"{status['state']}: {status['description']}"


def finish(github, workflow, ratio, *arguments):
    """Publishes a new run of that workflow, and returns the status."""
    github.other_runs.append(copy.deepcopy(github.run))
    github.run.update(id=RUN + len(github.other_runs), workflow_id=WORKFLOWS[workflow],
                      path=f".github/workflows/{workflow}",
                      run_number=len(github.other_runs) + 100 * (workflow == "benchmark.yml"))
    github.replace(report(ratio, runId=github.run["id"]))
    github.call("--workflow", workflow, "--status", *arguments)
    return latest(github)


@pytest.mark.parametrize("lists_statuses, comment", [(True, "always"), (True, "never"), (False, "always")])
def test_one_workflows_pass_never_erases_anothers_regression(github, lists_statuses, comment):
    github.intercept = lambda request: not lists_statuses and request.path.endswith("/statuses") and (404, {})
    flag = f"--comment={comment}"
    assert finish(github, "benchmark.yml", 2, flag).startswith("failure: Regression")
    assert finish(github, "second.yml", 1, flag).startswith("failure: Another workflow")
    assert ["verdict: regression" in each["body"] for each in github.comments] == (
        [] if comment == "never" else [True, False])
    assert finish(github, "benchmark.yml", 1, flag).startswith("success")
    assert finish(github, "second.yml", 2, flag).startswith("failure: Regression")
    assert finish(github, "benchmark.yml", 1, flag).startswith("failure: Another workflow")
    assert len(github.comments) == (0 if comment == "never" else 2)


def test_acceptance_clears_earlier_objections(github):
    finish(github, "benchmark.yml", 2)
    github.call("--accept=7", "--head", HEAD)
    assert finish(github, "second.yml", 1).startswith("success")


def test_objection_that_comes_while_we_write_is_restored(github):
    finish(github, "benchmark.yml", 2)
    objection = github.statuses.pop(HEAD)
    github.intercept = lambda request: request.method == "POST" and "statuses" in request.path and (
        github.statuses.setdefault(HEAD, objection) and None)
    assert finish(github, "second.yml", 1).startswith("failure: Another workflow")


def test_run_that_hit_its_time_limit_takes_an_old_pass_back(github):
    github.publish("--status")
    github.run.update(conclusion="cancelled", run_number=164)
    github.other_runs.append({**github.run, "id": 1, "run_number": 165, "conclusion": "skipped"})
    github.publish("--status")
    assert latest(github).startswith("error") and "time limit" in github.comments[0]["body"]
    github.artifacts.clear()
    github.publish("--status")
    assert "no result for this head" in github.comments[0]["body"]
    github.other_runs[0]["conclusion"] = None
    github.skips("the run was cancelled for a newer one")
    github.other_runs.clear()
    github.pull["head"]["sha"] = OTHER
    github.skips("the run has no usable artifact, and no open pull request")


@pytest.mark.parametrize("edits_workflow, earlier, state, words", [
    (True, ["bench-results", "bench-arm"], "error", "no longer leaves the artifact `bench-arm`"),
    (True, ["bench-results"], "success", "Pass"), (True, [], "error", "no earlier run shows"),
    (False, ["bench-results", "bench-arm"], "success", "Pass")])
def test_matrix_job_that_a_pull_request_drops_needs_accepting(github, edits_workflow, earlier, state, words):
    github.workflow_blobs = {BASE: "a" * 40, OLD: "a" * 40, MERGE: ("b" if edits_workflow else "a") * 40}
    github.other_runs.append({**github.run, "id": 1, "run_number": 100, "head_sha": OLD})
    github.other_artifacts[1] = [{**github.artifacts[0], "name": name} for name in earlier]
    github.publish("--status")
    assert latest(github).startswith(state) and words in github.comments[0]["body"]


def changed(line, start=10):
    return {"filename": "a.c", "status": "modified", "sha": str(start),
            "patch": f"@@ -{start},2 +{start},3 @@ main\n before\n+{line}\n after"}


@pytest.mark.parametrize("merged, state", [
    ([changed("new", 40)], "success"), ([changed("other", 40)], "error"), ([], "error"),
    ([changed("new"), {**changed("new"), "filename": "b.c"}], "error")])
def test_older_merge_is_verified_by_its_changes(github, merged, state):
    github.tip, github.pull["merge_commit_sha"] = TIP, OTHER
    github.commits[OTHER] = (OTHER, [TIP, HEAD])
    github.files = {(BASE, HEAD): [changed("new")], (BASE, MERGE): merged}
    github.publish("--status")
    assert latest(github).startswith(state)
    assert ("merge not verified" in github.comments[0]["body"]) == (state == "error")


def test_mergeable_is_awaited_past_three_seconds(github):
    github.pull["mergeable"] = None
    github.intercept = lambda request: github.pull.update(
        mergeable=sum(each.path.endswith("pulls/7") for each in github.api.requests) > 4 or None)
    github.publish("--status")
    assert latest(github).startswith("success")


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_comment_that_cannot_be_posted_does_not_stop_the_status(github, method):
    github.replace(report(2))
    github.intercept = lambda request: request.method == method and "comments" in request.path and (403, {})
    assert "HTTP 403" in github.publish("--status", code=3).stderr
    assert latest(github).startswith("failure") and "regression" in Path("../summary.md").read_text()


def test_on_change_comments_on_news_and_keeps_its_comment_true(github):
    assert finish(github, "benchmark.yml", 0.97, "--comment=on-change").startswith("success")
    assert not github.comments and "verdict: pass" in Path("../summary.md").read_text()
    finish(github, "benchmark.yml", 2, "--comment=on-change")
    finish(github, "benchmark.yml", 1, "--comment=on-change")
    assert ["verdict: pass" in each["body"] for each in github.comments] == [True]
    finish(github, "second.yml", 0.5, "--comment=on-change")
    assert "faster" in github.comments[1]["body"]


@pytest.fixture(name="queue")
def merge_queue(github):
    """Its entry is a squash."""
    github.commits[MERGE] = (MERGE_TREE, [BASE])
    github.run.update(event="merge_group", head_sha=MERGE,
                      head_branch=f"gh-readonly-queue/release/1/pr-7-{BASE}")
    return github


def queued(ratio, **claims):
    return report(ratio, **{"prNumber": None, "headSha": MERGE, "mergeSha": None, **claims})


def test_merge_queue_gets_a_status_and_keeps_an_acceptance(queue):
    for ratio, state in ((1, "success: Pass"), (2, "failure")):
        queue.replace(queued(ratio))
        queue.publish("--status")
        assert latest(queue, MERGE).startswith(state) and not queue.comments
    queue.call("--accept=7", "--head", HEAD)
    queue.publish("--status")
    assert latest(queue, MERGE) == "success: Slowdown accepted by maintainer"
    broken = queued(1)
    broken["scenarios"][0]["failure"] = "crashed"
    queue.replace(broken)
    queue.publish("--status")
    assert latest(queue, MERGE).startswith("error")
    queue.artifacts.clear()
    queue.publish("--status")
    assert latest(queue, MERGE).startswith("error")


def test_merge_queue_refuses_another_baseline_tree_or_branch(queue):
    queue.replace(queued(1, baseSha=OLD))
    queue.refuses("not what lies ahead")
    # A queue that rebases: the entry's parent is one of the pull request's own commits.
    queue.commits.update({OTHER: (BASE_TREE, [BASE]), MERGE: (MERGE_TREE, [OTHER])})
    queue.replace(queued(1, baseSha=OTHER))
    queue.refuses("not what lies ahead")
    queue.replace(queued(1))
    queue.commits[MERGE] = (BASE_TREE, [BASE])
    queue.refuses("tree is not")
    queue.run["head_branch"] = "topic/x"
    queue.refuses("merge queue")
