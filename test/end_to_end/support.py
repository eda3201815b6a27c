"""What the tests of the real executables share."""

import fcntl
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BENCHPAIR_BUILD", ROOT / "build"))
PROGRAMS = ROOT / "test" / "programs"
FROZEN = ROOT / "test" / "frozen"
REFERENCES = ROOT.parent / "shared" / "formats"
needs_references = pytest.mark.skipif(not REFERENCES.exists(), reason="no reference files")

# Three pairs and no verdict, for tests of what is recorded.
QUICK = ("--trials=1", "--runs=3")
# On one CPU, its optimising compiler takes much of the time in which a JVM starts.
QUICK_JVM = "-XX:TieredStopAtLevel=1"
HOSTILE = ("@someone #1 a|b `c`\n::error::x ##[error]y <img src=x onerror=alert(1)>"
           " [l](http://127.0.0.1/) ![i](/i) \\| \x1b[31m é")


def run(*command, code=0, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          timeout=600, **options)
    assert done.returncode in (code if isinstance(code, tuple) else [code]), (
        f"exit {done.returncode}\n{done.stdout}\n{done.stderr}")
    return done


def bench_run(*arguments, **options):
    return run("bench-run", *arguments, "--output", Path.cwd().parent / "artifact.json", **options)


def artifact():
    """Of the last `bench_run`."""
    return json.loads(Path("../artifact.json").read_text())


def analysis(*arguments):
    done = run("bench-analyze", "--format=json", *(arguments or ["../artifact.json"]),
               code=(0, 1, 2, 3))
    return json.loads(done.stdout)


def details():
    """The last `bench_run`'s report, with its method."""
    return run("bench-analyze", "--verbose", "--report-only", "../artifact.json").stdout


def endpoints(scenario):
    return {endpoint["name"]: endpoint for endpoint in scenario["endpoints"]}


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def git(*arguments):
    return run("git", *arguments).stdout.strip()


def commit(files, message="change"):
    if not Path(".git").exists():
        git("init", "--initial-branch=main")
    for name, content in files.items():
        write(name, content)
    git("add", "--all")
    git("commit", "--allow-empty", "--message", message)
    return git("rev-parse", "HEAD")


def pull_request(base_files, head_files):
    """Checks out the test merge, and returns the baseline, the head and the merge."""
    commit(base_files)
    git("checkout", "-b", "change")
    head = commit(head_files)
    git("checkout", "main")
    base = commit({"unrelated": "main moved on"})
    git("checkout", "--detach")
    git("merge", "--no-ff", "--no-edit", head)
    return base, head, git("rev-parse", "HEAD")


def reporting(milliseconds):
    """A shell script that says how long it took, which no noise can change."""
    return f"echo '{{\"wallMs\":{milliseconds}}}'\n"


def synthetic(ratio=1.0, name="work", noise=0.001, blocks=None):
    """What `bench-run` writes for a command, with a head that is `ratio` times as slow.

    That is lockstep under `sequential`, with a pilot and an audit, unless there are `blocks`.
    """
    made = json.loads((FROZEN / "v4-sequential.json").read_text())
    made.update(warnings=[], noise=[])
    scenario = made["scenarios"][0]
    scenario["name"] = name
    if blocks:
        decision = json.loads((FROZEN / "v4-blocks.json").read_text())["scenarios"][0]["decision"]
        scenario["decision"] = {**decision, "pairing": "consecutive", "gates": [{"metric": "wall"}]}
        scenario["pairs"] = [{"first": ("base", "head")[i % 2]} for i in range(blocks)]
    for place, pair in enumerate(scenario["pairs"]):
        # They use up the budget.
        pair["seconds"] = 0.55
        spread = 1 if pair.get("phase") else 1 + noise * (place % 5 - 2)
        for side, ms in (("base", 100), ("head", 100 * ratio * spread)):
            pair[side] = {"values": [[] if pair.get("lockstep") else ms, ms, 1e6],
                          "spans": [{"timedMs": ms, "ownMs": ms}]}
    return made


def is_locked(path):
    """Whether any process of a workload that did `hold` or `daemon` is still there."""
    with open(path, "a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {missing}")


# A project whose benchmark reports the time that is in a file.
TIMED = {"bench.toml": 'measure = "report"\ncommand = "sh time.sh"\nexplain = "never"\n',
         "time.sh": reporting(100)}
