"""A pytest plugin that lets bench-run list benchmarks, and run some of them as it says.

BENCHPAIR_LIST names a file for the listing. BENCHPAIR_PLAN names one with a line "COUNT NAME" for
each benchmark to run; a count of zero leaves it to pytest-benchmark. In lockstep, BENCHPAIR_PIPES
names a folder with two pipes, through which both sides begin each timed part together.
"""

import os
import sys
import time
from contextlib import contextmanager
from typing import Any, Dict, Iterator, List

import pytest

LISTING = os.environ.get("BENCHPAIR_LIST")
PIPES = os.environ.get("BENCHPAIR_PIPES")


def read_plan() -> Dict[str, int]:
    with open(os.environ.get("BENCHPAIR_PLAN", os.devnull), encoding="utf-8") as lines:
        return {name: int(count) for count, _, name in (line[:-1].partition(" ") for line in lines)}


PLAN = read_plan()


def list_as(mark: str, name: str) -> None:
    if LISTING:
        with open(LISTING, "a", encoding="utf-8") as names:
            print(mark, name, sep="", file=names)


def meet_other_side(line: str) -> None:
    if PIPES:
        with open(f"{PIPES}/replies", "wb", buffering=0) as replies, \
                open(f"{PIPES}/requests", "rb", buffering=0) as requests:
            replies.write(f"{line}\n".encode())
            requests.readline()


@contextmanager
def timed_part(name: str) -> Iterator[None]:
    list_as("+", name)
    meet_other_side(name)
    try:
        yield
    finally:
        meet_other_side("")


def take_over(fixture: Any, warm_up_rounds: int) -> None:
    """Makes `benchmark(...)` one round of the planned count, through the public pedantic mode."""
    calibrating, pedantic = fixture.__call__, fixture.pedantic

    def call(self: Any, function_to_benchmark: Any, *args: Any, **kwargs: Any) -> Any:
        count = PLAN.get(self.fullname, 1)
        with timed_part(self.fullname):
            if count == 0:
                return calibrating(self, function_to_benchmark, *args, **kwargs)
            return pedantic(self, function_to_benchmark, args, kwargs, iterations=count,
                            warmup_rounds=warm_up_rounds)

    def as_written(self: Any, *args: Any, **kwargs: Any) -> Any:
        with timed_part(self.fullname):
            return pedantic(self, *args, **kwargs)

    fixture.__call__, fixture.pedantic = call, as_written


@pytest.hookimpl(tryfirst=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_configure(config: Any) -> None:
    """A project's `addopts` are meant for its ordinary test runs, and would leave nothing to time."""
    vars(config.option).update(benchmark_skip=False, benchmark_disable=False, benchmark_only=False)
    if hasattr(config.option, "numprocesses"):
        vars(config.option).update(dist="no", numprocesses=0, tx=[])


def pytest_collection_modifyitems(items: List[Any]) -> None:
    places = {name: place for place, name in enumerate(PLAN)}
    items[:] = [
        item
        for item in items
        if "benchmark" in getattr(item, "fixturenames", ()) and (LISTING or item.nodeid in places)
    ]
    items.sort(key=lambda item: places.get(item.nodeid, 0))


@pytest.hookimpl(tryfirst=True, optionalhook=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_benchmark_generate_machine_info() -> Dict[str, Any]:
    """Probing the CPU takes over a second, which would stand between the halves of each pair."""
    return {}


def pytest_collection_finish(session: Any) -> None:
    fixture = getattr(sys.modules.get("pytest_benchmark.fixture"), "BenchmarkFixture", None)
    if fixture is None:
        return
    take_over(fixture, 1 if session.config.getoption("benchmark_warmup") else 0)
    # It would spin for a second to learn the step of its default clock.
    readings = [time.perf_counter() for _ in range(10_000)]
    steps = [later - earlier for earlier, later in zip(readings, readings[1:]) if later > earlier]
    if steps:
        getattr(fixture, "_precisions", {})[time.perf_counter] = min(steps)


def pytest_runtest_logreport(report: Any) -> None:
    if report.skipped:
        list_as("-", report.nodeid)
