"""The benchpair worker library for Python 3.8 and later. One file, no dependencies. MIT licence.

    serve({"sort": Workload(input=make_input, run=sorted, digest=lambda result: result[0])})
"""

from __future__ import annotations

import hashlib
import json
import os
import sys
import time
import traceback
from itertools import repeat
from typing import Any, Callable, NamedTuple

_REQUESTS = 3
_REPLIES = 4


class Workload(NamedTuple):
    """`input(size)` is untimed, and every call reuses its result, so `run` must not change it.

    `run(input)` is timed. `digest(result)` must be the same on both sides.
    """

    input: Callable[[int], Any]
    run: Callable[[Any], Any]
    digest: Callable[[Any], Any] = repr


def _control() -> None:
    """Long division: a chain of dependent steps in C code, which only the machine slows."""
    for divisor in range(999_999_000, 999_999_500):
        divmod(1 << 30_000, divisor)


def _timed(work: Callable[[], object]) -> dict[str, Any]:
    start = time.perf_counter_ns()
    work()
    return {"ms": (time.perf_counter_ns() - start) / 1e6}


def _batch(run: Callable[[Any], Any], value: Any, repetitions: int) -> None:
    for _ in repeat(None, repetitions):
        run(value)


def _corpus(folder: str, transform: Callable[[str], str]) -> dict[str, Any]:
    with open(f"{folder}/inputs", "rb") as source:
        inputs = [source.read(int(header)).decode(errors="surrogateescape") for header in source]
    results: list[tuple[bytes, object]] = []

    def transform_all() -> None:
        for text in inputs:
            try:
                results.append((b"+", transform(text)))
            except Exception as error:
                results.append((b"-", error))

    reply = _timed(transform_all)
    with open(f"{folder}/outputs", "wb") as target:
        for mark, result in results:
            data = str(result).encode(errors="surrogateescape")
            target.write(b"%s%d\n%s" % (mark, len(data), data))
    return reply


def serve(workloads: dict[str, Workload], transform: Callable[[str], str] | None = None) -> None:
    """Answers bench-run until it is done.

    `transform` is the implementation for the corpus tools; an exception rejects the input.
    """
    inputs: dict[tuple[int, int], Any] = {}

    def answer(verb: str, rest: str) -> dict[str, Any]:
        if verb == "hello":
            return {"protocol": 1, "workloads": list(workloads)}
        if verb == "control":
            return _timed(_control)
        if verb == "corpus":
            if transform is None:
                raise ValueError("the corpus tools need serve(workloads, transform=...)")
            return _corpus(rest, transform)
        index, size, *repetitions = map(int, rest.split())
        workload = list(workloads.values())[index]
        if (index, size) not in inputs:
            inputs[index, size] = workload.input(size)
        value = inputs[index, size]
        if verb == "time":
            return _timed(lambda: _batch(workload.run, value, repetitions[0]))
        text = str(workload.digest(workload.run(value)))
        if len(text) > 64:
            text = hashlib.sha256(text.encode(errors="replace")).hexdigest()
        return {"digest": text}

    if "BENCHPAIR_WORKER" not in os.environ:
        print("This is a benchpair worker. Run it with: bench-run --measure worker COMMAND",
              file=sys.stderr)
        sys.exit(64)
    with open(_REQUESTS, encoding="utf-8") as requests, open(_REPLIES, "w") as replies:
        for request in requests:
            verb, _, rest = request.rstrip("\n").partition(" ")
            try:
                reply = answer(verb, rest)
            except Exception as error:
                reply = {"error": f"{error!r}\n{traceback.format_exc()}"}
            print(json.dumps(reply), file=replies, flush=True)
