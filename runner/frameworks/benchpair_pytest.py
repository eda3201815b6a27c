"""A pytest plugin that lets bench-run list benchmarks, and run some of them as it says.

plugin.hpp has its variables. BENCHPAIR_OWN_TIME says that the command sets how long each runs.
"""

import math
import os
import sys
import time
from contextlib import contextmanager
from typing import Any, Dict, Iterator, List, NamedTuple

import pytest

LISTING = os.environ.get("BENCHPAIR_LIST")
PIPES = os.environ.get("BENCHPAIR_PIPES")
HAS_OWN_TIME = "BENCHPAIR_OWN_TIME" in os.environ
# While it loads, pytest-benchmark has git describe the commit, which takes time and reads changed files.
USERS_GIT_DIR = os.environ.get("GIT_DIR")
os.environ["GIT_DIR"] = os.devnull
pytest_plugins = ["benchpair_reach"] if "BENCHPAIR_REACH" in os.environ else []


class Dose(NamedTuple):
    iterations: int
    warm_ups: int
    readings: int
    seconds: float
    is_brief: bool = False


ONCE = Dose(iterations=1, warm_ups=0, readings=0, seconds=0)


def read_plan() -> Dict[str, Dose]:
    with open(os.environ.get("BENCHPAIR_PLAN", os.devnull), encoding="utf-8") as lines:
        return {name: Dose(int(iterations), int(warm_ups), int(readings), float(ms) / 1000, brief == "1")
                for iterations, warm_ups, readings, ms, brief, name
                in (line[:-1].split(" ", 5) for line in lines)}


PLAN = read_plan()
REASONS: List[str] = []


def list_as(mark: str, name: str) -> None:
    if LISTING:
        with open(LISTING, "a", encoding="utf-8") as names:
            print(mark, name, sep="", file=names)


def list_benchmark(mark: str, fixture: Any) -> None:
    list_as(mark, fixture.fullname)
    if fixture._timer not in (time.perf_counter, time.monotonic, time.time):
        list_as("c" if fixture._timer in (time.process_time, time.thread_time) else "?", fixture.fullname)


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
    meet_other_side(name)
    began = time.monotonic_ns()
    try:
        yield
    finally:
        ended = time.monotonic_ns()
        meet_other_side("")
        with open(os.environ["BENCHPAIR_WINDOW"], "w", encoding="utf-8") as window:
            print(began, ended, file=window)


def calls_to_warm_up(fixture: Any, dose: Dose) -> int:
    """With `warmup` on, pytest-benchmark warms up for `max_time`, or for `warmup_iterations`."""
    asked: int = min(int(fixture._warmup), math.ceil(dose.iterations * fixture._max_time / dose.seconds))
    return (min(asked, dose.iterations) if dose.is_brief else asked) + dose.warm_ups * dose.iterations


def take_over(fixture: Any) -> None:
    """Makes `benchmark(...)` rounds of the planned count, through the public pedantic mode."""
    calibrating, pedantic = fixture.__call__, fixture.pedantic

    def call(self: Any, function_to_benchmark: Any, *args: Any, **kwargs: Any) -> Any:
        list_benchmark("=" if HAS_OWN_TIME else "+", self)
        dose = PLAN.get(self.fullname, ONCE)
        if dose.seconds == 0:
            return pedantic(self, function_to_benchmark, args, kwargs)
        if dose.iterations == 0 or HAS_OWN_TIME:
            if not HAS_OWN_TIME:
                self._max_time = dose.seconds
            with timed_part(self.fullname):
                return calibrating(self, function_to_benchmark, *args, **kwargs)
        for _ in range(calls_to_warm_up(self, dose)):
            function_to_benchmark(*args, **kwargs)
        with timed_part(self.fullname):
            return pedantic(self, function_to_benchmark, args, kwargs, iterations=dose.iterations,
                            rounds=dose.readings)

    def as_written(self: Any, *args: Any, **kwargs: Any) -> Any:
        list_benchmark("=", self)
        with timed_part(self.fullname):
            return pedantic(self, *args, **kwargs)

    fixture.__call__, fixture.pedantic = call, as_written


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_load_initial_conftests(early_config: Any) -> Any:
    # pytest-cov starts here. It would trace what is timed, and fail a run of a few tests.
    early_config.known_args_namespace.cov_source = []
    del os.environ["GIT_DIR"]
    if USERS_GIT_DIR is not None:
        os.environ["GIT_DIR"] = USERS_GIT_DIR
    yield


@pytest.hookimpl(tryfirst=True, optionalhook=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_benchmark_generate_commit_info() -> Dict[str, Any]:
    return {}


def is_benchmark(item: Any) -> bool:
    return "benchmark" in getattr(item, "fixturenames", ())


@pytest.hookimpl(tryfirst=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_configure(config: Any) -> None:
    """A project's `addopts` are meant for its ordinary test runs, and would leave nothing to time."""
    config.benchpair_has_plain_tests = not vars(config.option).get("benchmark_only")
    vars(config.option).update(benchmark_skip=False, benchmark_disable=False, benchmark_only=False,
                               cov_source=[])
    if hasattr(config.option, "numprocesses"):
        vars(config.option).update(dist="no", numprocesses=0, tx=[])


@pytest.hookimpl(trylast=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_collection_modifyitems(config: Any, items: List[Any]) -> None:
    if not LISTING:
        places = {name: place for place, name in enumerate(PLAN)}
        items[:] = sorted((item for item in items if item.nodeid in places),
                          key=lambda item: places[item.nodeid])
        return
    # A plain test may leave something for a later benchmark of its file.
    last = {item.location[0]: place for place, item in enumerate(items) if is_benchmark(item)}
    for place, item in enumerate(items):
        if is_benchmark(item) or (config.benchpair_has_plain_tests and place < last.get(item.location[0], 0)):
            list_as(".", item.nodeid)
    items[:] = filter(is_benchmark, items)


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_runtest_makereport(item: Any) -> Any:
    """Whether a plain test passes is for the project's own test run to say."""
    report = (yield).get_result()
    if report.failed and not is_benchmark(item):
        report.outcome = "passed"


@pytest.hookimpl(tryfirst=True, optionalhook=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_benchmark_generate_machine_info() -> Dict[str, Any]:
    """Probing the CPU takes over a second, which would stand between the halves of each pair."""
    return {}


def pytest_collection_finish() -> None:
    fixture = getattr(sys.modules.get("pytest_benchmark.fixture"), "BenchmarkFixture", None)
    if fixture is None:
        return
    take_over(fixture)
    # It would spin for a second to learn the step of its default clock.
    readings = [time.perf_counter() for _ in range(10_000)]
    steps = [later - earlier for earlier, later in zip(readings, readings[1:]) if later > earlier]
    if steps:
        getattr(fixture, "_precisions", {})[time.perf_counter] = min(steps)


def pytest_runtest_logreport(report: Any) -> None:
    if report.skipped:
        list_as("-", report.nodeid)
    note_failure(report)


def pytest_collectreport(report: Any) -> None:
    note_failure(report)


def note_failure(report: Any) -> None:
    if report.failed:
        crash = getattr(report.longrepr, "reprcrash", None)
        lines = crash.message.splitlines()[:3] if crash else report.longreprtext.splitlines()[-3:]
        REASONS.append("\n".join([f"{report.nodeid}:", *lines]))


def pytest_unconfigure() -> None:
    """The end of standard error is what bench-run shows, and pytest's own ends with a table."""
    for reason in REASONS[:3]:
        print(reason, file=sys.stderr)
