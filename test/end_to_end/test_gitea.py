"""Against a real Gitea server on loopback."""

import json
import os
import re
import socket
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from support import TIMED, commit, git, needs, reporting, run, wait_until, write

SETTINGS = """I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = https://public.invalid/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[api]
DEFAULT_PAGING_NUM = 1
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
                       for name in ("owner", "forker", "bot")}
        # The scopes that the manual names. With those, a token cannot ask for its own name.
        self.least = {name: self.make_token(name, "write:issue,write:repository")
                      for name in ("owner", "bot")}

    def make_token(self, user, scopes):
        """Lines of its log may come before and after it."""
        printed = run(*self.program, "admin", "user", "generate-access-token", "--username", user,
                      "--token-name=least", f"--scopes={scopes}", "--raw").stdout
        return re.search(r"^[0-9a-f]{40}$", printed, re.M)[0]

    def call(self, path, body=None, user="owner", method=None):
        request = urllib.request.Request(
            f"http://{self.host}/api/v1/{path}", None if body is None else json.dumps(body).encode(),
            {"Authorization": f"token {self.tokens[user]}", "Content-Type": "application/json"},
            method=method)
        with urllib.request.urlopen(request) as reply:
            return json.loads(reply.read() or "null")

    def has(self, path, user="owner"):
        try:
            return self.call(path, user=user)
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

    def publish(self, head, code=0, user="bot"):
        """The trusted one."""
        git("checkout", "main")
        done = run("bench-publish", "../artifact.json", "--forge=gitea", "--head", head,
                   "--policy=bench.toml", "--status",
                   code=code, env={**os.environ, "GITHUB_API_URL": f"http://{self.host}/api/v1",
                                   "GITHUB_REPOSITORY": "owner/app", "GITEA_TOKEN": self.least[user]})
        assert self.least[user] not in done.stdout + done.stderr
        return done.stderr

    def comments(self):
        return [comment["body"] for comment in self.call("repos/owner/app/issues/1/comments")
                if comment["user"]["login"] != "forker"]

    def statuses(self, head):
        return [(status["context"], status["status"])
                for status in self.call(f"repos/owner/app/commits/{head}/status")["statuses"] or []]


@pytest.fixture(name="gitea")
def running_gitea(tmp_path):
    gitea = Gitea(tmp_path / "gitea")
    with subprocess.Popen([*gitea.program, "web"], stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: gitea.has("version"))
            yield gitea
        finally:
            server.kill()


@needs("gitea")
def test_fork_gets_one_comment_and_a_status_and_cannot_forge_its_baseline(gitea):
    slow_base = commit({**TIMED, "time.sh": reporting(300)})
    commit(TIMED)
    gitea.call("user/repos", {"name": "app", "private": True, "default_branch": "main"})
    git("push", gitea.remote("owner"), "main")
    gitea.call("repos/owner/app/collaborators/forker", {"permission": "read"}, method="PUT")
    gitea.call("repos/owner/app/collaborators/bot", {"permission": "write"}, method="PUT")
    wait_until(lambda: not gitea.call("repos/owner/app")["empty"])
    gitea.call("repos/owner/app/forks", {}, "forker")
    git("branch", "change")
    slower = gitea.push({"time.sh": reporting(200)})
    git("push", gitea.remote("forker"), f"{commit({'other': ''})}:refs/heads/other")
    git("reset", "--hard", slower)
    # The second puts the first on another page of the list, whose link has the public address.
    for branch in ("change", "other"):
        wait_until(lambda: gitea.has(f"repos/forker/app/branches/{branch}", "forker"))
        gitea.call("repos/owner/app/pulls", {"title": "A change", "head": f"forker:{branch}", "base": "main"},
                   "forker")
    gitea.call("repos/owner/app/issues/1/comments", {"body": "<!-- bench-publish run=9 attempt=9 -->"},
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

    # An admin's token is told everybody's rights.
    fixed = gitea.push({"time.sh": reporting(50)})
    gitea.measure(fixed)
    gitea.publish(fixed, user="owner")
    assert ["50% faster" in body for body in gitea.comments()] == [True]

    write("../artifact.json", honest)
    assert "the artifact is for the head" in gitea.publish(fixed, code=64)
    assert "skipped: no open pull request" in gitea.publish(slower)
    Path("../artifact.json").unlink()
    gitea.publish(fixed)
    assert "no result" in gitea.comments()[0] and gitea.statuses(fixed) == [("benchpair/main", "error")]


@pytest.mark.parametrize("variables, words", [({}, "must be HTTPS"), ({"GITEA_ACTIONS": "true"}, "no reply")])
def test_plain_http_to_a_host_is_taken_from_the_forges_own_runner_alone(variables, words):
    with socket.socket() as closed:
        closed.bind(("127.0.0.2", 0))
        address = f"http://127.0.0.2:{closed.getsockname()[1]}/api/v1"
        done = run("bench-publish", "absent.json", "--forge=gitea", "--head", "1" * 40, code=(3, 64), env={
            **os.environ, **variables, "GITHUB_API_URL": address, "GITHUB_REPOSITORY": "o/r",
            "GITEA_TOKEN": "secret", "no_proxy": "*"})
    assert words in done.stderr
