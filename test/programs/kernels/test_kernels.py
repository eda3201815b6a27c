"""Ten pytest benchmarks of ordinary code. With HEAVIER=1, sort and json do a tenth more work."""

import hashlib
import json
import os
import random
import re
import textwrap
import zlib
from collections import Counter

import pytest

NUMBERS = random.Random(1).sample(range(10_000), 500)
TEXT = " ".join(map(str, NUMBERS))
KERNELS = {
    "sort": lambda: sorted(NUMBERS, key=str),
    "json": lambda: json.loads(json.dumps(NUMBERS)),
    "md5": lambda: hashlib.md5(TEXT.encode()).digest(),
    "zlib": lambda: zlib.crc32(TEXT.encode() * 10),
    "regexp": lambda: re.findall(r"4\d9", TEXT),
    "count": lambda: Counter(TEXT),
    "wrap": lambda: textwrap.wrap(TEXT[:500]),
    "format": lambda: [f"{number:>8}" for number in NUMBERS],
    "sum": lambda: sum(number * number % 7 for number in NUMBERS),
    "dict": lambda: {number: number + 1 for number in NUMBERS},
}


@pytest.mark.parametrize("name", KERNELS)
def test_kernel(benchmark, name):
    rounds = 11 if os.environ.get("HEAVIER") == "1" and name in ("sort", "json") else 10

    def run():
        for _ in range(rounds):
            KERNELS[name]()

    benchmark(run)
