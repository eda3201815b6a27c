#!/usr/bin/python3
"""Checks that each file of a configured build compiles alone, as a unity build can hide a missing include."""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def commands_by_file(build: Path) -> dict[Path, list[str]]:
    commands: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        compiler = words[:words.index("-o")]
        unit = Path(entry["file"])
        included = re.findall(r'#include "(.*)"', unit.read_text()) if unit.parent.name == "Unity" else [unit]
        for source in (Path(name) for name in included if build not in Path(name).parents):
            commands[source] = compiler
            # A header that has a source is that one's first include, and is checked with it.
            for header in source.parent.glob("*.hpp"):
                if not header.with_suffix(".cpp").exists():
                    commands[header] = compiler
    return commands


def fails(file: Path, compiler: list[str]) -> bool:
    return subprocess.run([*compiler, "-fsyntax-only", "-x", "c++", "-"],
                          input=f'#include "{file}"\n', text=True).returncode != 0


def main(build: str) -> None:
    commands = commands_by_file(Path(build).resolve())
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = sum(pool.map(fails, commands, commands.values()))
    if failures or not commands:
        sys.exit(f"{failures} of {len(commands)} files do not compile alone")
    print(f"Each of {len(commands)} files compiles alone.")


main(sys.argv[1])
