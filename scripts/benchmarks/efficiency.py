"""Precision for the time spent: hyperfine, consecutive pairs and the default pairing.

Each compares a program with itself, so any change that it reads is error.
"""

import json
import multiprocessing
import os
import random
import time
from pathlib import Path
from typing import Any

import numpy as np

from .tools import BIN, CPUS, WORKLOAD, Reading, compare, cost_of, on_each_cpu, steps_for

ROUNDS = 20
# What a process that does nothing takes.
START_MS = 0.3
# The folder of another release's executables, whose default pairing then runs beside ours.
EARLIER = os.environ.get("BENCHPAIR_EARLIER")
TOOLS = ("hyperfine", "consecutive", *(["earlier"] if EARLIER else []), "auto")


def programs() -> dict[str, str]:
    Path("numbers.txt").write_text("".join(f"{i}\n" for i in range(45000)))
    Path("sum.c").write_text("int twice(int n) { return 2 * n; }\n")
    query = ("with recursive c(x) as (select 1 union all select x + 1 from c where x < 25000)"
             " select sum(x * x % 7) from c")
    return {
        "Node": "node -e 0",
        "gzip": "gzip -6 -c numbers.txt",
        "C compile": "gcc -O2 -S -o /dev/null sum.c",
        "Python": "/usr/bin/python3 -S -c 'd = {str(i % 5000): i * i for i in range(25000)}'",
        "sqlite3": f"sqlite3 :memory: '{query}'",
    }


def with_hyperfine(command: str, runs: int) -> Reading:
    export = Path(f"{command.split()[0].split('/')[-1]}.json")
    cost = cost_of("hyperfine", "-N", "-w", 2, "-r", runs, "--export-json", export, command, command)
    base, head = (result["mean"] for result in json.loads(export.read_text())["results"])
    return Reading("", "", head / base - 1, cost.seconds)


def measure(command: str, *more_flags: str, runs: int = 20) -> dict[str, list[Reading]]:
    budget = f"--budget={0.95 * with_hyperfine(command, runs).seconds}"
    readings: dict[str, list[Reading]] = {tool: [] for tool in TOOLS}
    for index in range(ROUNDS):
        for tool in TOOLS[index % len(TOOLS):] + TOOLS[:index % len(TOOLS)]:
            pairing = "--pairing=" + ("consecutive" if tool == "consecutive" else "auto")
            folder = Path(EARLIER) if EARLIER and tool == "earlier" else BIN
            readings[tool].append(
                with_hyperfine(command, runs) if tool == "hyperfine"
                else compare(command, command, pairing, budget, *more_flags, programs=folder))
    return readings


def resampled_efficiency(readings: list[Reading]) -> Any:
    """1 / (mean squared error × seconds): first as observed, then in 2,000 resamples of rounds."""
    draws = np.random.default_rng(1).integers(ROUNDS, size=(2001, ROUNDS))
    draws[0] = np.arange(ROUNDS)
    errors = np.array([reading.change ** 2 for reading in readings])[draws]
    seconds = np.array([reading.seconds for reading in readings])[draws]
    return 1 / (errors.mean(axis=1) * seconds.mean(axis=1))


def with_interval(ratios: Any) -> str:
    low, high = np.quantile(ratios[1:], [0.025, 0.975])
    digits = 0 if ratios[0] >= 20 else 1
    return f"{ratios[0]:.{digits}f} [{low:.{digits}f}, {high:.{digits}f}]"


def show(results: dict[str, dict[str, list[Reading]]]) -> None:
    header = ["Program", *TOOLS, "Rounds in lockstep", *(f"auto ÷ {tool}" for tool in TOOLS[:-1])]
    print("RMS error (worst round) and time\n\n|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    logs: dict[str, list[Any]] = {tool: [] for tool in TOOLS[:-1]}
    for name, readings in results.items():
        cells = [name]
        for series in readings.values():
            error = np.sqrt(np.mean([reading.change ** 2 for reading in series]))
            worst = max(abs(reading.change) for reading in series)
            seconds = np.mean([each.seconds for each in series])
            cells.append(f"{error:.2%} ({worst:.1%}) in {seconds:.1f} s")
        cells.append(str(sum(reading.pairing == "lockstep" for reading in readings["auto"])))
        for tool, found in logs.items():
            ratios = resampled_efficiency(readings["auto"]) / resampled_efficiency(readings[tool])
            found.append(np.log(ratios))
            cells.append(with_interval(ratios))
        print("|", " | ".join(cells), "|")
    means = (with_interval(np.exp(np.mean(found, axis=0))) for found in logs.values())
    print("| Geometric mean |" + " |" * (len(TOOLS) + 1), " | ".join(means), "|")


def idle() -> None:
    show({name: measure(command) for name, command in programs().items()})


def short_commands() -> None:
    """hyperfine gets as many runs as fill a second, since 20 would be over before benchpair's checks."""
    show({f"{ms} ms": measure(f"{WORKLOAD} spin {steps_for(ms - START_MS)}", runs=500 // ms)
          for ms in (1, 5)})


def be_a_neighbour(parent: int) -> None:
    """Copies memory for 0.1 s and rests for 0.3 s, on average, on whichever CPU it is given."""
    chance = random.Random(1)
    memory = bytearray(16 << 20)
    while os.getppid() == parent:
        os.sched_setaffinity(0, [chance.choice(CPUS)])
        until = time.monotonic() + chance.expovariate(1 / 0.1)
        while time.monotonic() < until:
            bytes(memory)
        time.sleep(chance.expovariate(1 / 0.3))


def with_neighbour() -> None:
    """Two programs are measured at a time, so each also has the other for a neighbour."""
    neighbour = multiprocessing.Process(target=be_a_neighbour, args=[os.getpid()], daemon=True)
    neighbour.start()
    try:
        commands = programs()
        show(dict(zip(commands, on_each_cpu(measure, commands.values()))))
    finally:
        neighbour.kill()
