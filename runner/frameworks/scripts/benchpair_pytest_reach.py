"""A pytest plugin that tells benchpair_reach where each test begins and ends."""

from typing import Any

import pytest

import benchpair_reach as reach


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_fixture_setup(fixturedef: Any) -> Any:
    yield
    if fixturedef.scope != "function":
        reach.charge_everybody()


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]  # pluggy 1.0 has no types
def pytest_runtest_protocol(item: Any) -> Any:
    reach.begin_benchmark()
    yield
    reach.end_benchmark(item.nodeid)
