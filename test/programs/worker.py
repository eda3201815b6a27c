"""A worker whose argument chooses its implementation, or how it misbehaves."""

import os
import sys
import time
from itertools import repeat
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[2] / "runner" / "workers" / "python"))
import benchpair  # noqa: E402

LARGEST_SIZE = 1024
mode = sys.argv[1]


def run(size: int) -> int:
    if mode == "crash":
        os._exit(7)
    if mode == "hang":
        time.sleep(100)
    sum(repeat(1, size * (size if mode == "quadratic" else LARGEST_SIZE)))
    return size + (mode == "wrong")


def transform(text: str) -> str:
    if text == "bad":
        raise ValueError("not this one")
    return text + "!"


if mode == "version":
    os.write(4, b'{"protocol": 99}\n')
print("what a worker prints is not a reply")
name = "other" if mode == "renamed" else "work"
benchpair.serve({name: benchpair.Workload(int, run)}, transform)
