"""Times a test's benchmark under the conditions of pytest-codspeed: one seed, and no collector."""

import gc
import random
import time
from contextlib import contextmanager
from typing import Any, Callable, Iterator, List, Tuple

from benchpair_plan import follow_plan, list_as, report, timed_part

# The test, since the two plugins' fixtures keep it in different places.
RUNNING: List[Any] = []


def is_marked(item: Any) -> bool:
    return any(item.get_closest_marker(name) for name in ("benchmark", "codspeed_benchmark"))


@contextmanager
def conditions(mark: str) -> Iterator[str]:
    list_as(mark, RUNNING[0].nodeid)
    random.seed(0)
    was_collecting = gc.isenabled()
    gc.collect()
    gc.disable()
    try:
        yield RUNNING[0].nodeid
    finally:
        if was_collecting:
            gc.enable()


def repeat(calls: int, target: Callable[..., Any], args: Any, kwargs: Any) -> Tuple[float, Any]:
    began = time.perf_counter()
    for _ in range(calls - 1):
        target(*args, **kwargs)
    result = target(*args, **kwargs)
    return time.perf_counter() - began, result


def measure(target: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    """Returns what the first call did."""
    results: List[Any] = []

    def sample(calls: int) -> Tuple[float, int]:
        seconds, result = repeat(calls, target, args, kwargs)
        results[:] = results or [result]
        return seconds, calls

    with conditions("+") as name:
        follow_plan(name, sample, RUNNING[0].config.getoption("--codspeed-warmup-time", None) or 0)
    return results[0]


def pedantic(fixture: Any, target: Callable[..., Any], args: Any = (), kwargs: Any = None, setup: Any = None,
             teardown: Any = None, rounds: int = 1, warmup_rounds: int = 0, iterations: int = 1) -> Any:
    def one_round() -> Tuple[float, Any]:
        own_args, own_kwargs = (setup and setup()) or (args, kwargs or {})
        seconds, result = repeat(iterations, target, own_args, own_kwargs)
        if teardown:
            teardown(*own_args, **own_kwargs)
        return seconds / iterations, result

    mark_as_used(fixture)
    with conditions("=") as name:
        for _ in range(warmup_rounds):
            one_round()
        with timed_part(name):
            readings = [one_round()[0] for _ in range(rounds)]
        report(name, readings, rounds * iterations)
        return one_round()[1]


def mark_as_used(fixture: Any) -> None:
    """Or pytest-benchmark's would warn."""
    fixture._mode = "benchmark(...)"


def take_over(fixture: Any) -> None:
    def call(self: Any, target: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        mark_as_used(self)
        return measure(target, args, kwargs)

    fixture.__call__, fixture.pedantic = call, pedantic


def time_whole(item: Any) -> None:
    test = item.runtest
    item.runtest = lambda: measure(test, (), {})
