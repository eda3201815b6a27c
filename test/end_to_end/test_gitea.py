"""Against a real Gitea server on loopback."""

import json
import os
import socket
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from support import TIMED, commit, git, needs, reporting, run, wait_until, write

pytestmark = needs("gitea")
SETTINGS = """I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""


class Gitea:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.host = f"127.0.0.1:{port}"
        self.program = ["env", f"GIT_CONFIG_GLOBAL={folder}/gitconfig", "gitea", "--config",
                        write(folder / "app.ini", SETTINGS.format(folder=folder, port=port))]
        run(*self.program, "migrate")
        self.tokens = {name: run(*self.program, "admin", "user", "create", "--username", name,
                                 "--random-password",
                                 "--must-change-password=false", "--email", f"{name}@example.com",
                                 "--access-token").stdout.split("... ")[1].split()[0]
                       for name in ("owner", "forker")}

    def call(self, path, body=None, user="owner", method=None):
        request = urllib.request.Request(
            f"http://{self.host}/api/v1/{path}", None if body is None else json.dumps(body).encode(),
            {"Authorization": f"token {self.tokens[user]}", "Content-Type": "application/json"},
            method=method)
        with urllib.request.urlopen(request) as reply:
            return json.loads(reply.read() or "null")

    def is_up(self):
        try:
            return self.call("version")
        except urllib.error.URLError:
            return None

    def remote(self, user):
        return f"http://{user}:{self.tokens[user]}@{self.host}/{user}/app.git"

    def push(self, files):
        """To the fork's branch."""
        git("checkout", "change")
        head = commit(files)
        git("push", self.remote("forker"), "change")
        return head

    def measure(self, head, base="main"):
        """The untrusted job."""
        wait_until(lambda: head in git("ls-remote", self.remote("owner"), "refs/pull/1/head"))
        git("checkout", "--detach", base)
        git("merge", "--no-ff", "--no-edit", head)
        run("bench-run", "--baseline=HEAD^1", "--report-only", "--output=../artifact.json",
            env={**os.environ, "GITHUB_REPOSITORY": "owner/app"})

    def publish(self, head, code=0):
        """The trusted one."""
        git("checkout", "main")
        done = run("bench-publish", "../artifact.json", "--forge=gitea", "--head", head,
                   "--policy=bench.toml", "--status",
                   code=code, env={**os.environ, "GITHUB_API_URL": f"http://{self.host}/api/v1",
                                   "GITHUB_REPOSITORY": "owner/app", "GITEA_TOKEN": self.tokens["owner"]})
        assert self.tokens["owner"] not in done.stdout + done.stderr
        return done.stderr

    def comments(self):
        return [comment["body"] for comment in self.call("repos/owner/app/issues/1/comments")]

    def statuses(self, head):
        return [(status["context"], status["status"])
                for status in self.call(f"repos/owner/app/commits/{head}/status")["statuses"] or []]


@pytest.fixture(name="gitea")
def running_gitea(tmp_path):
    gitea = Gitea(tmp_path / "gitea")
    with subprocess.Popen([*gitea.program, "web"], stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(gitea.is_up)
            yield gitea
        finally:
            server.kill()


def test_fork_gets_one_comment_and_a_status_and_cannot_forge_its_baseline(gitea):
    slow_base = commit({**TIMED, "time.sh": reporting(300)})
    commit(TIMED)
    gitea.call("user/repos", {"name": "app", "private": True, "default_branch": "main"})
    git("push", gitea.remote("owner"), "main")
    gitea.call("repos/owner/app/collaborators/forker", {"permission": "read"}, method="PUT")
    wait_until(lambda: not gitea.call("repos/owner/app")["empty"])
    gitea.call("repos/owner/app/forks", {}, "forker")
    git("branch", "change")
    slower = gitea.push({"time.sh": reporting(200)})
    wait_until(lambda: "change" in [each["name"]
                                    for each in gitea.call("repos/forker/app/branches", user="forker")])
    gitea.call("repos/owner/app/pulls", {"title": "A change", "head": "forker:change", "base": "main"},
               "forker")

    gitea.measure(slower, slow_base)
    assert "older than the point where" in gitea.publish(slower, code=64)
    gitea.measure(slower)
    honest = json.loads(Path("../artifact.json").read_text())
    for side in ("base", "head"):
        write("../artifact.json",
              {**honest, "provenance": {**honest["provenance"], side: {"tree": "1" * 40}}})
        assert "whose tree is not" in gitea.publish(slower, code=64)
    assert gitea.comments() == [] and gitea.statuses(slower) == []

    write("../artifact.json", honest)
    gitea.publish(slower)
    assert ["verdict: regression" in body for body in gitea.comments()] == [True]
    assert gitea.statuses(slower) == [("benchpair/main", "failure")]

    fixed = gitea.push({"time.sh": reporting(101)})
    gitea.measure(fixed)
    gitea.publish(fixed)
    assert ["verdict: pass" in body for body in gitea.comments()] == [True]
    assert gitea.statuses(fixed) == [("benchpair/main", "success")]

    write("../artifact.json", honest)
    assert "the artifact is for the head" in gitea.publish(fixed, code=64)
    assert "skipped: no open pull request" in gitea.publish(slower)
    Path("../artifact.json").unlink()
    gitea.publish(fixed)
    assert "no result" in gitea.comments()[0] and gitea.statuses(fixed) == [("benchpair/main", "error")]
