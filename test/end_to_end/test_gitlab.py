"""The pipeline that `init` writes, run by gitlab-ci-local, with a loopback server for GitLab."""

import hashlib
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from fake_github import TOKEN
from fake_release import without_our_programs
from loopback import Server
from support import TIMED, commit, git, needs, reporting, run, write

pytestmark = needs("gitlab-ci-local", "rsync", "openssl")
PIPELINE = 31
MERGE_REQUEST = {"CI_PIPELINE_SOURCE": "merge_request_event", "CI_MERGE_REQUEST_IID": 7,
                 "CI_MERGE_REQUEST_PROJECT_PATH": "org/repo", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}
OWN_PIPELINE = """include: .gitlab/benchpair.yml
stages: [compile, check]
.on-branches: &branches
  rules: [{if: $CI_PIPELINE_SOURCE == "push"}]
compile: {<<: *branches, stage: compile, script: ["true"]}
benchmark: {<<: *branches, stage: check, script: ["true"]}
"""


class GitLab:
    """One merge request, its repository over git's protocol, and a release, under a private authority."""

    def __init__(self, folder, release):
        self.folder, self.repository = folder, folder / "upstream.git"
        self.request = {"iid": 7, "state": "opened", "target_branch": "main"}
        self.release, self.notes, self.statuses, self.pipeline_commit = release, [], [], None
        self.authority = folder / "authority.pem"
        run("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=gitlab", "-addext",
            "subjectAltName=IP:127.0.0.1", "-keyout", self.authority, "-out", self.authority)
        self.server = Server(self.answer, self.authority)

    def answer(self, request):
        path = request.path.removeprefix("/api/v4/projects/org/repo/")
        if path == "/release":
            return 200, self.release
        if path.startswith("/org/repo.git/"):
            file = self.repository / path.removeprefix("/org/repo.git/")
            return (200, file.read_bytes()) if file.is_file() else (404, b"")
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {}
        if request.method == "GET":
            return 200, {"/api/v4/user": {"username": "bot"}, "merge_requests": [self.request],
                         "merge_requests/7": self.request, "merge_requests/7/notes": self.notes}[path]
        if path.startswith("statuses/"):
            # GitLab starts a pipeline for a status that matches none by its commit.
            matches = (path[9:], request.json.get("pipeline_id")) == (self.pipeline_commit, PIPELINE)
            self.statuses.append((request.json["name"], request.json["state"]) if matches else "stray")
        elif (request.method, path) == ("PUT", "merge_requests/7/notes/1"):
            self.notes[0].update(request.json)
        else:
            self.notes.append({"id": len(self.notes) + 1, "author": {"username": "bot"}, **request.json})
        return 200, {}

    def set_up(self):
        run("bench-run", "init", "--forge=gitlab", f"--release={self.server.url}/release",
            "--sha256", hashlib.sha256(self.release).hexdigest())
        commit({".gitignore": ".gitlab-ci-local\nreports\n"})
        git("clone", "--bare", ".", self.repository)
        git("remote", "add", "origin", f"{self.server.url}/org/repo.git")
        # A runner does that for its checkout.
        git("config", "http.sslCAInfo", self.authority)
        git("checkout", "-b", "change")

    def push(self, milliseconds):
        self.pipeline_commit = self.request["sha"] = commit({"time.sh": reporting(milliseconds)})
        git("push", self.repository, "HEAD:refs/merge-requests/7/head")
        git("-C", self.repository, "update-server-info")

    def run(self, *flags, **variables):
        variables = {"CI_PROJECT_PATH": "org/repo", "CI_DEFAULT_BRANCH": "main", "CI_PIPELINE_ID": PIPELINE,
                     "CI_SERVER_URL": self.server.url, "CI_API_V4_URL": f"{self.server.url}/api/v4",
                     "CI_SERVER_TLS_CA_FILE": self.authority, "GITLAB_TOKEN": TOKEN, **variables}
        # It would copy no file that has kept its size and its second.
        shutil.rmtree(".gitlab-ci-local", ignore_errors=True)
        environment = {name: value for name, value in os.environ.items() if name != "GIT_SSL_CAINFO"}
        return run("gitlab-ci-local", "--force-shell-executor", "--shell-isolation", f"--home={self.folder}",
                   *flags, *(f"--variable={name}={value}" for name, value in variables.items()),
                   env={**environment, "PATH": without_our_programs()}, code=(0, 1)).stdout

    def results(self, **variables):
        """By job. Its own exit code ignores a job that has any `allow_failure`."""
        ends = re.findall(r"(PASS|FAIL|WARN)  ([\w-]+) *$", self.run(**variables), re.M)
        return {job: result for result, job in ends}

    def starts(self, **variables):
        """The jobs of the pipeline for such an event. GitLab starts none that has only the outer stages."""
        listed = re.search(r"^\[$.*^\]$", self.run("--list-json", **variables), re.M | re.S)[0]
        jobs = [job for job in json.loads(listed) if job["when"] != "never"]
        return {job["name"] for job in jobs} if {job["stage"] for job in jobs} - {".pre", ".post"} else set()


@pytest.fixture(name="gitlab")
def gitlab_server(tmp_path, release, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    commit(TIMED)
    gitlab = GitLab(tmp_path, release)
    yield gitlab
    gitlab.server.close()


def test_pipeline_fails_comments_and_recovers_with_merged_results(gitlab):
    gitlab.set_up()
    for milliseconds, job, verdict, state in ((150, "FAIL", "regression", "failed"),
                                              (100, "PASS", "pass", "success")):
        git("checkout", "change")
        gitlab.push(milliseconds)
        git("checkout", "--detach", "main")
        git("merge", "--no-ff", "--no-edit", "change")
        gitlab.pipeline_commit = git("rev-parse", "HEAD")
        # A retry runs the jobs that failed, so the publisher has to be among them.
        assert gitlab.results(**MERGE_REQUEST, CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=gitlab.request["sha"]) == {
            "benchpair": job, "benchpair-publish": job}
        assert [f"verdict: {verdict}" in note["body"] for note in gitlab.notes] == [True]
        assert gitlab.statuses[-1] == ("benchpair/main", state)


def test_project_with_its_own_stages_and_branch_jobs_keeps_them_and_gains_ours(gitlab):
    write(".gitlab-ci.yml", OWN_PIPELINE)
    gitlab.set_up()
    assert Path(".gitlab-ci.yml").read_text() == OWN_PIPELINE
    gitlab.push(150)
    assert gitlab.starts(**MERGE_REQUEST) == set()
    assert gitlab.results(CI_PIPELINE_SOURCE="push") == {
        "compile": "PASS", "benchmark": "PASS", "benchpair": "FAIL", "benchpair-publish": "FAIL"}
    assert gitlab.statuses == [("benchpair/main", "failed")] and len(gitlab.notes) == 1
