"""Large suites at the defaults. BENCHPAIR_HARNESSES names some of the harnesses."""

import os
from pathlib import Path
from typing import Any

from .generated import KINDS, LANGUAGES, Work
from .self_timed import measure
from .tools import on_each_cpu

NAMES = os.environ.get("BENCHPAIR_HARNESSES", " ".join(LANGUAGES)).split()


def compare(name: str, base: list[Work], head: list[Work], *flags: str) -> tuple[list[Any], float]:
    """The gated endpoints in the benchmarks' order, and the seconds of the whole run."""
    folder = Path(f"{name}-{len(base)}")
    for side, works in (("base", base), ("head", head)):
        for file, text in LANGUAGES[name].files(works).items():
            (folder / side / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / side / file).write_text(text)
    analysis, seconds = measure(f"--base-directory={folder}/base", f"--head-directory={folder}/head", *flags)
    gated = [each for each in analysis["scenarios"][0]["endpoints"] if each["gated"]]
    return sorted(gated, key=lambda each: int(each["name"].rpartition("_")[2])), seconds


def three_of_200() -> None:
    slower = (20, 100, 180)
    print("| Harness | Reached | The three | The other 197 | Time, with builds |\n|---|---|---|---|---|")

    def once(name: str, cpu: str) -> None:
        base = [Work("function", 1000 + 5 * i) for i in range(200)]
        head = [Work("function", each.steps * 6 // 5) if i in slower else each for i, each in enumerate(base)]
        found, seconds = compare(name, base, head, cpu)
        red = [i for i, each in enumerate(found) if each["verdict"] == "regression"]
        print(f"| {name} | {sum(each['reached'] is not False for each in found)}"
              f" | {len(set(red) & set(slower))} red"
              f" | {sum(each['verdict'] == 'pass' for each in found)} pass, {len(set(red) - set(slower))} red"
              f" | {seconds:.0f} s |")

    on_each_cpu(once, NAMES)


def planted() -> None:
    """Four of each kind do twice the work, beside one that is unchanged. `off` runs if one is missed."""
    print("| Harness | Of 24, reached | Red | Red only under `off` | Of 6 unchanged, not reached |\n"
          + "|---" * 5 + "|")

    def once(name: str, cpu: str) -> None:
        base = [Work(KINDS[i % 6], 10_000 + i) for i in range(30)]
        head = [Work(each.kind, 2 * each.steps) for each in base[:24]] + base[24:]
        found, _ = compare(name, base, head, cpu, "--layouts=1")
        red = {i for i, each in enumerate(found[:24]) if each["verdict"] == "regression"}
        off = compare(name, base, head, cpu, "--layouts=1", "--reach=off")[0] if len(red) < 24 else []
        print(f"| {name} | {sum(each['reached'] is True for each in found[:24])} | {len(red)}"
              f" | {len({i for i, each in enumerate(off[:24]) if each['verdict'] == 'regression'} - red)}"
              f" | {sum(each['reached'] is False for each in found[24:])} |")

    on_each_cpu(once, NAMES)
