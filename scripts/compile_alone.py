#!/usr/bin/python3
"""Checks that each file of a configured build compiles alone, as a unity build can hide a missing include.

Most of that work would be to parse the same headers again. So a file starts from a precompiled header,
but only from one that it includes anyway.
"""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Fewer do not pay for the precompiling.
FEWEST_USERS = 8
# A Clang from conda-forge would take its own.
SYSTEM_HEADERS = ["--no-default-config", "--sysroot=/", "--gcc-toolchain=/usr"]


def files_and_flags(build: Path) -> tuple[list[str], list[str]]:
    sources: set[Path] = set()
    flags = {"-std=c++20"}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags |= {word for word in words if word.startswith(("-I", "-isystem", "-D"))}
        unit = Path(entry["file"])
        included = re.findall(r'#include "(.*)"', unit.read_text()) if unit.parent.name == "Unity" else [unit]
        sources |= {Path(name) for name in included if build not in Path(name).parents}
    headers = {header for source in sources for header in source.parent.glob("*.hpp")}
    return sorted(str(file.relative_to(ROOT)) for file in sources | headers), sorted(flags)


@functools.cache
def included_by(file: str) -> frozenset[str]:
    """Directly or not. Other projects' headers are not looked into."""
    if not (ROOT / file).is_file():
        return frozenset()
    direct = re.findall(r'^#include ["<](.*)[">]', (ROOT / file).read_text(), re.M)
    return frozenset(direct).union(*map(included_by, direct))


def starts_for(files: list[str]) -> dict[str, str]:
    """For each file, the largest header of ours that it shares with enough others."""
    users = Counter(header for file in files for header in included_by(file))
    shared = {header for header, count in users.items() if count >= FEWEST_USERS and included_by(header)}
    while True:
        starts = {file: max(choices, key=lambda header: (len(included_by(header)), header))
                  for file in files if (choices := included_by(file) & shared)}
        users = Counter(starts.values())
        rarest = min(users, key=lambda header: (users[header], header))
        if users[rarest] >= FEWEST_USERS:
            return starts
        shared.remove(rarest)


def main(build: str, clang: str) -> None:
    files, flags = files_and_flags(Path(build).resolve())
    starts = starts_for(files)

    def fails(file: str, *arguments: str) -> bool:
        return subprocess.run([clang, *SYSTEM_HEADERS, *flags, "-w", *arguments, "-"],
                              input=f'#include "{file}"\n', text=True).returncode != 0

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        compiled = {header: f"{folder}/{place}.pch" for place, header in enumerate(set(starts.values()))}

        def precompile(header: str) -> bool:
            return fails(header, "-fpch-instantiate-templates", "-xc++-header", "-o", compiled[header])

        def check(file: str) -> bool:
            start = ["-include-pch", compiled[starts[file]]] if file in starts else []
            return fails(file, *start, "-fsyntax-only", "-xc++")

        failures = sum(pool.map(precompile, compiled)) or sum(pool.map(check, files))
    if failures or not files:
        sys.exit(f"{failures} of {len(files)} files do not compile alone")
    print(f"Each of {len(files)} files compiles alone.")


main(*sys.argv[1:])
