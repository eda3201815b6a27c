#!/usr/bin/env python3
"""Prints benchpair's figure for each benchmark of a suite beside that of its harness's own run.

    scripts/agreement.py go 'go test -bench Parse'
    scripts/agreement.py jmh 'java -jar benchmarks.jar' -f 1 -w 1s -r 1s

Run it in the project's folder. Further words go to the harness's own runs alone. The two take turns,
benchpair three times and the harness four, and each one's figure is its median. How far the harness's
odd runs are from its even ones shows what the machine allows. A wide threshold ends our runs early, and
changes no figure. BENCHPAIR_RUNS sets our runs, and BENCHPAIR_BIN names the folder of the executables.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.tools import BIN, analysis_of

NEAR = 1.15
ROUNDS = int(os.environ.get("BENCHPAIR_RUNS", 3))
# What makes each harness save its results in {}. Go prints them, and Criterion reads a variable.
SAVING = {"go": "-run=^$", "google-benchmark": "--benchmark_out={} --benchmark_out_format=json",
          "pytest-benchmark": "--benchmark-json={}", "criterion": "", "jmh": "-rf json -rff {}",
          "pyperf": "--output={}", "vitest": "--outputJson={}"}


def scenario_of(*arguments: object) -> Any:
    analysis = analysis_of(*arguments)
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


def our_run(measure: str, command: str, artifact: Path) -> dict[str, Any]:
    subprocess.run([BIN / "bench-run", command, command, f"--measure={measure}", "--explain=never",
                    "--layouts=1", "--threshold=50%", "--output", artifact], stdout=sys.stderr, check=False)
    return figures_of(scenario_of(artifact))


def main(measure: str, command: str, *more: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        words = [*shlex.split(command), *more]
        own, ours = [own_run(measure, words, Path(folder, "first"))], []
        for index in range(ROUNDS):
            ours.append(our_run(measure, command, Path(folder, f"{index}.json")))
            own.append(own_run(measure, words, Path(folder, str(index))))

    print("| Benchmark | Its harness | Even runs ÷ odd | benchpair | ÷ harness | Each run | Finding |")
    print("|---" * 7 + "|")
    near = steady = wrong = 0
    for name in own[0]:
        found = [run[name] for run in ours if name in run]
        if not found:
            print(f"| {name} | | | not measured | | | |")
            continue
        series = [run[name] for run in own]
        theirs, drift = median(series), median(series[1::2]) / median(series[::2])
        ratios = [each["base"]["mean"] / theirs for each in found]
        findings = [each["reason"] if each["doubt"] == "audit" else "" for each in found]
        near += is_within(median(ratios), NEAR)
        steady += is_within(drift, NEAR)
        wrong += not all(is_within(ratio, 2) or finding for ratio, finding in zip(ratios, findings))
        print(f"| {name} | {theirs:.4g} {found[0]['unit']} | {drift:.2f} | {median(ratios) * theirs:.4g}"
              f" | {median(ratios):.2f} | {' '.join(f'{ratio:.2f}' for ratio in ratios)}"
              f" | {max(findings)} |")
    print(f"\nOf {len(own[0])} benchmarks, {near} agree within 15%, and {wrong} are off by a factor of two"
          f" in some run without a finding. The harness agrees with itself on {steady}.")


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in SAVING:
        sys.exit(__doc__)
    main(*sys.argv[1:])
