"""Whether the default pairing and protocol read known changes rightly."""

from collections import Counter
from statistics import mean

from .tools import WORKLOAD, Reading, compare, on_each_cpu, steps_for


def repeat(runs: int, base: str, head: str, *flags: str) -> list[Reading]:
    commands = f"{WORKLOAD} {base}", f"{WORKLOAD} {head}"
    return on_each_cpu(lambda _, cpu: compare(*commands, cpu, *flags), range(runs))


def beside_consecutive(base: str, head: str) -> tuple[list[Reading], list[Reading]]:
    """20 runs under auto and 10 of consecutive pairs, mixed so that both meet the same noise."""
    def measure(pairing: str, cpu: str) -> Reading:
        return compare(base, head, cpu, "--budget=5", f"--pairing={pairing}")

    runs = on_each_cpu(measure, ["auto", "consecutive", "auto"] * 10)
    return runs[0::3] + runs[2::3], runs[1::3]


def tally(readings: list[Reading]) -> str:
    verdicts = Counter(reading.verdict for reading in readings)
    lockstep = sum(reading.pairing == "lockstep" for reading in readings)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    return f"{counts}; {lockstep} in lockstep"


def known_changes() -> None:
    work = steps_for(100)
    print("| More work | Read, mean of 6 runs |\n|---|---|")
    for change in (0.01, 0.02, 0.05, 0.20):
        readings = repeat(6, f"spin {work}", f"spin {round(work * (1 + change))}", "--budget=4")
        print(f"| {change:+.0%} | {mean(reading.change for reading in readings):+.2%} |")
    readings = repeat(10, f"spin {work}", f"spin {round(work * 1.02)}", "--threshold=1%")
    in_time = sum(each.verdict == "regression" and each.seconds <= 10 for each in readings)
    print(f"\n+2% at a threshold of 1%: a regression within 10 s in {in_time} runs of 10;"
          f" {tally(readings)}; {mean(each.seconds for each in readings):.1f} s on average")


def false_alarms() -> None:
    commands = [f"{WORKLOAD} spin {steps_for(15)}", "gzip -6 -c numbers.txt",
                "/usr/bin/python3 -S -c 'sum(range(300000))'"]
    with open("numbers.txt", "w", encoding="ascii") as numbers:
        numbers.writelines(f"{i}\n" for i in range(40000))
    readings = on_each_cpu(
        lambda command, cpu: compare(command, command, cpu, "--threshold=2%", "--budget=1.5"),
        commands * 100)
    print(f"300 self-comparisons at a threshold of 2%, with a budget of 1.5 s: {tally(readings)}")


def hidden_regressions() -> None:
    work = steps_for(20)
    # One synchronous write may be worth more than a tenth of that.
    write_ms = 100 / steps_for(100, "sync", 200)
    writes = max(1, round(2 / write_ms))
    work_for_writes = round(work * writes * write_ms / 2)
    reads = steps_for(20, "walk 16", 3000)
    cases = {
        "Sleep": (f"spin {work}", f"spin {work} sleep 2"),
        "Synchronous writes": (f"spin {work_for_writes}", f"spin {work_for_writes} sync {writes}"),
        "A child that calls `setsid`": (f"spin {work}", f"spin {work} detach {work // 10}"),
        "Working set from 16 KiB to 4 MiB": (f"walk 16 {reads}", f"walk 4096 {reads}"),
        "One run in five takes 3 times as long": (f"spin {work}", f"spin {work} rarely 5 {2 * work}"),
    }
    print("| Added to the head | 20 runs | Read | Read by consecutive pairs |\n|---|---|---|---|")
    for name, (base, head) in cases.items():
        readings, reference = beside_consecutive(f"{WORKLOAD} {base}", f"{WORKLOAD} {head}")
        changes = (f"{mean(each.change for each in runs):+.1%}" for runs in (readings, reference))
        print(f"| {name} | {tally(readings)} |", " | ".join(changes), "|")
