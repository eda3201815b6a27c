"""Running the programs under measurement, and reading what they give."""

import json
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from queue import Queue
from typing import Any, Callable, Iterable, TypeVar

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("BENCHPAIR_BIN", ROOT / "build" / "bin"))
WORKLOAD = BIN / "workload"
CPUS = sorted(os.sched_getaffinity(0))[-2:]

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class Cost:
    seconds: float
    user_seconds: float
    mebibytes: float
    code: int


@dataclass
class Reading:
    """What one bench-run made of its one scenario."""

    verdict: str
    pairing: str
    change: float
    seconds: float


def cost_of(*command: object) -> Cost:
    """GNU time stands between, or the peak memory would start at this process's."""
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "-q", "-f%U %M", "-o", report.name, *map(str, command)],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
        seconds = time.perf_counter() - start
        user_seconds, kibibytes = map(float, report.read().split())
        return Cost(seconds, user_seconds, kibibytes / 1024, done.returncode)


def analysis_of(*arguments: object) -> Any:
    command = [str(BIN / "bench-analyze"), "--format=json", *map(str, arguments)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def compare(base: str, head: str, *flags: str, programs: Path = BIN) -> Reading:
    with tempfile.TemporaryDirectory() as folder:
        artifact = Path(folder) / "artifact.json"
        # The time is that of the verdict. An earlier release has no such flag.
        quiet = ["--explain=never"] if programs == BIN else []
        cost = cost_of(programs / "bench-run", base, head, "--output", artifact, *quiet, *flags)
        scenario = analysis_of(artifact)["scenarios"][0]
    if scenario["verdict"] == "failure":
        raise RuntimeError(scenario["failure"])
    gated = next(endpoint for endpoint in scenario["endpoints"] if endpoint["gated"])
    return Reading(scenario["verdict"], scenario["pairing"], gated["estimate"] - 1, cost.seconds)


def on_each_cpu(work: Callable[[Item, str], Result], items: Iterable[Item]) -> list[Result]:
    """Calls `work(item, --cpu flag)` on two CPUs at once, so each run has a busy neighbour."""
    free: Queue[int] = Queue()
    for cpu in CPUS:
        free.put(cpu)

    def on_a_free_cpu(item: Item) -> Result:
        cpu = free.get()
        try:
            return work(item, f"--cpu={cpu}")
        finally:
            free.put(cpu)

    with ThreadPoolExecutor(len(CPUS)) as pool:
        return list(pool.map(on_a_free_cpu, items))


def steps_for(milliseconds: float, step: str = "spin", trial: int = 20000) -> int:
    """How many of a workload's steps take that long."""
    def fastest(count: int) -> float:
        return min(cost_of(WORKLOAD, *step.split(), count).seconds for _ in range(7))

    return max(1, round(milliseconds / 1000 * trial / (fastest(trial) - fastest(0))))
