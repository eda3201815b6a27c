"""GitHub's API for one repository with one pull request, and its artifact storage."""

import hashlib
import io
import json
import os
import re
import zipfile

import pytest

from loopback import Server
from support import run, synthetic, write

OLD, BASE, TIP, HEAD, MERGE, OTHER, BASE_TREE, MERGE_TREE = (digit * 40 for digit in "12345678")
TOKEN = "token-for-tests"
RUN = 2 ** 40
BOT = "github-actions[bot]"
WORKFLOW = ".github/workflows/benchmark.yml"


def report(ratio=1.0, name="work", noise=0.001, blocks=None, **claims):
    made = synthetic(ratio, name, noise, blocks)
    provenance = made["provenance"]
    provenance.update(baseSha=BASE, headSha=HEAD, mergeSha=MERGE, repository="org/repo", dirty=False,
                      repositoryId=1, prNumber=7, runId=RUN, runAttempt=2)
    provenance.update(claims)
    provenance["base"]["tree"], provenance["head"]["tree"] = BASE_TREE, MERGE_TREE
    return made


def zipped(entries):
    """Streamed, as GitHub's are: the sizes follow the data."""
    class Unseekable(io.BytesIO):
        def seek(self, *_):
            raise OSError

    stream = Unseekable()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries:
            archive.writestr(name, content if isinstance(content, str) else json.dumps(content))
    return stream.getvalue()


class GitHub:
    def __init__(self):
        self.api = Server(self.answer)
        self.storage = Server(lambda request: (200, self.blobs[int(request.path[1:])]))
        self.prefix = ""
        self.event_attempt = 2
        self.run = {
            "id": RUN, "workflow_id": 5, "path": WORKFLOW, "event": "pull_request",
            "status": "completed", "conclusion": "success", "run_number": 163, "run_attempt": 2,
            "head_sha": HEAD, "head_branch": "topic/x", "repository": {"id": 1},
            "head_repository": {"id": 1, "owner": {"login": "org"}}, "pull_requests": []}
        self.pull = {
            "number": 7, "state": "open", "locked": False, "mergeable": True,
            "merge_commit_sha": MERGE, "head": {"sha": HEAD, "ref": "topic/x", "repo": {"id": 1}},
            "base": {"ref": "release/1", "repo": {"id": 1}}}
        self.tip = BASE
        self.commits = {OLD: (OLD, []), BASE: (BASE_TREE, [OLD]), TIP: (TIP, [BASE]),
                        HEAD: (HEAD, [OLD]), MERGE: (MERGE_TREE, [BASE, HEAD])}
        self.artifacts, self.blobs, self.comments = [], {}, []
        # By commit, the newest first.
        self.statuses = {}
        self.other_runs = []
        self.other_artifacts = {}
        # The name of the workflow file's blob, by commit.
        self.workflow_blobs = {}
        # What a comparison lists as changed, by its two commits.
        self.files = {}
        # Sees each request first, and may answer it.
        self.intercept = lambda request: None
        self.upload(report())

    def upload(self, content, name="bench-results", **fields):
        blob = content if isinstance(content, bytes) else zipped([("benchpair.json", content)])
        number = fields.get("id", 100 + len(self.blobs))
        self.blobs[number] = blob
        self.artifacts.append({"id": number, "name": name, "size_in_bytes": 1, "expired": False,
                               "digest": "sha256:" + hashlib.sha256(blob).hexdigest(), **fields})

    def replace(self, content, **fields):
        self.artifacts.clear()
        self.upload(content, **fields)

    def comment(self, body, login=BOT):
        self.comments.append({"id": len(self.comments) + 1, "body": body,
                              "user": {"login": login} if login else None})

    def ancestors(self, sha):
        return [sha] + [each for parent in self.commits[sha][1] for each in self.ancestors(parent)]

    def page(self, request, path, items, wrap=lambda items: items):
        size, page = int(request.query.get("per_page", 30)), int(request.query.get("page", 1))
        link = f"<{self.api.url}{self.prefix}/repositories/1/{path}?per_page={size}&page={page + 1}>"
        headers = {"Link": f'{link}; rel="next", {link}; rel="last"'}
        return 200, wrap(items[(page - 1) * size:page * size]), (
            headers if page * size < len(items) else {})

    def answer(self, request):
        if intercepted := self.intercept(request):
            return intercepted
        if request.path == f"{self.prefix}/user":
            return 403, {"message": "Resource not accessible by integration"}
        found = re.fullmatch(f"{self.prefix}/(?:repos/org/repo|repositories/1)/(.*)", request.path)
        serve = self.read if request.method == "GET" else self.store
        return (found and serve(request, found[1])) or (404, {"message": "Not Found"})

    def store(self, request, path):
        if path.startswith("statuses/"):
            if len(request.json["description"]) > 140:
                return 422, {}
            self.statuses.setdefault(path[9:], []).insert(0, request.json)
            return 201, {}
        if path == "issues/7/comments":
            self.comment(request.json["body"])
            return 201, self.comments[-1]
        for comment in self.comments:
            if path == f"issues/comments/{comment['id']}":
                comment["body"] = request.json["body"]
                return 200, comment

    def read(self, request, path):
        last = path.rsplit("/", 1)[-1]
        runs = [self.run, *self.other_runs]
        plain = {**{f"actions/runs/{run['id']}": run for run in runs}, "pulls/7": self.pull,
                 "actions/workflows/benchmark.yml": {"id": 5, "path": WORKFLOW},
                 "actions/workflows/second.yml": {"id": 6, "path": ".github/workflows/second.yml"},
                 "actions/workflows/5/runs": {"workflow_runs": runs},
                 "git/ref/heads/release/1": {"object": {"sha": self.tip}}}
        if path in plain:
            return 200, plain[path]
        if last == "statuses":
            return self.page(request, path, self.statuses.get(path.split("/")[1], []))
        for number, artifacts in {**self.other_artifacts, self.run["id"]: self.artifacts}.items():
            if path == f"actions/runs/{number}/artifacts":
                return self.page(request, path, artifacts, lambda items: {"artifacts": items})
        if path == f"contents/{WORKFLOW}" and request.query["ref"] in self.workflow_blobs:
            return 200, {"sha": self.workflow_blobs[request.query["ref"]]}
        if path == "issues/7/comments":
            return self.page(request, path, self.comments)
        if path == "pulls":
            return 200, [self.pull] if request.query["head"] == "org:topic/x" else []
        if last == "zip":
            return 302, b"", {"Location": f"{self.storage.url}/{path.split('/')[2]}?signature=s3"}
        if path.startswith("git/commits/") and last in self.commits:
            tree, parents = self.commits[last]
            return 200, {"tree": {"sha": tree}, "parents": [{"sha": sha} for sha in parents]}
        if path.startswith("compare/"):
            one, two = last.split("...")
            common = next(sha for sha in self.ancestors(one) if sha in self.ancestors(two))
            status = {two: "behind", one: "identical" if one == two else "ahead"}
            return 200, {"status": status.get(common, "diverged"),
                         "merge_base_commit": {"sha": common}, "files": self.files.get((one, two))}

    def environment(self):
        event = {"workflow_run": {**self.run, "run_attempt": self.event_attempt}}
        return {**os.environ, "GITHUB_API_URL": self.api.url + self.prefix, "GITHUB_TOKEN": TOKEN,
                "GITHUB_REPOSITORY": "org/repo", "GITHUB_REPOSITORY_ID": "1",
                "GITHUB_SERVER_URL": self.api.url, "GITHUB_ACTOR": "maintainer",
                "GITHUB_EVENT_PATH": str(write("../event.json", event)),
                "GITHUB_STEP_SUMMARY": "../summary.md"}

    def call(self, *arguments, code=0, **variables):
        """Runs bench-publish, and checks what must hold in every case."""
        self.api.requests.clear()
        done = run("bench-publish", *arguments, code=code, env={**self.environment(), **variables})
        assert TOKEN not in done.stdout + done.stderr and "signature" not in done.stderr
        assert all(line.startswith("bench-publish: ") for line in done.stderr.splitlines())
        assert "##[" not in done.stdout + done.stderr
        assert not any("Authorization" in request.headers for request in self.storage.requests)
        for request in self.api.requests:
            assert request.headers["Authorization"] == f"Bearer {TOKEN}"
            assert request.headers["X-GitHub-Api-Version"] == "2022-11-28"
            assert request.headers["User-Agent"] == "bench-publish"
        return done

    def publish(self, *arguments, code=0):
        return self.call("--workflow", "benchmark.yml", *arguments, code=code)

    def writes(self):
        return [request for request in self.api.requests if request.method != "GET"]

    def published(self, method="POST"):
        """Expects exactly one write, and returns its body."""
        self.publish()
        assert [request.method for request in self.writes()] == [method]
        return self.writes()[0].json["body"]

    def silent(self, reason, code):
        assert reason in self.publish("--status", code=code).stderr
        assert self.api.requests and not self.writes()

    def skips(self, reason):
        self.silent(f"skipped: {reason}", 0)

    def refuses(self, reason):
        self.silent(reason, 64)


@pytest.fixture(name="github")
def github_fixture():
    github = GitHub()
    yield github
    github.api.close()
    github.storage.close()
