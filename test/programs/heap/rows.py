import os

CELLS = (64,) * 10
EXTRA = (64,) * (1 + int(os.environ["EXTRA"]))


def load():
    for size in CELLS:
        bytes(size)


def parse_row():
    for size in EXTRA:
        nothing(bytes(size))


def nothing(_):
    pass


def test_rows(benchmark):
    benchmark(lambda: (load(), parse_row()))
