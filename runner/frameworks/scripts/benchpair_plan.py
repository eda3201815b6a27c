"""What bench-run asks of a Python harness, and how that answers. plugin.hpp has the protocol."""

import json
import math
import os
import sys
import time
from contextlib import contextmanager
from typing import Any, Callable, Dict, Iterator, List, NamedTuple, Optional, Tuple

LISTING = os.environ.get("BENCHPAIR_LIST")
PIPES = os.environ.get("BENCHPAIR_PIPES")

# Makes about so many calls. Returns the seconds that they took, and how many they were.
Sample = Callable[[int], Tuple[float, int]]


class Dose(NamedTuple):
    iterations: int
    warm_ups: int
    readings: int
    seconds: float
    is_brief: bool = False


ONCE = Dose(iterations=1, warm_ups=0, readings=0, seconds=0)


def lines_of(variable: str) -> List[str]:
    with open(os.environ.get(variable, os.devnull), encoding="utf-8") as lines:
        return [line[:-1] for line in lines]


PLAN: Dict[str, Dose] = {
    name: Dose(int(iterations), int(warm_ups), int(readings), float(ms) / 1000, brief == "1")
    for iterations, warm_ups, readings, ms, brief, name
    in (line.split(" ", 5) for line in lines_of("BENCHPAIR_PLAN"))}


def add_line(file: Optional[str], line: str) -> None:
    if file:
        with open(file, "a", encoding="utf-8") as lines:
            print(line, file=lines)


def list_as(mark: str, name: str, clock: Any = time.perf_counter) -> None:
    add_line(LISTING, mark + name)
    if clock not in (time.perf_counter, time.monotonic, time.time):
        add_line(LISTING, ("c" if clock in (time.process_time, time.thread_time) else "?") + name)


def meet_other_side(line: str) -> None:
    if PIPES:
        with open(f"{PIPES}/replies", "wb", buffering=0) as replies, \
                open(f"{PIPES}/requests", "rb", buffering=0) as requests:
            replies.write(f"{line}\n".encode())
            requests.readline()


@contextmanager
def timed_part(name: str) -> Iterator[None]:
    if not PLAN.get(name, ONCE).readings:
        yield
        return
    follow_calls = getattr(sys.modules.get("benchpair_profiler"), "follow_calls", bool)
    follow_calls(True)
    meet_other_side(name)
    began = time.monotonic_ns()
    try:
        yield
    finally:
        ended = time.monotonic_ns()
        follow_calls(False)
        meet_other_side("")
        with open(os.environ["BENCHPAIR_WINDOW"], "w", encoding="utf-8") as window:
            print(began, ended, file=window)


def report(name: str, seconds_a_call: List[float], calls: int, wall_seconds: float = 0) -> None:
    if PLAN.get(name, ONCE).readings:
        add_line(os.environ["BENCHPAIR_RESULTS"], json.dumps({
            "name": name, "ms": [1000 * seconds for seconds in seconds_a_call], "calls": calls,
            "wallMs": 1000 * wall_seconds}))


def fill(sample: Sample, seconds: float) -> Tuple[float, int]:
    """Samples for so long by the wall clock."""
    began, timed, calls = time.monotonic(), 0.0, 0
    while not calls or time.monotonic() - began < seconds:
        fitting = calls * (seconds / max(time.monotonic() - began, 1e-9) - 1)
        more_timed, more_calls = sample(max(1, math.ceil(min(fitting, 10 * calls))))
        timed, calls = timed + more_timed, calls + more_calls
    return timed, calls


def follow_plan(name: str, sample: Sample, asked_warm_up_seconds: float = 0) -> None:
    dose = PLAN.get(name, ONCE)
    sample(1)
    if dose.seconds == 0:
        return
    asked = 0 if dose.is_brief else asked_warm_up_seconds
    if not dose.iterations:
        fill(sample, max(asked, dose.seconds / 4))
    for _ in range(dose.warm_ups + math.ceil(asked / dose.seconds) if dose.iterations else 0):
        sample(dose.iterations)
    with timed_part(name):
        began = time.monotonic()
        readings = ([sample(dose.iterations) for _ in range(max(dose.readings, 1))] if dose.iterations
                    else [fill(sample, dose.seconds)])
        wall_seconds = time.monotonic() - began
    report(name, [timed / calls for timed, calls in readings], sum(calls for _, calls in readings),
           wall_seconds)
