"""What `init` writes, run by act and by gitlab-ci-local, with loopback servers for the forges."""

import hashlib
import json
import os
import re
import shutil
import tarfile
from pathlib import Path

import pytest

from fake_github import RUN, TOKEN
from loopback import Server
from support import BUILD, ROOT, TIMED, commit, git, needs, pull_request, reporting, run, write

RELEASE = f"benchpair-0.1.0-linux-{os.uname().machine}.tar.gz"
STAND_INS = {
    "actions/checkout": ("fetch-depth persist-credentials ref", """
        [ "$DEPTH" != 0 ] || DEPTH=1000000
        git init --quiet . && git fetch --quiet --depth "${DEPTH:-1}" "$UPSTREAM" "${REF:-$GITHUB_SHA}"
        git checkout --quiet --detach FETCH_HEAD"""),
    "actions/upload-artifact": ("name path overwrite", 'cp "$FILE" "$UPLOADS/$NAME"'),
    "actions/cache": ("path key", "exit 1"),
}


@pytest.fixture(name="release")
def release_tarball(tmp_path):
    """That of scripts/release.sh, if BENCHPAIR_TEST_TARBALL names it; or else one of links to this build."""
    if "BENCHPAIR_TEST_TARBALL" in os.environ:
        return Path(os.environ["BENCHPAIR_TEST_TARBALL"]).read_bytes()
    with tarfile.open(tmp_path / RELEASE, "w:gz") as archive:
        for program in ("bench-run", "bench-analyze", "bench-publish"):
            link = tarfile.TarInfo(f"benchpair/bin/{program}")
            link.type, link.linkname = tarfile.SYMTYPE, str(BUILD / "bin" / program)
            archive.addfile(link)
    return (tmp_path / RELEASE).read_bytes()


def our_action(folder, release):
    for file in ("action.yml", "scripts/install-release.sh"):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, folder / file)
    write(folder / "packaging/release.sha256",
          f"# comment\n{hashlib.sha256(release).hexdigest()}  {RELEASE}\n")
    return folder


def without_our_programs():
    return ":".join(folder for folder in os.environ["PATH"].split(":") if folder != str(BUILD / "bin"))


@pytest.mark.parametrize("reply, code", [(None, 0), ((200, b"other"), 1), ((404, b""), 2), ((403, b""), 1)])
def test_release_is_installed_only_with_its_checksum(tmp_path, release, reply, code):
    server = Server(lambda request: reply or (200, release))
    script = our_action(tmp_path / "action", release) / "scripts/install-release.sh"
    run(script, f"{server.url}/org/benchpair", "tools", code=code)
    server.close()
    assert server.requests[0].path == f"/org/benchpair/releases/download/v0.1.0/{RELEASE}"
    assert Path("tools/bin/bench-run").exists() == (code == 0)
    write(script.parent.parent / "packaging/release.sha256", "# none yet\n")
    run(script, "unused", "tools", code=2)


def stand_in_flags(folder):
    """For each third-party action that the workflows or our own action use."""
    files = [*Path(".github/workflows").iterdir(), ROOT / "action.yml"]
    flags = set()
    for name, inner, version in re.findall(r"uses: (actions/[\w-]+)(\S*)@(\S+)",
                                           "".join(map(Path.read_text, files))):
        inputs, script = STAND_INS[name]
        variables = {"DEPTH": "fetch-depth", "REF": "ref", "FILE": "path", "NAME": "name"}
        write(f"{folder}/{name}{inner}/action.yml", {
            "name": name, "inputs": {each: {"default": ""} for each in inputs.split()},
            "runs": {"using": "composite", "steps": [{"shell": "bash", "run": script, "env": {
                variable: f"${{{{ inputs.{each} }}}}" for variable, each in variables.items()
                if each in inputs.split()}}]}})
        flags.add(f"--local-repository={name}@{version}={folder}/{name}")
    return flags


@needs("act")
def test_both_workflows_from_a_test_merge_to_the_comment(github, tmp_path, release):
    commit(TIMED)
    run("bench-run", "init", "--action=org/benchpair@v1")
    base, head, merge = pull_request({}, {"time.sh": reporting(150)})
    git("update-ref", "refs/pull/7/merge", merge)
    (tmp_path / "uploads").mkdir()
    github.intercept = lambda request: request.path.endswith(RELEASE) and (200, release)
    variables = {"GITHUB_SERVER_URL": github.api.url, "GITHUB_API_URL": github.api.url,
                 "GITHUB_REPOSITORY": "org/repo",
                 "GITHUB_REPOSITORY_ID": 1, "GITHUB_RUN_ID": RUN, "GITHUB_RUN_ATTEMPT": 2,
                 "UPSTREAM": f"file://{Path.cwd()}", "UPLOADS": tmp_path / "uploads"}

    def act(name, workflow, event):
        return run("act", name, "--workflows", f".github/workflows/{workflow}", "--eventpath",
                   write("../act.json", event),
                   "--platform=ubuntu-latest=-self-hosted", "--container-daemon-socket=-",
                   "--no-cache-server",
                   "--no-skip-checkout", "--action-offline-mode", "--artifact-server-addr=127.0.0.1",
                   "--cache-server-addr=127.0.0.1", f"--secret=GITHUB_TOKEN={TOKEN}",
                   f"--local-repository=org/benchpair@v1={our_action(tmp_path / 'action', release)}",
                   *stand_in_flags(tmp_path), *(f"--env={name}={value}" for name, value in variables.items()),
                   env={**os.environ, "PATH": without_our_programs(), "ACT_DISABLE_VERSION_CHECK": "1",
                        "XDG_CACHE_HOME": str(tmp_path / "caches"),
                        "XDG_CONFIG_HOME": str(tmp_path / "settings")})

    pull = {"number": 7,
            "pull_request": {"number": 7, "base": {"sha": base, "ref": "main"}, "head": {"sha": head}}}
    act("pull_request", "benchmark.yml", {**pull, "action": "edited", "changes": {"title": {"from": "x"}}})
    assert not list((tmp_path / "uploads").iterdir())
    act("pull_request", "benchmark.yml",
        {**pull, "action": "edited", "changes": {"base": {"ref": {"from": "x"}}}})
    assert "<html" in (tmp_path / "uploads/html-results").read_text()

    log = [line.split() for line in git("log", "--format=%H %T %P").splitlines()]
    github.commits = {sha: (tree, parents) for sha, tree, *parents in log}
    github.tip, github.pull["merge_commit_sha"] = base, merge
    github.run["head_sha"] = github.pull["head"]["sha"] = head
    github.replace(json.loads((tmp_path / "uploads/bench-results").read_text()))
    act("workflow_run", "benchmark-publish.yml",
        {"workflow_run": github.run, "repository": {"default_branch": "main"}})
    assert ["verdict: regression" in comment["body"] for comment in github.comments] == [True]
    assert github.statuses[head][0]["state"] == "failure"

    (tmp_path / "uploads/bench-results").unlink()
    act("merge_group", "benchmark.yml", {"merge_group": {"base_sha": base}})
    assert json.loads((tmp_path / "uploads/bench-results").read_text())["provenance"]["baseSha"] == base


class GitLab:
    """One merge request, its repository over git's plain HTTP protocol, and a release."""

    def __init__(self, repository, release):
        self.repository = repository
        self.request = {"iid": 7, "state": "opened", "target_branch": "main"}
        self.release, self.notes, self.statuses = release, [], []
        self.server = Server(self.answer)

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
            return 200, {"/api/v4/user": {"username": "bot"}, "merge_requests/7": self.request,
                         "merge_requests/7/notes": self.notes}[path]
        if path.startswith("statuses/"):
            self.statuses.append((path[9:], request.json["name"], request.json["state"]))
        elif (request.method, path) == ("PUT", "merge_requests/7/notes/1"):
            self.notes[0].update(request.json)
        else:
            self.notes.append({"id": len(self.notes) + 1, "author": {"username": "bot"}, **request.json})
        return 200, {}


@needs("gitlab-ci-local", "rsync")
def test_gitlab_pipeline_fails_comments_and_recovers(tmp_path, release, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "project/bench.toml", TIMED["bench.toml"]).parent)
    run("bench-run", "init", "--forge=gitlab")
    commit({**TIMED, ".gitignore": ".gitlab-ci-local\nreports\n"})
    gitlab = GitLab(tmp_path / "upstream.git", release)
    git("clone", "--bare", ".", gitlab.repository)
    git("remote", "add", "origin", f"{gitlab.server.url}/org/repo.git")
    git("checkout", "-b", "change")
    variables = {"CI_PIPELINE_SOURCE": "merge_request_event", "CI_MERGE_REQUEST_IID": 7,
                 "CI_PROJECT_PATH": "org/repo",
                 "CI_MERGE_REQUEST_PROJECT_PATH": "org/repo", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
                 "CI_API_V4_URL": f"{gitlab.server.url}/api/v4", "GITLAB_TOKEN": TOKEN,
                 "BENCHPAIR_URL": f"{gitlab.server.url}/release",
                 "BENCHPAIR_SHA256": hashlib.sha256(release).hexdigest()}
    for milliseconds, job, verdict, state in ((150, "FAIL", "regression", "failed"),
                                              (100, "PASS", "pass", "success")):
        head = gitlab.request["sha"] = commit({"time.sh": reporting(milliseconds)})
        git("push", gitlab.repository, "HEAD:refs/merge-requests/7/head")
        git("-C", gitlab.repository, "update-server-info")
        # It would copy no file that has kept its size and its second.
        shutil.rmtree(".gitlab-ci-local", ignore_errors=True)
        done = run("gitlab-ci-local", "--force-shell-executor", "--shell-isolation", f"--home={tmp_path}",
                   *(f"--variable={name}={value}" for name, value in variables.items()),
                   env={**os.environ, "PATH": without_our_programs()}, code=(0, 1))
        # Its own exit code ignores a job that has any `allow_failure`.
        assert dict(re.findall(r"(\w+)  (benchmark) *$", done.stdout,
                               re.M)) == {job: "benchmark"}, done.stdout
        assert [f"verdict: {verdict}" in note["body"] for note in gitlab.notes] == [True]
        assert gitlab.statuses[-1] == (head, "benchpair/main", state)
    gitlab.server.close()
