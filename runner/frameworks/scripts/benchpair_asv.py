"""Takes the place of `asv run`, in the Python that it is given. plugin.hpp has its variables.

As under asv, the suite is imported once, each benchmark gets a fork of that, and asv_runner times it.
"""

import argparse
import importlib
import itertools
import math
import os
import pickle
import re
import shutil
import sys
import traceback
from pathlib import Path
from typing import Any, Iterator, NamedTuple, Tuple

from benchpair_plan import LISTING, PLAN, follow_plan, list_as

reach: Any = importlib.import_module("benchpair_reach") if "BENCHPAIR_REACH" in os.environ else None
discovery: Any = importlib.import_module("asv_runner.discovery")
# Before version 0.2, there is no such way to skip.
SKIP: Any = getattr(sys.modules.get("asv_runner.benchmarks.mark"), "SkipNotImplemented", NotImplementedError)
FOLDERS = Path(__file__).parent / "asv"


class Case(NamedTuple):
    name: str
    benchmark: Any
    index_of_parameters: int


def cases_of(config: Path) -> Iterator[Case]:
    # The file is JSON with comments.
    text = re.sub(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', r"\1", config.read_text(encoding="utf-8-sig"),
                  flags=re.S)
    named = re.search(r'"benchmark_dir"\s*:\s*"(.*?)"', text)
    root = str((config.parent / (named[1] if named else "benchmarks")).resolve())
    discovery.update_sys_path(root)
    for benchmark in discovery.disc_benchmarks(root):
        for index, values in enumerate(itertools.product(*benchmark.params)):
            name = benchmark.name + (f"({', '.join(values)})" if values else "")
            yield Case(re.sub(r"\s", " ", name), benchmark, index)


def in_a_fork(work: Any, case: Case) -> None:
    if reach:
        reach.expect_own_fork()
    sys.stdout.flush()
    if os.fork() == 0:
        try:
            work(case)
        except BaseException:
            print(f"{case.name}:", *traceback.format_exc().splitlines()[-3:], sep="\n", file=sys.stderr)
            os._exit(1)
        os._exit(0)
    if os.wait()[1]:
        sys.exit(1)


def folder_of(case: Case) -> Path:
    """`setup_cache` runs once, and leaves its files and its result there."""
    key = re.sub(r"\W", "_", str(case.benchmark.setup_cache_key))
    return FOLDERS / ("watched" if reach else "plain") / key


def set_up_cache(case: Case) -> None:
    try:
        cache = case.benchmark.do_setup_cache()
    except NotImplementedError:
        return
    Path("cache.pickle").write_bytes(pickle.dumps(cache))


def sample(benchmark: Any, own_number: int, calls: int) -> Tuple[float, int]:
    number = own_number or calls
    rounds = math.ceil(calls / number)
    vars(benchmark).update(number=number, repeat=(rounds, rounds, math.inf), warmup_time=0, min_run_count=0)
    samples = benchmark.do_run()["samples"]
    return sum(samples) * number, len(samples) * number


def run(case: Case) -> None:
    name, benchmark, index = case
    if benchmark.params:
        benchmark.set_param_idx(index)
    if benchmark.setup_cache_key is not None:
        if not os.path.exists("cache.pickle"):
            return list_as("-", name)
        cache = pickle.loads(Path("cache.pickle").read_bytes())
        if hasattr(benchmark, "set_cache"):
            benchmark.set_cache(cache)
        elif cache is not None:
            benchmark.insert_param(cache)
    if reach:
        reach.begin_benchmark()
    try:
        if benchmark.do_setup():
            return list_as("-", name)
        # Since version 0.3, each call has a `setup` of its own unless there is a `number`.
        is_isolated = benchmark._setups and getattr(benchmark, "_setup_isolates_timed_calls", False)
        own_number = benchmark.number or int(bool(is_isolated))
        list_as("+", name, benchmark.timer)
        follow_plan(name, lambda calls: sample(benchmark, own_number, calls), max(benchmark.warmup_time, 0))
    except SKIP:
        list_as("-", name)
    finally:
        benchmark.do_teardown()
    if reach:
        reach.end_benchmark(name)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--config", default="asv.conf.json")
    parser.add_argument("--bench", "-b", action="append")
    options = parser.parse_known_args()[0]
    cases = [case for case in cases_of(Path(options.config))
             if (any(re.search(pattern, case.name) for pattern in options.bench or [""]) if LISTING
                 else case.name in PLAN)]
    if reach:
        shutil.rmtree(FOLDERS / "watched", ignore_errors=True)
    for case in cases:
        if case.benchmark.type != "time":
            list_as("-", case.name)
            continue
        is_new = not folder_of(case).exists()
        folder_of(case).mkdir(parents=True, exist_ok=True)
        os.chdir(folder_of(case))
        if is_new and case.benchmark.setup_cache_key is not None:
            # What it runs counts for all that follow.
            set_up_cache(case) if reach else in_a_fork(set_up_cache, case)
        # A profiler's thread would not live on in a fork.
        run(case) if len(cases) == 1 and not LISTING else in_a_fork(run, case)


main()
