"""Verdicts, at the defaults, for programs that time themselves."""

import os
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import Any

from .tools import BIN, ROOT, analysis_of, cost_of, on_each_cpu, steps_for
from .truth import repeat, tally

KERNELS = ROOT / "test" / "programs" / "kernels"


def measure(*arguments: object) -> tuple[Any, float]:
    """The analysis, and the seconds to its verdicts."""
    with tempfile.TemporaryDirectory() as folder:
        artifact = Path(folder) / "artifact.json"
        cost = cost_of(BIN / "bench-run", "--explain=never", *arguments, "--output", artifact)
        analysis = analysis_of(artifact)
    if analysis["verdict"] == "failure":
        raise RuntimeError(analysis["failures"] or analysis["scenarios"][0]["failure"])
    return analysis, cost.seconds


def summary(runs: list[tuple[Any, float]]) -> str:
    verdicts = Counter(analysis["verdict"] for analysis, _ in runs)
    seconds = [seconds for _, seconds in runs]
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    return f"{counts} | {min(seconds):.0f} to {max(seconds):.0f} s"


def planted(name: str, command: str, heavier: tuple[str, ...], runs: int) -> None:
    def once(_: int, cpu: str) -> str:
        analysis, seconds = measure(f"HEAVIER=0 {command}", f"HEAVIER=1 {command}",
                                    f"--measure={name}", cpu)
        gated = [each for each in analysis["scenarios"][0]["endpoints"] if each["gated"]]
        slow = [each for each in gated if each["name"].endswith(heavier)]
        rest = Counter(each["verdict"] for each in gated if each not in slow)
        found = ", ".join(f"{each['verdict']} {each['estimate'] - 1:+.1%}" for each in slow)
        return (f"| {name} | {found} | {rest['pass']} of {rest.total()} | {rest['regression']}"
                f" | {sum(each['lockstep'] for each in gated)} | {seconds:.0f} s |")

    print("| Framework | The two with 10% more work | Others that pass | False regressions"
          " | In lockstep | Time |\n|---|---|---|---|---|---|")
    print(*on_each_cpu(once, range(runs)), sep="\n")


def google_benchmark() -> None:
    planted("google-benchmark", str(BIN / "kernels"), ("sort/1000", "hash_map/1000"), 4)


def go() -> None:
    binary = Path("kernels.test").resolve()
    subprocess.run(["go", "test", "-c", "-o", binary, "kernels_test.go"], cwd=KERNELS, check=True)
    planted("go", str(binary), ("sort", "json"), 4)


def pytest_benchmark() -> None:
    shutil.copy(KERNELS / "test_kernels.py", ".")
    planted("pytest-benchmark", "/usr/bin/python3 -m pytest test_kernels.py", ("[sort]", "[json]"), 4)


def css_calc() -> None:
    """It needs Node 22.22 or later, and npm's registry. BENCHPAIR_RUNS sets the runs."""
    subprocess.run([ROOT / "examples" / "make-repository.sh", "css-calc", "css-calc"], check=True)

    suite = Path("css-calc/bench.toml").read_text()
    print("| css-calc | Protocol | Runs | Time, with installation |\n|---|---|---|---|")
    runs = []
    for protocol in ("blocks", "sequential"):
        Path(f"{protocol}.toml").write_text(suite.replace('"blocks"', f'"{protocol}"'))
        flags = (f"--suite={protocol}.toml", "--head-directory=css-calc")
        own = on_each_cpu(lambda baseline, cpu: measure(*flags, f"--baseline={baseline}", cpu),
                          ["HEAD^1", "HEAD"] * int(os.environ.get("BENCHPAIR_RUNS", 5)))
        print(f"| The upgrade | {protocol} | {summary(own[0::2])} |")
        print(f"| Unchanged | {protocol} | {summary(own[1::2])} |")
        runs += own
    gated = [each for analysis, _ in runs for scenario in analysis["scenarios"]
             for each in scenario["endpoints"] if each["gated"]]
    print("\nEndpoints with a verdict:", ", ".join(
        f"{kind} {sum(each['kind'] == kind and each['verdict'] != 'inconclusive' for each in gated)}"
        f" of {count}" for kind, count in Counter(each["kind"] for each in gated).items()))


def python_worker() -> None:
    worker = f"/usr/bin/python3 {ROOT}/test/programs/worker.py"
    print("| A Python worker with sizes | 10 runs | Time |\n|---|---|---|")
    for head in ("linear", "quadratic"):
        runs = on_each_cpu(
            lambda _, cpu: measure(f"{worker} linear", f"{worker} {head}", "--measure=worker",
                                   "--sizes=256,512,1024", cpu), range(10))
        print(f"| Linear against {head} | {summary(runs)} |")


def timed_part() -> None:
    work = steps_for(40)
    piece = f"spin {work // 20}"
    cases = {
        "Sleep worth 10%, at once": (f"start spin {work}", f"start spin {work} sleep 4"),
        # A sleep lasts about 0.06 ms longer than it is asked to.
        "Sleep worth 10%, in 20 pieces": ("start " + f"{piece} " * 20,
                                          "start " + f"{piece} sleep 0.14 " * 20),
        "Three times the untimed set-up": (f"spin {work // 2} start spin {work}",
                                           f"spin {3 * work // 2} start spin {work}"),
    }
    print("| Added to the head | 20 runs | Read, on average | Least and most |\n|---|---|---|---|")
    for name, (base, head) in cases.items():
        readings = repeat(20, f"{base} report", f"{head} report", "--measure=report")
        changes = [reading.change for reading in readings]
        print(f"| {name} | {tally(readings)} | {mean(changes):+.1%}"
              f" | {min(changes):+.1%} to {max(changes):+.1%} |")
