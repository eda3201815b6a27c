import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from support import ROOT, analysis, artifact, bench_run, run, wait_until, write

PLANTED = """import os, sys, time
for line in sys.stdin:
    text = line.rstrip("\\n")
    if text == "crash": os._exit(9)
    if text == "hang": time.sleep(100)
    print({"a b": "ab", "0.3333": "0.33", "no": "ERROR", "x": "y"}.get(text, text), flush=True)
"""


def found():
    return [json.loads(line) for line in Path("found.jsonl").read_text().splitlines()]


def diverge(inputs, head, *flags, code=0):
    return run("bench-run", "corpus", "diverge", "--corpus", write("inputs.txt", inputs),
               "--output=found.jsonl", "cat", head, *flags, code=code)


def test_diverge_finds_exactly_the_planted_inputs():
    write("planted.py", PLANTED)
    planted = {"a b": "whitespace only", "crash": "crash", "0.3333": "numeric rounding",
               "no": "only one accepts", "hang": "timeout", "x": "other"}
    inputs = [line for text in planted for line in (text, text, *(text * n for n in range(2, 9)))]
    done = diverge("\ufeff" + "\r\n\r\n".join(inputs), "/usr/bin/python3 planted.py", "--timeout=2")
    assert {each["input"]: each["bucket"] for each in found()} == planted
    assert "disagree on 6 of 48 distinct inputs" in done.stdout


def test_lone_carriage_returns_end_lines_too():
    assert "0 of 2 distinct" in diverge("a\rb\r", "cat").stdout


def test_one_crash_costs_few_starts():
    write("head.sh", "echo >>starts; awk '$0 == 77777 { exit 1 } { print }'")
    diverge("\n".join(map(str, range(200000))), "sh head.sh")
    assert [each["input"] for each in found()] == ["77777"]
    assert len(Path("starts").read_text()) <= 40


@pytest.mark.parametrize("head, blamed", [("sed /3/d", "3"), ("sed '/3/d; /7/a more'", "37")])
def test_lost_and_added_lines_are_never_silent(head, blamed):
    assert "loses or adds lines" in diverge("\n".join("123456789"), head, code=3).stderr
    assert [each["input"] for each in found()] == list(blamed)


def test_clear_errors():
    assert "the corpus is empty" in diverge("\r\n \n", "cat", code=64).stderr
    assert "command not found" in diverge("a", "no-such-program", code=3).stderr
    assert "no input at all" in diverge("a\nb", "false", code=3).stderr
    done = bench_run("corpus", "compare", "--corpus=inputs.txt", "cat", "sed s/^/x/", code=3)
    assert "no input is accepted by both" in done.stdout


def test_compare_reports_speed_and_what_was_left_out():
    write("inputs.txt", "".join(f"{'a' * n}\n" for n in range(1, 9)) + "b\nERROR\n")
    bench_run("corpus", "compare", "--corpus=inputs.txt", "--canonicalize=tr A a", "--shell",
              "--replicates=2", "cat", "sleep 0.05; tr ab Ac")
    scenario = analysis()["scenarios"][0]
    assert scenario["verdict"] == "report-only" and scenario["endpoints"][0]["low"] > 1
    assert scenario["corpus"]["leftOut"] == {"both reject": 1, "other difference": 1}
    assert scenario["endpoints"][1]["name"] == "length 1 to 2"
    firsts = [pair["first"] for pair in artifact()["scenarios"][0]["pairs"] if pair.get("trial")]
    assert sorted(firsts) == ["base"] * 3 + ["head"] * 3


def test_output_that_changes_later_is_a_failure():
    write("inputs.txt", "a\n")
    done = bench_run("corpus", "compare", "--corpus=inputs.txt", "--shell", "cat",
                     "echo >>count; [ $(wc -l <count) -lt 4 ] && cat || echo b", code=3)
    assert "differs from what it gave in the untimed pass" in done.stdout


def test_split_puts_each_input_in_one_class():
    write("inputs.txt", "$a (\n1\n(\n1\nno\n2\n")
    run("bench-run", "corpus", "split", "--corpus=inputs.txt", "--output=classes", "--rest=pure",
        "--rule=preprocessor:matches:[$]", "--rule=invalid:fails:grep -v [(]",
        "--rule=invalid:rejects:sed s/no/ERROR/")
    assert {path.stem: path.read_text() for path in Path("classes").iterdir()} == {
        "preprocessor": "$a (\n", "invalid": "(\nno\n", "pure": "1\n2\n"}


def fuzz_command(*flags):
    write("grammar.toml", 'start = "{e}"\ne = ["1", "22", "({e})", "{e}+{e}"]')
    return ["bench-run", "corpus", "fuzz", "--output=found.jsonl", "cat", "sed s/(((/bug/", *flags]


def test_fuzzer_finds_a_deep_bug_shrinks_it_and_repeats():
    runs = []
    for _ in range(2):
        run(*fuzz_command("--grammar=grammar.toml", "--seed=5", "--rounds=4"))
        runs.append(found())
        os.remove("found.jsonl")
    assert runs[0] == runs[1] and runs[0][0]["depth"] == 3 and runs[0][0]["seed"] == 5
    assert [each["input"] for each in runs[0]] == ["(((1)))"]


def test_fuzzer_shrinks_a_generators_text_and_appends_only_new_finds():
    for _ in range(2):
        run(*fuzz_command("--generator=echo {seed}((({depth}", "--rounds=2"))
        assert [each["input"] for each in found()] == ["((("]


def test_fuzzer_stops_at_its_budget_or_at_ctrl_c():
    assert "Tried" in run(*fuzz_command("--generator=echo a", "--budget=0.2")).stdout
    process = subprocess.Popen(fuzz_command("--grammar=grammar.toml"))
    wait_until(lambda: Path("found.jsonl").stat().st_size > 0)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0 and found()


@pytest.mark.parametrize("grammar, cause", [
    ('start = "{exp}"\nexpr = "1"', "g.toml:1: start: there is no rule 'exp'; did you mean 'expr'"),
    ('start = "({start})"', "can never end"), ('a = "1"', "'start' is missing")])
def test_bad_grammar_is_named(grammar, cause):
    assert cause in run(*fuzz_command("--grammar", write("g.toml", grammar)), code=64).stderr


@pytest.mark.skipif(not os.environ.get("BENCHPAIR_TEST_EXAMPLES"),
                    reason="needs npm, a network and Node 22; set BENCHPAIR_TEST_EXAMPLES")
def test_css_calc_chain_survives_preprocessor_and_invalid_inputs():
    write("styles/a.scss", "a { b: calc(1px + 2px); c: calc($x * 2); d: calc(#{$y} + 1px);"
                           " e: calc(1px +); f: calc(); g: calc(* 2); h: calc((1px }")
    run(ROOT / "examples/css-calc/corpus/chain.sh", "work", "styles",
        env={**os.environ, "FUZZ_SECONDS": "1"})
    sizes = {path.stem: len(path.read_text().splitlines()) for path in Path("work/classes").iterdir()}
    assert sizes == {"pure": 1, "preprocessor": 2, "invalid": 3}
    run("bench-run", "corpus", "diverge", "--corpus=harvested.txt", "--measure=worker",
        "--output=../found.jsonl", "node csstools.mjs", "node postcss-calc.mjs", cwd="work")
    assert found() and not any(each["bucket"] in ("crash", "timeout") for each in found())
