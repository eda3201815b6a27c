"""A pytest plugin that lets bench-run list benchmarks, and run exactly one of them."""

import os
import sys
import time
from typing import Any, Dict, List

import pytest


def pytest_collection_modifyitems(items: List[Any]) -> None:
    only = os.environ.get("BENCHPAIR_ONLY")
    items[:] = [
        item
        for item in items
        if "benchmark" in getattr(item, "fixturenames", ()) and only in (None, item.nodeid)
    ]


@pytest.hookimpl(tryfirst=True, optionalhook=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_benchmark_generate_machine_info() -> Dict[str, Any]:
    """Probing the CPU takes over a second, which would stand between the halves of each pair."""
    return {}


def pytest_collection_finish() -> None:
    """So would the second that pytest-benchmark spins to learn the step of its default clock."""
    fixture = getattr(sys.modules.get("pytest_benchmark.fixture"), "BenchmarkFixture", None)
    readings = [time.perf_counter() for _ in range(10_000)]
    steps = [later - earlier for earlier, later in zip(readings, readings[1:]) if later > earlier]
    if steps:
        getattr(fixture, "_precisions", {})[time.perf_counter] = min(steps)


def pytest_runtest_logreport(report: Any) -> None:
    listing = os.environ.get("BENCHPAIR_LIST")
    if listing and (report.skipped or report.when == "call"):
        with open(listing, "a", encoding="utf-8") as names:
            print("-" if report.skipped else "+", report.nodeid, sep="", file=names)
