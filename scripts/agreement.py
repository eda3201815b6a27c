#!/usr/bin/env python3
"""Prints benchpair's figure for each benchmark of a suite beside that of its harness's own run.

    scripts/agreement.py go 'go test -bench Parse'
    scripts/agreement.py jmh 'java -jar benchmarks.jar' -f 1 -w 1s -r 1s

Run it in the project's folder. Further words go to the harness's own runs alone. The harness runs
before and after benchpair, and its figure is the geometric mean of the two; how far those are apart
shows what the machine allows. BENCHPAIR_BIN names the folder of the executables.
"""

import json
import math
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

BIN = Path(os.environ.get("BENCHPAIR_BIN", Path(__file__).resolve().parents[1] / "build" / "bin"))
NEAR = 1.15
# What makes each harness save its results in {}. Go prints them, and Criterion reads a variable.
SAVING = {"go": "-run=^$", "google-benchmark": "--benchmark_out={} --benchmark_out_format=json",
          "pytest-benchmark": "--benchmark-json={}", "criterion": "", "jmh": "-rf json -rff {}",
          "pyperf": "--output={}", "vitest": "--outputJson={}"}


def scenario_of(*arguments: object) -> Any:
    command = [str(BIN / "bench-analyze"), "--format=json", *map(str, arguments)]
    analysis = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    if analysis["verdict"] == "failure":
        sys.exit(str(analysis["failures"] or analysis["scenarios"][0]["failure"]))
    return analysis["scenarios"][0]


def figures_of(scenario: Any) -> dict[str, Any]:
    """By name, without the number of CPUs that Go adds."""
    return {re.sub(rf"(\.Benchmark.*)-{len(os.sched_getaffinity(0))}$", r"\1", each["name"]): each
            for each in scenario["endpoints"] if each["gated"] and each["base"]}


def own_run(measure: str, words: list[str], results: Path) -> dict[str, float]:
    words = words + [word.format(results) for word in SAVING[measure].split()]
    if measure == "go" and not any(word.startswith("-bench") for word in words):
        words.append("-bench=.")
    output = subprocess.run(words, stdout=subprocess.PIPE, check=True,
                            env={**os.environ, "CRITERION_HOME": str(results)}).stdout
    if measure == "go":
        results.write_bytes(output)
    return {name: each["base"]["mean"]
            for name, each in figures_of(scenario_of("--base", results, "--head", results)).items()}


def is_within(ratio: float, factor: float) -> bool:
    return 1 / factor <= ratio <= factor


def main(measure: str, command: str, *more: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        artifact = Path(folder, "artifact.json")
        words = [*shlex.split(command), *more]
        before = own_run(measure, words, Path(folder, "before"))
        subprocess.run([BIN / "bench-run", command, command, f"--measure={measure}", "--explain=never",
                        "--layouts=1", "--output", artifact], stdout=sys.stderr, check=False)
        ours = figures_of(scenario_of(artifact))
        after = own_run(measure, words, Path(folder, "after"))

    print("| Benchmark | Its harness | Second run ÷ first | benchpair | ÷ harness | Finding |")
    print("|---" * 6 + "|")
    near = steady = wrong = 0
    for name in before:
        if name not in ours:
            print(f"| {name} | | | not measured | | |")
            continue
        figure, theirs = ours[name]["base"]["mean"], math.sqrt(before[name] * after[name])
        finding = ours[name]["reason"] if ours[name]["doubt"] == "audit" else ""
        near += is_within(figure / theirs, NEAR)
        steady += is_within(after[name] / before[name], NEAR)
        wrong += not (is_within(figure / theirs, 2) or finding)
        print(f"| {name} | {theirs:.4g} {ours[name]['unit']} | {after[name] / before[name]:.2f}"
              f" | {figure:.4g} | {figure / theirs:.2f} | {finding} |")
    print(f"\nOf {len(before)} benchmarks, {near} agree within 15%, and {wrong} are off by a factor of two"
          f" without a finding. The harness agrees with itself on {steady}.")


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in SAVING:
        sys.exit(__doc__)
    main(*sys.argv[1:])
