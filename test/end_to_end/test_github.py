"""bench-publish --workflow: the 35 situations, against a loopback server."""

import json
import re
import shlex
import time
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from fake_github import (BASE, HEAD, MERGE, MERGE_TREE, OLD, OTHER, TIP, TOKEN, WORKFLOW, report,
                         zipped)
from support import HOSTILE, run


def marker(number=162, attempt=1, head=OTHER):
    return f"<!-- bench-publish run={number} attempt={attempt} head={head} -->\n\n"


def count(github, ending):
    return sum(request.path.endswith(ending) for request in github.api.requests)


def test_01_first_comment_is_posted_and_summarized(github):
    body = github.published()
    assert body.startswith(marker(163, 2, HEAD) + "### ✅ Pass: nothing changed by more than 5%")
    assert all(sha in body for sha in (BASE, HEAD, MERGE)) and "not verified" not in body
    assert body.endswith(Path("../summary.md").read_text())


def test_02_fork(github):
    github.run["head_repository"]["id"] = github.pull["head"]["repo"]["id"] = 2
    github.run["path"] += "@refs/pull/7/merge"
    github.published()


def test_03_our_comment_on_the_second_page_is_updated(github):
    for _ in range(120):
        github.comment("hello", "someone")
    github.comment(marker())
    github.comment(marker())
    github.published("PATCH")
    assert github.writes()[0].path.endswith("/comments/121")


def test_04_copied_marker_is_not_ours(github):
    github.comment(marker(999), "someone")
    github.comment(marker(999), None)
    github.comment("> " + marker(999))
    github.published()


@pytest.mark.parametrize("newer", [(164, 1), (163, 3)])
def test_05_comment_of_a_newer_run_stays(github, newer):
    github.comment(marker(*newer))
    github.skips("the comment already holds")


@pytest.mark.parametrize("change", [{"event": "push"}, {"conclusion": "skipped"}])
def test_06_other_events_and_runs_that_did_nothing(github, change):
    github.run.update(change)
    github.skips("the run")


def test_07_run_was_started_again(github):
    github.event_attempt = 1
    github.skips("the run has been started again")


@pytest.mark.parametrize("change", [{"path": WORKFLOW + ".yml"}, {"workflow_id": 6}])
def test_08_another_workflow_with_our_name(github, change):
    github.run.update(change)
    github.refuses("the run is of the workflow")


@pytest.mark.parametrize(
    "claim", [{"runId": 1}, {"repositoryId": 2}, {"repository": "a/b"}, {"runAttempt": 3}])
def test_09_report_from_elsewhere(github, claim):
    github.replace(report(**claim))
    github.refuses("names a")


def test_10_claimed_pull_request_is_not_the_runs(github):
    github.pull["head"]["ref"] = "another"
    github.refuses("another repository or branch")
    github.pull["head"].update(ref="topic/x", repo={"id": 9})
    github.refuses("another repository or branch")
    github.replace(report(prNumber=8))
    github.refuses("no pull request 8")


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("change", [
    {"state": "closed"}, {"locked": True},
    {"head": {"sha": OTHER, "ref": "topic/x", "repo": {"id": 1}}}])
def test_11_pull_request_closed_locked_or_moved(github, change, late):
    github.intercept = lambda request: (
        github.pull.update(change) if not late or request.path.endswith("comments") else None)
    github.skips("the pull request")


def test_12_fork_is_gone(github):
    github.pull["head"]["repo"] = None
    github.skips("the pull request's fork is gone")
    github.run["head_repository"] = None
    github.skips("the run's branch or fork is gone")


def test_13_merge_is_missing_or_has_other_parents(github):
    github.commits[MERGE] = (MERGE_TREE, [HEAD, BASE])
    github.refuses("the parents")
    del github.commits[MERGE]
    github.refuses("has no commit")


def test_14_base_branch_moved_on(github):
    github.tip = TIP
    assert "not verified" not in github.published()


def test_15_baseline_is_off_the_branch_or_too_old(github):
    github.tip = OLD
    github.refuses("not on the base branch")
    github.tip = TIP
    github.commits[HEAD] = (HEAD, [TIP])
    github.refuses("older than")


def test_16_remade_merge_with_the_same_tree(github):
    github.pull["merge_commit_sha"] = OTHER
    github.commits[OTHER] = github.commits[MERGE]
    assert "not verified" not in github.published()


def test_17_remade_merge_with_another_tree(github):
    github.pull["merge_commit_sha"] = OTHER
    github.commits[OTHER] = (OTHER, [BASE, HEAD])
    github.refuses("changes that are in neither")


@pytest.mark.parametrize(
    "change", [{"merge_commit_sha": OTHER}, {"mergeable": False}, {"mergeable": None}])
def test_18_merge_cannot_be_verified(github, change):
    github.commits[OTHER] = (OTHER, [TIP, HEAD])
    github.pull.update(change)
    assert "merge not verified" in github.published()
    assert count(github, "pulls/7") == (8 if change == {"mergeable": None} else 2)


def test_19_no_artifact_takes_back_an_older_comment(github):
    github.artifacts[0]["name"] = "coverage"
    github.publish()
    assert not github.writes() and not github.storage.requests
    github.comment(marker() + "pass")
    assert "no result for this head" in github.published("PATCH")


@pytest.mark.parametrize("listed", [True, False])
def test_20_expired_artifact(github, listed):
    github.artifacts[0]["expired"] = listed
    github.intercept = lambda request: request.path.endswith("zip") and (410, {})
    github.comment(marker(head=HEAD))
    github.skips("the artifacts have expired")
    github.comments[0]["body"] = marker()
    assert "no result for this head" in github.published("PATCH")


def test_21_highest_id_of_a_repeated_name(github):
    github.replace(report(2), id=9000)
    github.artifacts += [{**github.artifacts[0], "name": f"log-{i}"} for i in range(110)]
    github.upload(report(1), id=8000)
    assert "verdict: regression" in github.published()
    assert [request.path for request in github.storage.requests] == ["/9000"]


def test_22_a_section_for_each_matrix_job(github):
    github.upload(report(2, runAttempt=1), name="bench-arm")
    body = github.published()
    assert "### `bench-arm`: regression" in body and "### `bench-results`: pass" in body


@pytest.mark.parametrize("second, reason", [
    (report(prNumber=8), "disagree"), (report(mergeSha=OTHER), "disagree"), ({}, "bench-arm")])
def test_23_matrix_reports_that_disagree_or_are_invalid(github, second, reason):
    github.upload(second, name="bench-arm")
    github.refuses(reason)


def test_24_streamed_zip_or_raw_json(github):
    assert github.blobs[100][6] & 8
    github.published()
    github.replace(json.dumps(report(2)).encode(), digest=None)
    assert "verdict: regression" in github.published("PATCH")
    assert len(github.storage.requests) == 2


def test_25_digest_mismatch(github):
    github.artifacts[0]["digest"] = "sha256:" + "0" * 64
    github.refuses("digest")


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_26_broken_odd_or_oversized_zips(github):
    good = zipped([("a.json", report())])
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    for reason, blob in {
        "broken zip: Not a zip": good[:-30],
        "broken zip": good[:60] + b"\0\0" + good[62:],
        "leaves the archive": zipped([("../a.json", report())]),
        "symbolic link": zipped([(link, "target")]),
        "twice": zipped([("a.json", report())] * 2),
        "101 entries": zipped((str(i), "") for i in range(101)),
        "unpacks to more": zipped([("a.json", " " * (65 << 20))]),
        "larger than": b"PK" + bytes(17 << 20),
    }.items():
        github.replace(blob)
        github.refuses(reason)


@pytest.mark.parametrize("sample", ["-1", "NaN", "1e999", "}"])
def test_27_bad_json_or_samples(github, sample):
    github.replace(zipped([("a.json", json.dumps(report()).replace("[100, 100", f"[{sample}, 9"))]))
    github.refuses("pairs[0].base.values")


def test_28_claimed_statistics_are_ignored(github):
    claimed = report(2)
    claimed["scenarios"][0].update(verdict="pass", endpoints=[{"estimate": 0.5}])
    github.replace({**claimed, "verdict": "pass"})
    assert "Regression: `work` is 100" in github.published()


def test_29_hostile_text_stays_inert(github):
    hostile = report(name=HOSTILE)
    hostile["warnings"] = hostile["scenarios"][0]["notes"] = [HOSTILE]
    hostile["scenarios"][0]["metrics"][2].update(name=HOSTILE, unit=HOSTILE[1:])
    hostile["provenance"]["machine"]["cpu"] = HOSTILE
    hostile["provenance"]["arguments"] = ["\n```\n" + HOSTILE]
    github.upload(hostile, name="bench-" + HOSTILE)
    html = run("cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", input=github.published())
    page = ElementTree.fromstring(f"<page>{html.stdout}</page>")
    assert [link.text for link in page.iter("a")] == ["this run"] and not list(page.iter("img"))
    rows = [row for body in page.iter("tbody") for row in body]
    assert len(rows) == 9 and all(row[4].text and len(row) == 5 for row in rows)
    assert "a|b" in rows[0][0][0].text
    outside_code = re.sub("<code[ >].*?</code>", "", html.stdout, flags=re.S)
    assert not re.search("@someone|#1|error|\x1b", outside_code)
    github.upload(b"{", name="bench-" + HOSTILE)
    github.refuses("@someone")


def test_comment_ends_with_the_command_that_repeats_the_run(github):
    made = report()
    made["provenance"]["arguments"] = ["--build=make -j2", "it's `x`; $(y)"]
    github.replace(made)
    *_, command, fence, _, _ = github.published().splitlines()
    assert fence == "```"
    assert shlex.split(command) == ["bench-run", "--baseline", BASE, *made["provenance"]["arguments"]]


def test_30_long_comment_is_shortened(github):
    large = report(2, "the slow one")
    large["scenarios"][:0] = [report(name=f"{i} {'é' * 190}")["scenarios"][0] for i in range(300)]
    large["scenarios"][0]["decision"]["resamples"] = 1000
    github.replace(large)
    body = github.published()
    assert len(body.encode()) < 65536 and "the slow one" in body and "rows left out" in body


def test_31_post_that_failed_but_was_stored(github):
    github.intercept = lambda request: request.method == "POST" and (
        github.comment(request.json["body"]) or (502, b"<html>"))
    github.published()
    assert len(github.comments) == 1 and github.api.requests[-1].method == "GET"


def test_32_rate_limit_is_waited_out(github):
    times = []
    github.intercept = lambda request: (
        times.append(time.monotonic()) or len(times) == 1 and (429, {}, {"Retry-After": 1}))
    github.published()
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize("reply, tries", [
    ((401, {"message": f"Bad credentials {TOKEN}"}), 1),
    ((403, {"message": "Resource not accessible by integration"}), 1),
    ((429, {}, {"retry-after": 99999}), 1), ((503, b"\n::error::x"), 3)])
def test_33_token_and_network_failures(github, reply, tries):
    github.intercept = lambda request: reply
    github.silent("error:", 3)
    assert len(github.api.requests) == tries


@pytest.mark.parametrize("status, header", [(200, "Link"), (307, "Location")])
def test_34_pointer_to_another_origin(github, status, header):
    target = f'<{github.storage.url}/100>; rel="next"' if status == 200 else github.storage.url
    github.intercept = lambda request: (
        request.path.endswith("artifacts") and (status, {"artifacts": []}, {header: target}))
    github.refuses("another origin")
    assert not github.storage.requests


def test_35_enterprise_prefix_is_kept(github):
    github.prefix = "/api/v3"
    github.published()
    assert all(request.path.startswith("/api/v3/") for request in github.api.requests)


def test_comment_that_was_deleted_meanwhile_is_posted_again(github):
    github.comment(marker())
    github.intercept = lambda request: request.method == "PATCH" and github.comments.clear()
    github.publish()
    assert [request.method for request in github.writes()] == ["PATCH", "POST"]


def test_dry_run_prints_and_writes_nothing(github):
    assert "verdict: pass" in github.publish("--dry-run", "--status").stdout
    assert not github.writes() and not Path("../summary.md").exists()
