"""The gates on the heap. `against_heaptrack` needs heaptrack, and `unchanged` what the harnesses do."""

import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
from pathlib import Path

from .self_timed import measure
from .tools import BIN, ROOT, cost_of, on_each_cpu

RUNS = int(os.environ.get("BENCHPAIR_RUNS", 20))
PROGRAMS = {
    "cmark": "cmark manual.md",
    "sqlite3": "sqlite3 :memory: 'with recursive n(i) as (select 1 union select i + 1 from n limit 300000)"
               " select count(distinct hex(i)) from n'",
    "jq": "jq -n '[range(200000) | {a: tostring}] | group_by(.a) | length'"}


def unchanged() -> None:
    shutil.copytree(ROOT / "test/programs/heap", ".", dirs_exist_ok=True)
    jars = os.environ["BENCHPAIR_TEST_JMH"] = str(Path("jmh-jars").resolve())
    subprocess.run([ROOT / "scripts/get-jmh.sh", jars], check=True)
    cases = json.loads(Path("cases.json").read_text())
    print("| Language | Passes | Pairs | Time |\n|---|---|---|---|")
    for name in os.environ.get("BENCHPAIR_HARNESSES", " ".join(cases)).split():
        case = cases[name]
        subprocess.run(case["build"], shell=True, check=True)
        words = ("EXTRA=0 " + case["command"].format(jars=jars), f"--gate={case['gate']}",
                 f"--measure={case.get('measure', 'exit')}")
        runs = on_each_cpu(lambda _, cpu: measure(*words, cpu), range(RUNS))
        pairs = [each["pairs"] for analysis, _ in runs for each in analysis["scenarios"][0]["endpoints"]
                 if each["gated"]]
        passes = sum(analysis["verdict"] == "pass" for analysis, _ in runs)
        print(f"| {name} | {passes} of {RUNS} | {min(pairs)} to {max(pairs)}"
              f" | {statistics.median(seconds for _, seconds in runs):.1f} s |")


def by_heaptrack(command: list[str]) -> tuple[int, float]:
    """Its allocations and its peak in bytes."""
    subprocess.run(["heaptrack", "--output", "tracked", *command], capture_output=True, check=True)
    text = subprocess.run(["heaptrack_print", next(Path().glob("tracked.*"))], capture_output=True, text=True,
                          errors="replace", check=True).stdout
    peak, unit = re.findall(r"peak heap memory consumption: ([\d.]+)(\w)", text)[0]
    calls = re.findall(r"^calls to allocation functions: (\d+)", text, re.M)[0]
    return int(calls), float(peak) * 1000 ** "BKMG".index(unit)


def against_heaptrack() -> None:
    """The costs are medians of alternating runs. Ours has the library and the file of a real count."""
    Path("manual.md").write_text("".join(page.read_text() for page in (ROOT / "docs").glob("*.md")) * 100)
    print("| Program | Allocations | heaptrack's | Peak | heaptrack's | Plain | Counted | heaptrack |")
    print("|---" * 8 + "|")
    for name, line in PROGRAMS.items():
        # It keeps the library and its file of one count.
        keeper = 'test -z "$BENCHPAIR_HEAP" || cp -r --sparse=always "$BENCHPAIR_HEAP/." kept'
        subprocess.run([BIN / "bench-run", keeper, "--shell", "--gate=allocations", "--output=kept.json"],
                       capture_output=True)
        ours = {each["name"]: each["head"]["median"]
                for each in measure(line, "--gate=allocations")[0]["scenarios"][0]["endpoints"]}
        command = shlex.split(line)
        allocations, peak = by_heaptrack(command)
        kept = Path("kept").resolve()
        ways: list[list[str]] = [[], [f"LD_PRELOAD={kept}/libbenchpair-heap.so", f"BENCHPAIR_HEAP={kept}"],
                                 ["heaptrack", "--output", "tracked"]]
        rounds = [[cost_of("env", *way, *command).seconds for way in ways] for _ in range(7)]
        counted, tracked = (statistics.median(each[i] / each[0] for each in rounds) for i in (1, 2))
        print(f"| {name} | {ours['allocations']:,.0f} | {allocations:,} | {ours['peak-heap'] / 1e6:.2f} MB"
              f" | {peak / 1e6:.2f} MB | {statistics.median(each[0] for each in rounds):.2f} s"
              f" | ×{counted:.2f} | ×{tracked:.1f} |")
