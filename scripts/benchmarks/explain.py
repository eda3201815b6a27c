"""How often the right function is named first."""

import os
import subprocess
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

from .tools import BIN, ROOT, WORKLOAD, analysis_of, cost_of, on_each_cpu, steps_for

GROWTH = ROOT / "test" / "programs" / "growth"
BUILDS = {
    "C": "cc -O2 -o {app} {folder}/growth.c",
    "C++": "c++ -O2 -o {app} {folder}/growth.cpp",
    "Rust": "rustc -O -o {app} {folder}/growth.rs",
    "Go": "go build -o {app} {folder}/growth.go",
}
SCRIPTS = {"Node": f"node {GROWTH}/growth.mjs", "Python": f"/usr/bin/python3 {GROWTH}/growth.py"}


def functions_of(base: str, head: str, *flags: str) -> tuple[list[Any], float]:
    """With the run's seconds. It runs as an ordinary user, who may have no perf events."""
    as_user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        artifact = Path(folder) / "artifact.json"
        cost = cost_of(*as_user, "env", "-C", folder, f"HOME={folder}", BIN / "bench-run", base, head,
                       "--output", artifact, *flags)
        endpoints = analysis_of(artifact)["scenarios"][0]["endpoints"]
    found = [each["explanation"]["functions"] for each in endpoints if each["explanation"]]
    return found[0] if found else [{"name": "(no profile)", "share": 0}], cost.seconds


def tripled_function() -> None:
    os.chmod(".", 0o755)
    commands = {}
    for language, build in BUILDS.items():
        commands[language] = str(Path(language.replace("+", "p")).resolve())
        subprocess.run(build.format(app=commands[language], folder=GROWTH).split(), check=True)
    commands |= SCRIPTS
    print("| Language | Named first | Its share of the slowdown | The whole run |\n|---|---|---|---|")
    for language, command in commands.items():
        runs = on_each_cpu(lambda _, cpu: functions_of(f"{command} 1", f"{command} 3", cpu), range(10))
        firsts = [found[0] for found, _ in runs if found and found[0]["name"].endswith("small")]
        print(f"| {language} | {len(firsts)} of 10 | {mean(each['share'] for each in firsts):.0%}"
              f" | {mean(seconds for _, seconds in runs):.0f} s |")

    same = on_each_cpu(lambda command, cpu: functions_of(
        f"{command} 1", f"{command} 1", cpu, "--explain=always", "--budget=2"), list(commands.values()) * 2)
    print(f"\nUnchanged: no function named in {sum(not found for found, _ in same)} runs of {len(same)}.")
    work = f"{WORKLOAD} spin {steps_for(40)}"
    sleepy = on_each_cpu(lambda _, cpu: functions_of(work, f"{work} sleep 8", cpu), range(10))
    print("Added sleep: waiting alone is named in",
          sum([each["name"] for each in found] == ["(waiting)"] for found, _ in sleepy), "runs of 10.")
