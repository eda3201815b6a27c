"""The workflows that `init` writes and our own, run by act, with loopback servers for GitHub."""

import hashlib
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from fake_github import RUN, TOKEN
from fake_release import RELEASE, without_our_programs
from loopback import Server
from support import ROOT, TIMED, commit, git, needs, pull_request, reporting, run, write

STAND_INS = {
    "actions/checkout": ("fetch-depth persist-credentials ref", """
        [ "$DEPTH" != 0 ] || DEPTH=1000000
        git init --quiet . && git remote add origin "$UPSTREAM"
        git fetch --quiet --depth "${DEPTH:-1}" origin "${REF:-$GITHUB_SHA}"
        git checkout --quiet --detach FETCH_HEAD"""),
    "actions/upload-artifact": ("name path overwrite", 'cp "$FILE" "$UPLOADS/$NAME"'),
    "actions/cache": ("path key", "exit 1"),
}


def our_action(folder, release):
    for file in ("action.yml", "CMakeLists.txt", "scripts/install-release.sh", "scripts/version.sh"):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, folder / file)
    write(folder / "packaging/release.sha256",
          f"# comment\n{hashlib.sha256(release).hexdigest()}  {RELEASE}\n")
    return folder


@pytest.mark.parametrize("reply, code", [(None, 0), ((200, b"other"), 1), ((404, b""), 2), ((403, b""), 1)])
def test_release_is_installed_only_with_its_checksum(tmp_path, release, reply, code):
    server = Server(lambda request: reply or (200, release))
    script = our_action(tmp_path / "action", release) / "scripts/install-release.sh"
    run(script, f"{server.url}/org/benchpair", "tools", code=code)
    server.close()
    assert server.requests[0].path == f"/org/benchpair/releases/download/v0.1.0/{RELEASE}"
    assert Path("tools/bin/bench-run").exists() == (code == 0)
    write(script.parent.parent / "packaging/release.sha256",
          f"{'0' * 64}  {RELEASE.replace('0.1.0', '0.0.9')}\n")
    run(script, "unused", "tools", code=2)


def stand_in_flags(folder):
    """For each third-party action that the workflows or our own action use."""
    files = [*Path(".github/workflows").iterdir(), ROOT / "action.yml"]
    flags = set()
    for name, inner, version in re.findall(r"\buses: (actions/[\w-]+)(\S*)@(\S+)",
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


def commits_for_github():
    log = map(str.split, git("log", "--format=%H %T %P").splitlines())
    return {sha: (tree, parents) for sha, tree, *parents in log}


def run_act(folder, name, workflow, event, variables, *flags, code=0):
    return run("act", name, "--workflows", f".github/workflows/{workflow}",
               "--eventpath", write("../act.json", event),
               *(f"--platform=ubuntu-{image}=-self-hosted" for image in ("latest", "24.04", "24.04-arm")),
               "--container-daemon-socket=-", "--no-cache-server", "--no-skip-checkout",
               "--action-offline-mode", "--artifact-server-addr=127.0.0.1", "--cache-server-addr=127.0.0.1",
               f"--secret=GITHUB_TOKEN={TOKEN}", *flags, *stand_in_flags(folder),
               *(f"--env={name}={value}" for name, value in variables.items()), code=code,
               env={**os.environ, "PATH": without_our_programs(), "ACT_DISABLE_VERSION_CHECK": "1",
                    "XDG_CACHE_HOME": str(folder / "caches"), "XDG_CONFIG_HOME": str(folder / "settings")})


@needs("act")
def test_both_workflows_from_a_test_merge_to_the_comment(github, tmp_path, release):
    commit(TIMED)
    run("bench-run", "init", "--action=org/benchpair@v1")
    # act 0.2.87 is older than this key.
    publisher = Path(".github/workflows/benchmark-publish.yml")
    write(publisher, publisher.read_text().replace("  queue: max\n", ""))
    base, head, merge = pull_request({}, {"time.sh": reporting(150)})
    git("update-ref", "refs/pull/7/merge", merge)
    (tmp_path / "uploads").mkdir()
    github.intercept = lambda request: request.path.endswith(RELEASE) and (200, release)
    variables = {"GITHUB_SERVER_URL": github.api.url, "GITHUB_API_URL": github.api.url,
                 "GITHUB_REPOSITORY": "org/repo",
                 "GITHUB_REPOSITORY_ID": 1, "GITHUB_RUN_ID": RUN, "GITHUB_RUN_ATTEMPT": 2,
                 "UPSTREAM": f"file://{Path.cwd()}", "UPLOADS": tmp_path / "uploads"}

    def act(name, workflow, event):
        return run_act(tmp_path, name, workflow, event, variables,
                       f"--local-repository=org/benchpair@v1={our_action(tmp_path / 'action', release)}")

    pull = {"number": 7,
            "pull_request": {"number": 7, "base": {"sha": base, "ref": "main"}, "head": {"sha": head}}}
    act("pull_request", "benchmark.yml", {**pull, "action": "edited", "changes": {"title": {"from": "x"}}})
    assert not list((tmp_path / "uploads").iterdir())
    act("pull_request", "benchmark.yml",
        {**pull, "action": "edited", "changes": {"base": {"ref": {"from": "x"}}}})
    assert "<html" in (tmp_path / "uploads/html-results").read_text()

    github.commits = commits_for_github()
    github.tip, github.pull["merge_commit_sha"] = base, merge
    github.run["head_sha"] = github.pull["head"]["sha"] = head
    github.replace(json.loads((tmp_path / "uploads/bench-results").read_text()))
    act("workflow_run", "benchmark-publish.yml",
        {"workflow_run": github.run, "repository": {"default_branch": "main"}})
    assert ["verdict: regression" in comment["body"] for comment in github.comments] == [True]
    assert github.statuses[head][0]["state"] == "failure"

    # A queue that rebases keeps each of a pull request's commits, and the first has the slowdown.
    git("checkout", "-b", "queue", base)
    entry = [commit(files) for files in ({"time.sh": reporting(150)}, {"a": ""}, {"b": ""})][-1]
    act("merge_group", "benchmark.yml", {"merge_group": {"base_sha": base}})
    github.commits = commits_for_github()
    github.run.update(event="merge_group", head_sha=entry, head_branch=f"gh-readonly-queue/main/pr-7-{base}")
    github.replace(json.loads((tmp_path / "uploads/bench-results").read_text()))
    act("workflow_run", "benchmark-publish.yml",
        {"workflow_run": github.run, "repository": {"default_branch": "main"}})
    assert github.statuses[entry][0]["state"] == "failure"


# Each keeps a release's files in a folder, and has the rules that the workflow leans on.
RELEASE_TOOLS = {
    "sudo": "",
    "gh": """case $2 in
      create) mkdir "$RELEASES/$3" ;;
      upload) cp "${@:4}" "$RELEASES/$3" ;;
      download) mkdir dist && cp "$RELEASES/$3"/*.sha256 dist ;;
      edit) git ls-remote --exit-code --tags "$UPSTREAM" "$3" && touch "$RELEASES/$3/published" ;;
    esac""",
    "release.sh": f"mkdir dist && cd dist && cp $TARBALL {RELEASE} && sha256sum {RELEASE} >{RELEASE}.sha256"}


@needs("act")
def test_action_at_a_releases_tag_installs_that_release(tmp_path, release, monkeypatch):
    our_action(Path.cwd(), b"the release before")
    for name, script in RELEASE_TOOLS.items():
        write(f"scripts/{name}", f"#!/bin/bash\n{script}\n").chmod(0o755)
    commit({".github/workflows/release.yml": (ROOT / ".github/workflows/release.yml").read_text()})
    git("clone", "--bare", ".", "../upstream.git")
    monkeypatch.setenv("PATH", f"{shutil.copytree('scripts', tmp_path / 'tools')}:{os.environ['PATH']}")
    (tmp_path / "tarball").write_bytes(release)
    variables = {"UPSTREAM": f"file://{tmp_path}/upstream.git", "RELEASES": tmp_path,
                 "TARBALL": tmp_path / "tarball"}
    run_act(tmp_path, "workflow_dispatch", "release.yml", {}, variables)
    assert (tmp_path / "v0.1.0/published").exists()

    git("clone", "--branch=v0.1.0", "../upstream.git", "../tagged")
    server = Server(lambda request: (200, (tmp_path / request.path.split("/download/")[1]).read_bytes()))
    run("../tagged/scripts/install-release.sh", server.url, "../installed")
    server.close()
    assert run("../installed/bin/bench-run", "--version").stdout.endswith(" 0.1.0\n")
    again = run_act(tmp_path, "workflow_dispatch", "release.yml", {}, variables, code=1)
    assert "has been released" in again.stdout
