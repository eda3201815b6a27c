"""False regressions from code layout, and what confirming a regression costs."""

import os
import random
import subprocess
import time
from pathlib import Path
from typing import Any

from .self_timed import measure
from .tools import BIN, ROOT, on_each_cpu

SOURCES = ROOT / "test" / "programs" / "layout"
PROGRAMS = {
    "C": ("machine.c", "cc -O2 before.c machine.c -o app"),
    "C++": ("lexer.cpp", "c++ -O2 before.c lexer.cpp -o app"),
    "Rust": ("turtle.rs", "rustc -O -Clink-dead-code turtle.rs -o app"),
}


def unused_code(source: str, name: str, draw: random.Random) -> str:
    """Up to three functions of several sizes."""
    template = ("#[no_mangle] pub fn {name}(x: u32) -> u32 {{ {terms} }}\n" if source.endswith(".rs")
                else "unsigned {name}(unsigned x) {{ return {terms}; }}\n")
    return "".join(
        template.format(name=f"{name}{i}", terms=" ^ ".join(
            f"(x / {draw.randrange(3, 999)})" for _ in range(draw.randint(1, 4))))
        for i in range(draw.randint(0, 3)))


def write_version(folder: Path, source: str, edit: int, percent: int = 100) -> Path:
    """Odd edits change the hot file, and even ones the file that is linked before it."""
    draw = random.Random(edit)
    is_inside = edit % 2 == 1 or source.endswith(".rs")
    inside, before = (unused_code(source, "inside", draw if is_inside else random.Random(0)),
                      unused_code("before.c", "before", random.Random(0) if is_inside else draw))
    folder.mkdir(parents=True, exist_ok=True)
    text = (SOURCES / source).read_text()
    (folder / source).write_text(text.replace("/* UNUSED */", inside).replace("PERCENT", str(percent)))
    (folder / "before.c").write_text(before)
    return folder


def compare_versions(language: str, edits: tuple[int, int], percent: int, *flags: str) -> Any:
    """The gated endpoint."""
    source, build = PROGRAMS[language]
    folder = Path(f"{source}-{edits[0]}-{edits[1]}-{percent}")
    analysis, _ = measure(f"--base-directory={write_version(folder / 'a', source, edits[0])}",
                          f"--head-directory={write_version(folder / 'b', source, edits[1], percent)}",
                          f"--build={build}", "./app", *flags)
    return next(each for each in analysis["scenarios"][0]["endpoints"] if each["gated"])


def neutral_and_real() -> None:
    """The plain build is measured first in any case, so one run also tells what `layouts = 1` says."""
    print("Regressions:\n\n| Program | 20 neutral edits, `layouts = 1` | Worst | `auto` | Worst over layouts"
          " | 10 times +10% with such an edit |\n" + "|---" * 6 + "|")
    for language in PROGRAMS:
        def runs(count: int, percent: int) -> list[Any]:
            return on_each_cpu(lambda edit, cpu: compare_versions(
                language, (edit, edit + 2), percent, cpu), range(count))

        def regressions(endpoints: list[Any]) -> int:
            return sum(each["verdict"] == "regression" for each in endpoints)

        neutral = runs(20, 100)
        confirmed = [each for each in neutral if each["layouts"] > 1]
        plain = sum(each["plainEstimate"] is not None if each in confirmed
                    else each["verdict"] == "regression" for each in neutral)
        worst = max(each["plainEstimate"] or each["estimate"] for each in neutral)
        print(f"| {language} | {plain} | {worst - 1:+.0%} | {regressions(neutral)}"
              f" | {max((each['estimate'] for each in confirmed), default=1) - 1:+.1%}"
              f" | {regressions(runs(10, 110))} |")


def cost() -> None:
    """Of a CMake project with 120 files, by the times at which bench-run logs each stage."""
    for side, percent in (("base", 100), ("head", 150)):
        folder = write_version(Path("large", side), "lexer.cpp", 0, percent)
        for i in range(119):
            (folder / f"part{i}.cpp").write_text(
                f"#include <map>\n#include <string>\nint part{i}(std::map<std::string, int>& table)"
                f' {{ return table["{i}"]++; }}\n')
        (folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.20)\nproject(app CXX)\n"
            "file(GLOB sources *.cpp)\nadd_executable(app ${sources})\n")
    build = ["--build=cmake -B out -DCMAKE_BUILD_TYPE=Release",
             f"--build=cmake --build out -j{os.cpu_count()}"]
    times: dict[str, float] = {}
    with subprocess.Popen(
            [BIN / "bench-run", "--base-directory=large/base", "--head-directory=large/head", *build,
             "out/app",
             "--explain=never", "--output=large.json"],
            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run:
        for line in run.stderr or []:
            for stage in ("head's build", "base's build", "linking the base", "confirming", "wrote"):
                if stage in line:
                    times.setdefault(stage, time.perf_counter())
    one_build = times["base's build"] - times["head's build"]
    links = times["confirming"] - times["linking the base"]
    pairs = times["wrote"] - times["confirming"]
    print(f"One build: {one_build:.1f} s. The confirmation: {links:.1f} s of links on both sides, and"
          f" {pairs:.1f} s of pairs; {(links + pairs) / one_build:.0%} of a build.")
