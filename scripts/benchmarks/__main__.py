"""Runs the named parts, or all of them, in a scratch folder."""

import os
import sys
import tempfile

from . import (after_init, bisection, costs, efficiency, explain, harnesses, heap, layouts, projects,
               reach, self_timed, truth)

PARTS = {
    "costs": costs.everything,
    "efficiency": efficiency.idle,
    "efficiency-with-neighbour": efficiency.with_neighbour,
    "short-commands": efficiency.short_commands,
    "known-changes": truth.known_changes,
    "false-alarms": truth.false_alarms,
    "hidden-regressions": truth.hidden_regressions,
    "bisection": bisection.planted,
    "css-calc": self_timed.css_calc,
    "google-benchmark": self_timed.google_benchmark,
    "go": self_timed.go,
    "pytest-benchmark": self_timed.pytest_benchmark,
    "one-of-two": harnesses.one_of_two,
    "after-init": after_init.one_of_two,
    "three-of-200": reach.three_of_200,
    "planted": reach.planted,
    "python-worker": self_timed.python_worker,
    "timed-part": self_timed.timed_part,
    "layouts": layouts.neutral_and_real,
    "layouts-cost": layouts.cost,
    "explain": explain.tripled_function,
    "heap-unchanged": heap.unchanged,
    "heaptrack": heap.against_heaptrack,
    "vitest": projects.vitest,
    "service": projects.service,
    "bundle": projects.bundle,
}


def main(names: list[str]) -> None:
    if not set(names) <= set(PARTS):
        sys.exit(f"usage: scripts/benchmark.sh [{' | '.join(PARTS)}]...")
    # /tmp may be in memory, where a synchronous write does not wait.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        os.chdir(folder)
        os.environ["BENCHPAIR_CACHE"] = f"{folder}/cache"
        for name in names or PARTS:
            print(f"\n## {name}\n")
            PARTS[name]()


main(sys.argv[1:])
