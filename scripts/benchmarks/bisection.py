"""How often bisection finds a planted +10% among 32 commits, one of which does not build."""

import random
import subprocess
import time
from pathlib import Path

from .tools import BIN, WORKLOAD, on_each_cpu, steps_for

SUITE = """build = "cp work built"
[[scenario]]
name = "work"
command = "xargs -a built {workload} spin"
"""


def finds_the_culprit(seed: int, cpu: str, work: int) -> bool:
    folder = Path(f"bisection{seed}")
    folder.mkdir()

    def run(*command: str) -> str:
        return subprocess.run(command, cwd=folder, text=True, capture_output=True).stdout

    chance = random.Random(seed)
    culprit = chance.choice([*range(2, 15), *range(18, 32)])
    run("git", "init")
    (folder / "bench.toml").write_text(SUITE.format(workload=WORKLOAD))
    for commit in range(33):
        (folder / "note").write_text(str(commit))
        (folder / "work").write_text(str(round(work * (1.1 if commit >= culprit else 1))))
        # The first that a search tries.
        if commit == 16:
            (folder / "work").unlink()
        run("git", "add", "--all")
        run("git", "-c", "user.name=benchpair", "-c", "user.email=benchpair@example.com",
            "commit", "--message", f"change {commit}.")
    report = run(str(BIN / "bench-run"), "--bisect", "HEAD~32..HEAD", cpu)
    return any(line.startswith("The culprit") and line.endswith(f"change {culprit}.")
               for line in report.splitlines())


def planted() -> None:
    work = steps_for(20)
    start = time.monotonic()
    found = on_each_cpu(lambda seed, cpu: finds_the_culprit(seed, cpu, work), range(10))
    print(f"The culprit was found in {sum(found)} runs of 10, all in {time.monotonic() - start:.0f} s")
