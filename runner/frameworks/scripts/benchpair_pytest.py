"""A pytest plugin that lets bench-run list benchmarks, and run some of them as it says.

plugin.hpp has its variables. BENCHPAIR_OWN_TIME says that the command sets how long each runs, and
BENCHPAIR_CODSPEED that the fixture `benchmark` is meant as pytest-codspeed's.
"""

import math
import os
import sys
import time
from pathlib import Path
from typing import Any, Dict, List

import pytest
from _pytest.reports import CollectReport

import benchpair_codspeed as codspeed
from benchpair_plan import LISTING, ONCE, PLAN, Dose, lines_of, list_as, report, timed_part

HAS_OWN_TIME = "BENCHPAIR_OWN_TIME" in os.environ
LISTED_FILES = {line[1:].split("::")[0] for line in lines_of("BENCHPAIR_LISTED")}
REASONS: List[str] = []

# While it loads, pytest-benchmark has git describe the commit, which takes time and reads changed files.
USERS_GIT_DIR = os.environ.get("GIT_DIR")
os.environ["GIT_DIR"] = os.devnull

pytest_plugins = ["benchpair_pytest_reach"] if "BENCHPAIR_REACH" in os.environ else []


def calls_to_warm_up(fixture: Any, dose: Dose) -> int:
    """With `warmup` on, pytest-benchmark warms up for `max_time`, or for `warmup_iterations`."""
    asked: int = min(int(fixture._warmup), math.ceil(dose.iterations * fixture._max_time / dose.seconds))
    return (min(asked, dose.iterations) if dose.is_brief else asked) + dose.warm_ups * dose.iterations


def take_over(fixture: Any) -> None:
    """Makes `benchmark(...)` rounds of the planned count, through the public pedantic mode."""
    calibrating, pedantic = fixture.__call__, fixture.pedantic

    def timed(self: Any, method: Any, arguments: Any, options: Dict[str, Any]) -> Any:
        with timed_part(self.fullname):
            result = method(self, *arguments, **options)
        rounds = self.stats.stats.data
        report(self.fullname, rounds, len(rounds) * self.stats.iterations)
        return result

    def call(self: Any, function_to_benchmark: Any, *args: Any, **kwargs: Any) -> Any:
        list_as("=" if HAS_OWN_TIME else "+", self.fullname, self._timer)
        dose = PLAN.get(self.fullname, ONCE)
        if dose.seconds == 0:
            return pedantic(self, function_to_benchmark, args, kwargs)
        if dose.iterations == 0 or HAS_OWN_TIME:
            if not HAS_OWN_TIME:
                self._max_time, self._min_rounds = dose.seconds, min(self._min_rounds, 2)
            return timed(self, calibrating, (function_to_benchmark, *args), kwargs)
        for _ in range(calls_to_warm_up(self, dose)):
            function_to_benchmark(*args, **kwargs)
        return timed(self, pedantic, (function_to_benchmark, args, kwargs),
                     {"iterations": dose.iterations, "rounds": dose.readings})

    def as_written(self: Any, *args: Any, **kwargs: Any) -> Any:
        list_as("=", self.fullname, self._timer)
        return timed(self, pedantic, args, kwargs)

    fixture.__call__, fixture.pedantic = call, as_written
    # It would spin for a second to learn the step of its default clock.
    readings = [time.perf_counter() for _ in range(10_000)]
    steps = [later - earlier for earlier, later in zip(readings, readings[1:]) if later > earlier]
    if steps:
        getattr(fixture, "_precisions", {})[time.perf_counter] = min(steps)


def has_fixture(item: Any) -> bool:
    return bool({"benchmark", "codspeed_benchmark"} & set(getattr(item, "fixturenames", ())))


def is_benchmark(item: Any) -> bool:
    return has_fixture(item) or codspeed.is_marked(item)


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_load_initial_conftests(early_config: Any) -> Any:
    # pytest-cov starts here. It would trace what is timed, and fail a run of a few tests.
    early_config.known_args_namespace.cov_source = []
    del os.environ["GIT_DIR"]
    if USERS_GIT_DIR is not None:
        os.environ["GIT_DIR"] = USERS_GIT_DIR
    yield


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_cmdline_main(config: Any) -> Any:
    """A project's `addopts` are meant for its ordinary test runs, and would leave nothing to time."""
    options = vars(config.option)
    config.benchpair_has_plain_tests = not (
        options.get("benchmark_only") or options.get("codspeed") or "BENCHPAIR_CODSPEED" in os.environ)
    options.update(benchmark_skip=False, benchmark_disable=False, benchmark_only=False, codspeed=False,
                   benchmark_json=None, benchmark_save=None, benchmark_autosave=None, cov_source=[])
    if "numprocesses" in options:
        options.update(dist="no", numprocesses=0, tx=[])
    yield


@pytest.hookimpl(tryfirst=True, optionalhook=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_benchmark_generate_commit_info() -> Dict[str, Any]:
    return {}


@pytest.hookimpl(tryfirst=True, optionalhook=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_benchmark_generate_machine_info() -> Dict[str, Any]:
    """Probing the CPU takes over a second, which would stand between the halves of each pair."""
    return {}


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_make_collect_report(collector: Any) -> Any:
    """Files of plain tests would cost each sample time, and need what the benchmarks do not."""
    is_file = type(collector) is pytest.Module and not any("::" in word for word in collector.config.args)
    if is_file and LISTED_FILES and collector.nodeid not in LISTED_FILES:
        collector.collect = list
    outcome = yield
    if is_file and outcome.get_result().failed and b"benchmark" not in Path(collector.fspath).read_bytes():
        outcome.force_result(CollectReport(collector.nodeid, "passed", None, []))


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


def pytest_collection_finish(session: Any) -> None:
    if "pytest_benchmark.fixture" in sys.modules:
        (codspeed.take_over if "BENCHPAIR_CODSPEED" in os.environ else take_over)(
            sys.modules["pytest_benchmark.fixture"].BenchmarkFixture)
    if "pytest_codspeed.plugin" in sys.modules:
        codspeed.take_over(sys.modules["pytest_codspeed.plugin"].BenchmarkFixture)
    for item in session.items:
        if codspeed.is_marked(item) and not has_fixture(item):
            codspeed.time_whole(item)


def pytest_runtest_setup(item: Any) -> None:
    codspeed.RUNNING[:] = [item]


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_runtest_makereport(item: Any) -> Any:
    """Whether a plain test passes is for the project's own test run to say."""
    made = (yield).get_result()
    if made.failed and not is_benchmark(item):
        made.outcome = "passed"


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
