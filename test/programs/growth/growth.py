"""`small` takes a tenth of the time, times the argument."""

import sys


def hot(steps: int) -> int:
    total = 1
    for _ in range(steps):
        total = (total * 31 + 7) % 65521
    return total


def small(steps: int) -> int:
    total = 1
    for _ in range(steps):
        total = (total * 33 + 5) % 65521
    return total


for _ in range(20):
    hot(72000)
    small(9000 * int(sys.argv[1]))
