"""bench-run on real processes: measures, pairing, and what goes wrong."""

import ctypes
import os
import pty
import signal
import struct
import subprocess
from pathlib import Path

import pytest

from support import (HOSTILE, QUICK, analysis, artifact, bench_run, endpoints, is_locked, reporting,
                     run, wait_until, write)


def scenario():
    return analysis()["scenarios"][0]


def test_report_is_what_the_analyzer_prints():
    done = bench_run("workload sleep 10", "workload sleep 90", code=1)
    assert done.stdout == run("bench-analyze", "../artifact.json", code=1).stdout
    assert "\x1b" not in done.stdout + done.stderr
    bench_run("workload sleep 10", "workload sleep 90", "--report-only", "--explain=never")


def test_artifact_goes_to_the_reports_folder_by_default():
    run("bench-run", "true", *QUICK)
    assert len(list(Path("reports/benchmarks").glob("*.json"))) == 1


def test_ready_ends_the_process_untimed():
    bench_run("workload say up sleep 100000", "--ready=up", *QUICK)
    assert endpoints(scenario())["wall"]["head"]["median"] < 50000
    assert "never printed 'up'" in bench_run("true", "--ready=up", code=3).stderr


def test_environment_is_the_same_within_a_pair_and_has_no_token():
    write("bench.toml", """shell = true
        env = { MINE = "a b" }
        command = 'echo "${#BENCHPAIR_PADDING} $TZ $MINE ${GITHUB_TOKEN:-none}" >>log'""")
    bench_run(*QUICK, env={**os.environ, "GITHUB_TOKEN": "secret-value"})
    lines = Path("log").read_text().splitlines()
    assert lines[::2] == lines[1::2] and len(set(lines)) > 4
    assert all(line.endswith(" UTC a b none") for line in lines)
    assert "secret-value" not in str(artifact())


def test_setup_stdin_hooks_and_exit_codes():
    write("bench.toml", """setup = "cp bench.toml {data}/input"
        [[scenario]]
        command = "sh -c 'grep -q setup && test -f made && exit 1'"
        stdin = "{data}/input"
        prepare = "touch made"
        cleanup = "rm made"
        exit-codes = [1]""")
    bench_run(*QUICK)
    assert scenario()["pairs"] == 3 and not Path("made").exists()


def test_outputs_and_checksums_must_match():
    swapped = "workload say a say b", "workload say b say a"
    bench_run(*swapped, "--check-output=sorted", *QUICK)
    assert "different results" in bench_run(*swapped, "--check-output=true", code=3).stdout
    bench_run(*(f"echo '{{\"wallMs\":1,\"checksum\":{n}}}'" for n in (1, 2)), "--measure=report",
              code=3)


def test_plain_command_is_gated_on_its_growth():
    write("cost.sh", 'echo "{\\"wallMs\\":$(($1))}"')
    bench_run("sh cost.sh {size}*400", "sh cost.sh {size}*{size}", "--measure=report",
              "--sizes=400,100,200", "--explain=never", code=1)
    found = endpoints(scenario())
    assert found["wallMs:400"]["verdict"] == "pass"
    assert found["wallMs slope"]["estimate"] == pytest.approx(1)


def test_peak_memory_does_not_carry_over():
    bench_run("workload memory 300 flood 3", "workload say 'a,\"b\"'", *QUICK)
    rss = endpoints(scenario())["rss"]
    assert rss["base"]["median"] > 300e6 and rss["head"]["p95"] < 100e6


def test_odd_name_and_a_windows_suite():
    write("a.sh", reporting(5))
    name = HOSTILE.replace("\\", "\\\\").replace("\n", "\\n").replace("\x1b", "\\u001b")
    write("bench.toml", f'\ufeff[[scenario]]\r\nname = "{name}"\r\ncommand = "sh a.sh"\r\n'
                        'measure = "report"\r\n')
    done = bench_run()
    assert scenario()["name"] == HOSTILE and scenario()["verdict"] == "pass"
    assert not any(mark in done.stdout + done.stderr for mark in ("\n::", "##[", "\x1b"))


@pytest.mark.parametrize("head, cause", [
    ("no-such-program", "command not found"),
    ("workload complain last-words exit 4", "exited with code 4"),
    ("workload complain last-words crash", "crashed with signal 6"),
    ("workload complain last-words daemon lock stubborn sleep 100000", "timed out")])
def test_failure_names_the_side_and_cause_and_leaves_nothing(head, cause):
    errors = bench_run("true", head, "--timeout=2", code=3).stderr
    assert "scenario 'true → " in errors and "the head" in errors and cause in errors
    assert ("| last-words" in errors) == ("complain" in head)
    assert "base" in artifact()["scenarios"][0]["pairs"][0] and not is_locked("lock")


@pytest.mark.parametrize("pairing", ["consecutive", "lockstep"])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_signal_leaves_no_process_behind(ending, pairing):
    write("work.sh", 'sleep 0.02; echo >>"$1/count"; [ $(wc -l <"$1/count") -lt 17 ] ||'
                     ' exec workload daemon "$1/lock" stubborn spin 99999999')
    process = subprocess.Popen(["bench-run", f"sh work.sh '{Path.cwd()}'", "--build=true",
                                f"--pairing={pairing}", "--output=../artifact.json"])
    wait_until(lambda: is_locked("lock"))
    process.send_signal(ending)
    code = process.wait(60)
    wait_until(lambda: not is_locked("lock"))
    if ending != signal.SIGKILL:
        assert code == 3 and not artifact()["complete"] and not os.listdir("../tmp")
        assert len(artifact()["scenarios"][0]["pairs"]) >= 3
        assert analysis()["verdict"] == "inconclusive"


def test_unwritable_output_is_found_before_sampling():
    write("file", "")
    run("bench-run", "touch ran", "--output=file/artifact.json", code=64)
    assert not Path("ran").exists()


def test_lockstep_reads_a_tripling_in_cpu_time():
    bench_run("workload spin 3000", "workload spin 9000", "--pairing=lockstep", code=1)
    assert scenario()["pairing"] == "lockstep"
    assert 2 < endpoints(scenario())["cpu"]["estimate"] < 4


@pytest.mark.parametrize("flag, end, metric", [
    ("--measure=report", "report", "wallMs"), ("--ready=up", "say up sleep 100000", "wall")])
def test_lockstep_reads_a_tripling_on_the_programs_own_clock(flag, end, metric):
    bench_run(f"workload start spin 10000 {end}", f"workload start spin 30000 {end}", flag,
              "--pairing=lockstep", *QUICK)
    assert scenario()["pairing"] == "lockstep"
    assert 2 < endpoints(scenario())[metric]["estimate"] < 4.5


def test_longer_untimed_set_up_is_no_change():
    bench_run("workload start spin 8000 report", "workload spin 40000 start spin 8000 report",
              "--measure=report", "--pairing=lockstep", "--trials=1", "--runs=5")
    # Without a stand-in, the head would have the CPU to itself.
    assert 0.67 < endpoints(scenario())["wallMs"]["estimate"] < 1.5
    last = [pair for pair in artifact()["scenarios"][0]["pairs"] if pair.get("lockstep")][-1]
    # The stopwatch ran on through the head's turns, and the artifact has what it read.
    (read,), (factor,) = last["base"]["values"], last["base"]["factors"]
    assert read * factor < 1.3 * last["base"]["spans"][0]["ownMs"] < read


def test_waiting_inside_the_timed_part_is_seen():
    bench_run("workload start spin 30000 report", "workload start spin 30000 sleep 200 report",
              "--measure=report", "--explain=never", code=1)
    assert scenario()["pairing"] == "consecutive" and "the head waits" in scenario()["pairingReason"]


def test_budget_that_is_too_short_says_so_first():
    errors = bench_run("workload sleep 300", "--budget=1", code=2).stderr
    assert "a verdict needs at least 8 pairs, which will take about" in errors


@pytest.mark.parametrize("command, reason", [
    ("workload sleep 40", "waits"), ("workload detach 9000 sleep 10", "left its process group"),
    ("workload lock file sleep 30", "failed when both ran at once")])
def test_auto_turns_to_consecutive_pairs(command, reason):
    bench_run(command, "--pairing=auto", *QUICK)
    assert scenario()["pairing"] == "consecutive" and reason in scenario()["pairingReason"]


def test_forced_lockstep_hints_at_a_clash():
    done = bench_run("workload lock file sleep 30", "--pairing=lockstep", code=3)
    assert "port, lock or file" in done.stderr


def test_valgrind_reads_one_percent_of_instructions():
    bench_run("workload spin 2000", "workload spin 2020", "--instructions=valgrind", "--trials=1",
              "--runs=1")
    assert endpoints(scenario())["instructions"]["estimate"] == pytest.approx(1.01, abs=0.001)
    assert "Valgrind; counts miss cache misses" in scenario()["notes"][0]


def has_instruction_counter():
    """Asked of the kernel, and not of the program under test."""
    perf_event_open = {"x86_64": 298, "aarch64": 241}[os.uname().machine]
    hardware, instructions, without_kernel_or_hypervisor = 0, 1, 0b1100000
    event = struct.pack("IIQ24xQ16x", hardware, 64, instructions, without_kernel_or_hypervisor)
    descriptor = ctypes.CDLL(None).syscall(perf_event_open, event, 0, -1, -1, 0)
    return descriptor >= 0 and os.close(descriptor) is None


@pytest.mark.skipif(not has_instruction_counter(), reason="this machine has no instruction counter")
def test_instruction_counter_counts():
    bench_run("workload spin 100", "--gate=instructions", *QUICK)
    assert endpoints(scenario())["instructions"]["base"]["median"] > 100000


@pytest.mark.skipif(has_instruction_counter(), reason="this machine has an instruction counter")
def test_without_an_instruction_counter_it_says_what_to_install():
    assert "install Valgrind" in bench_run("workload spin 100", "--gate=instructions", *QUICK, code=3).stderr


@pytest.mark.parametrize("no_color", ["", "1"])
def test_terminal_gets_a_bar_and_colour_unless_told_not_to(no_color, monkeypatch):
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    ours, theirs = pty.openpty()
    subprocess.run(["bench-run", "workload sleep 40", *QUICK], stdout=theirs, stderr=theirs)
    shown = b""
    while b"gated" not in shown:
        shown += os.read(ours, 65536)
    assert b"[#" in shown and b" left" in shown and (b"\x1b[1m" in shown) != bool(no_color)


def test_artifact_keeps_the_arguments_that_another_machine_can_repeat():
    bench_run("workload spin 100", "--shell", "--setup", "true && true", "--report-only", *QUICK)
    assert artifact()["provenance"]["arguments"] == [
        "--runs=3", "--setup=true && true", "--shell", "--trials=1", "workload spin 100"]
