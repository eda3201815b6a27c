"""Runs the named parts, or all of them, in a scratch folder."""

import os
import sys
import tempfile

from . import bisection, costs, efficiency, truth

PARTS = {
    "costs": costs.everything,
    "efficiency": efficiency.idle,
    "efficiency-with-neighbour": efficiency.with_neighbour,
    "known-changes": truth.known_changes,
    "false-alarms": truth.false_alarms,
    "hidden-regressions": truth.hidden_regressions,
    "bisection": bisection.planted,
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
