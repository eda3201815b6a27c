"""The time and memory of the tools themselves, each beside its yardstick."""

import json
import random
import subprocess
import time
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from .tools import BIN, ROOT, Cost, cost_of


def side_by_side(rounds: int, *commands: tuple[object, ...]) -> list[Cost]:
    """The median cost of each command, over rounds in which they alternate."""
    table = [[cost_of(*command) for command in commands] for _ in range(rounds)]
    for row in table:
        if any(cost.code > 2 for cost in row):
            raise RuntimeError(f"one of {commands} failed: {row}")
    return [Cost(median(cost.seconds for cost in costs), median(cost.user_seconds for cost in costs),
                 max(cost.mebibytes for cost in costs), 0)
            for costs in zip(*table)]


def show_growth(what: str, small: Cost, large: Cost) -> None:
    print(f"{what}: {small.seconds:.2f} s and {small.mebibytes:.0f} MiB, then {large.seconds:.2f} s"
          f" and {large.mebibytes:.0f} MiB (×{large.seconds / small.seconds:.1f} and"
          f" ×{large.mebibytes / small.mebibytes:.1f})")


def frozen_artifact(protocol: str) -> Any:
    return json.loads((ROOT / "test" / "frozen" / f"v2-{protocol}.json").read_text())


def sampling() -> None:
    ours, theirs = side_by_side(
        11,
        (BIN / "bench-run", "true", "--trials=1", "--runs=1995", "--output=true.json"),
        ("hyperfine", "-N", "-r", 4000, "true"))
    print(f"A sample of `true`, start-up and analysis included: {ours.seconds * 250:.0f} µs;"
          f" hyperfine -N {theirs.seconds * 250:.0f} µs (×{ours.seconds / theirs.seconds:.2f})")


def random_sample() -> Any:
    return {"values": [random.gauss(10, 0.5), random.gauss(10, 0.5), 4e6]}


def analysis() -> None:
    for protocol, rounds in (("blocks", 3), ("trials", 11)):
        artifact = frozen_artifact(protocol)
        scenario = artifact["scenarios"][0]
        for samples in (100_000, 1_000_000):
            scenario["pairs"] = [
                {"first": ("base", "head")[i % 2], "trial": i % 8, "seconds": 0.02,
                 "base": random_sample(), "head": random_sample()}
                for i in range(samples // 2)]
            Path(f"{samples}.json").write_text(json.dumps(artifact))
        commands = ((BIN / "bench-analyze", f"{n}.json") for n in (10**5, 10**6))
        costs = side_by_side(rounds, *commands)
        show_growth(f"Analysis under {protocol} of 100,000 samples, then a million", *costs)
        # A virtual machine can charge much more for memory that it has not touched lately.
        print(f"  in user time alone: ×{costs[1].user_seconds / costs[0].user_seconds:.1f}")


def max_t_in_numpy(blocks: Any) -> float:
    chance = np.random.default_rng(1)
    orders = blocks[:10], blocks[10:]
    estimate = (orders[0].mean(axis=0) + orders[1].mean(axis=0)) / 2
    maxima = []
    for _ in range(200):
        drawn = [order[chance.integers(10, size=(500, 10))] for order in orders]
        shift = (drawn[0].mean(axis=1) + drawn[1].mean(axis=1)) / 2 - estimate
        error = np.sqrt((drawn[0].var(axis=1, ddof=1) + drawn[1].var(axis=1, ddof=1)) / 10) / 2
        maxima.append(np.abs(shift / error).max(axis=1))
    return float(np.quantile(maxima, 0.95))


def resampling() -> None:
    blocks = np.random.default_rng(0).normal(size=(20, 64))
    text = "\n".join(" ".join(map(str, row)) for row in blocks)
    ours, theirs = [], []
    for _ in range(5):
        done = subprocess.run(["/usr/bin/time", "-f%M", BIN / "max-t-benchmark"], input=text,
                              text=True, capture_output=True, check=True)
        seconds, critical = map(float, done.stdout.split())
        ours.append(seconds)
        start = time.perf_counter()
        their_critical = max_t_in_numpy(blocks)
        theirs.append(time.perf_counter() - start)
    print(f"100,000 max-T resamples of 20 blocks by 64 endpoints: {median(ours):.3f} s in"
          f" {int(done.stderr) / 1024:.0f} MiB; NumPy {median(theirs):.2f} s"
          f" (×{median(theirs) / median(ours):.1f}); critical values {critical:.2f} and"
          f" {their_critical:.2f}")


def corpus() -> None:
    lines = (f"calc({random.getrandbits(40)}px + {i})\n" for i in range(1_000_000))
    Path("corpus.txt").write_text("".join(lines))
    ours, theirs = side_by_side(
        5, (BIN / "bench-run", "corpus", "diverge", "--corpus=corpus.txt", "cat", "cat"),
        ("sort", "-u", "corpus.txt"))
    print(f"`diverge` on a million lines: {ours.seconds:.2f} s in {ours.mebibytes:.0f} MiB;"
          f" sort -u {theirs.seconds:.2f} s (×{ours.seconds / theirs.seconds:.1f})")


def saved_results() -> None:
    for count in (400, 2000):
        for side in ("base", "head"):
            Path(f"{side}{count}.txt").write_text("".join(
                f"BenchmarkCase{i}-2\t1000\t{random.gauss(500, 5):.1f} ns/op\n"
                for i in range(count) for _ in range(10)))
    costs = side_by_side(5, *((BIN / "bench-analyze", f"--base=base{n}.txt", f"--head=head{n}.txt")
                              for n in (400, 2000)))
    show_growth("Saved results of 400 benchmarks, then 2,000", *costs)


def history() -> None:
    artifact = frozen_artifact("blocks")
    for count in (100, 1000):
        Path(f"history{count}").mkdir()
        for i in range(count):
            artifact["provenance"]["base"]["tree"] = f"{i:040x}"
            artifact["provenance"]["head"]["tree"] = f"{i + 1:040x}"
            Path(f"history{count}/{i}.json").write_text(json.dumps(artifact))
    costs = side_by_side(3, *((BIN / "bench-analyze", "--history", f"history{n}")
                              for n in (100, 1000)))
    show_growth("History of 100 artifacts, then 1,000", *costs)


def everything() -> None:
    for part in (sampling, analysis, resampling, corpus, saved_results, history):
        part()
