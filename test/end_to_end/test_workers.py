import json
import shutil
from pathlib import Path

import pytest

from support import (details, PROGRAMS, QUICK, ROOT, analysis, artifact, bench_run, endpoints, run, write)

WORKERS = {"c++": "cpp-worker", "node": f"node '{PROGRAMS}/worker.mjs'",
           "python": f"/usr/bin/python3 '{PROGRAMS}/worker.py'"}
in_each_language = pytest.mark.parametrize("worker", WORKERS.values(), ids=WORKERS)


@in_each_language
def test_quadratic_is_a_regression_by_slope_and_growth(worker):
    # Under a bound alone, no noise can keep so large a change from a verdict.
    bench_run(f"{worker} linear", f"{worker} quadratic", "--measure=worker", "--sizes=1024,64",
              "--fail-fast", "--explain=never", code=1)
    found = endpoints(analysis()["scenarios"][0])
    assert found["work slope"]["estimate"] > 0.7 and found["work:1024"]["estimate"] < 2
    assert found["work growth 64 to 1024"]["estimate"] > 3
    assert all(metric["repetitions"] >= 1 for metric in artifact()["scenarios"][0]["metrics"])


def test_both_sides_do_the_same_work_at_each_size_and_in_one_order_until_the_growths():
    write("worker.py", f"""import os, sys
sys.path.insert(0, "{ROOT}/runner/workers/python")
import benchpair
sizes = []
def run(size): sizes.append(size); return sum(range(100 * size))
try: benchpair.serve({{"work": benchpair.Workload(int, run)}})
finally: print(*sizes, file=open("sizes" + sys.argv[1], "w"))
""")
    bench_run(*(f"/usr/bin/python3 -B worker.py {side}" for side in "ab"), "--measure=worker",
              "--sizes=100,200", "--pairing=lockstep", "--budget=0.1", "--explain=never", code=2)
    assert "across" in artifact()["scenarios"][0]["pairs"][-1]
    base, head = (Path(f"sizes{side}").read_text().split() for side in "ab")
    assert sorted(base) == sorted(head) and base[:len(base) // 2] == head[:len(base) // 2]


@in_each_language
def test_wrong_result_is_a_failure_at_once(worker):
    done = bench_run(f"{worker} linear", f"{worker} wrong", "--measure=worker", code=3)
    assert "different results for 'work'" in done.stderr
    assert len(artifact()["scenarios"][0]["pairs"]) == 1


@pytest.mark.parametrize("mode, cause", [
    ("crash", "exited with code 7"), ("hang", "timed out"), ("version", "protocol version 99"),
    ("renamed", "its peer has [other]")])
def test_misbehaving_worker_is_named(mode, cause):
    worker = WORKERS["python"]
    done = bench_run(f"{worker} linear", f"{worker} {mode}", "--measure=worker", "--timeout=4",
                     code=3)
    assert cause in done.stderr


@in_each_language
def test_workers_take_turns_and_show_real_times(worker):
    bench_run(f"{worker} linear", f"{worker} quadratic", "--measure=worker", "--sizes=256,512",
              "--pairing=lockstep", *QUICK)
    record = artifact()["scenarios"][0]
    assert analysis()["scenarios"][0]["pairing"] == "lockstep"
    spans = [span for pair in record["pairs"] if pair.get("lockstep") for span in pair["head"]["spans"]]
    assert len(spans) == 8 and all(span["timedMs"] < 1.3 * span["ownMs"] for span in spans)
    assert sum(span.get("waitedMs", 0) for span in spans) < sum(span["ownMs"] for span in spans) / 5
    assert 1 / 8 < endpoints(analysis()["scenarios"][0])["work:256"]["estimate"] < 1 / 2


@pytest.mark.parametrize("mode, cause", [("crash", "exited with code 7"), ("hang", "timed out")])
def test_worker_that_breaks_beside_another_is_measured_alone(mode, cause):
    write("worker.sh", f"""exec 9>>lock; flock -n 9 && mode=linear || mode={mode}
        exec {WORKERS['python']} $mode""")
    done = bench_run("sh worker.sh", "--measure=worker", "--pairing=auto", "--timeout=4", *QUICK)
    assert cause in done.stderr and "failed when both ran at once" in details()


def test_program_that_is_no_worker():
    assert "does it call serve()" in bench_run("true", "--measure=worker", code=3).stderr


def test_bad_sizes_are_refused_before_anything_runs():
    for sizes in ("5", "5,5", "0,5", "-1,5"):
        assert "--sizes" in bench_run("crash", "--measure=worker", f"--sizes={sizes}", code=64).stderr


def test_slowed_control_is_rejected_until_attempts_run_out():
    write("worker.sh", """ms=1
        while read -r verb rest <&3; do
          [ "$verb" = time ] && ms=1.3 && echo '{"ms":25}' >&4 && continue
          printf '{"protocol":1,"workloads":["w"],"digest":"","ms":%s}\\n' $ms >&4
        done""")
    done = bench_run("sh worker.sh", "--measure=worker", "--max-attempts=20",
                     "--pairing=consecutive", code=2)
    assert "20 of 20 attempts (100%) drifted" in done.stdout
    bench_run("sh worker.sh", "--measure=worker", "--drift-threshold=40%", "--pairing=consecutive")


@pytest.mark.parametrize("flags, order", [([], "a" * 14 + "b" * 14), (["--interleave"], "ab" * 14)])
def test_order_of_a_pairs_batches(flags, order):
    write("worker.sh", """while read -r verb rest <&3; do
          [ "$verb" = time ] && printf %s "$1" >>order
          printf '{"protocol":1,"workloads":["w"],"digest":"","ms":%s}\\n' "$2" >&4
        done""")
    bench_run("sh worker.sh a 25", "sh worker.sh b 50", "--measure=worker", "--trials=1",
              "--runs=1", *flags)
    assert Path("order").read_text().endswith(order)
    assert analysis()["scenarios"][0]["endpoints"][0]["estimate"] == pytest.approx(2)
    assert ("batch by batch" in details()) == bool(flags)


def test_only_workers_interleave():
    assert "only the measure 'worker'" in bench_run("true", "--interleave", code=64).stderr


def test_worker_runs_under_trials_too():
    bench_run("cpp-worker", "--measure=worker", *QUICK)
    assert analysis()["scenarios"][0]["pairs"] == 3


def test_profile_of_one_or_of_two_taking_turns(tmp_path):
    one = run("bench-run", "profile", "cpp-worker", "--sizes=8,16").stdout
    assert "work:16" in one and "no interval, no verdict and no artifact" in one
    assert "took turns" in run("bench-run", "profile", "cpp-worker", "cpp-worker quadratic").stdout
    run("bench-run", "profile", "cpp-worker", "cpp-worker wrong", code=3)
    assert not list(tmp_path.rglob("*.json"))


def test_profile_loads_two_node_sides_into_one_process():
    for side in ("old", "new"):
        write(f"{side}/w.mjs", """import { serve } from "./benchpair.mjs";
            await serve({ pid: { input: () => 1, run: async () => process.pid } });""")
        shutil.copy(ROOT / "runner/workers/node/benchpair.mjs", side)
    done = run("bench-run", "profile", "node w.mjs", "--base-directory=old", "--head-directory=new")
    assert "both in one process" in done.stdout


@in_each_language
def test_worker_is_a_corpus_implementation(worker):
    write("inputs/a", "two\r\nlines é\r\n")
    write("inputs/b", "bad")
    run("bench-run", "corpus", "diverge", "--corpus=inputs", "--measure=worker",
        "--output=found.jsonl", f"{worker} linear", WORKERS["node"] + " 'two\nlines é'")
    found = json.loads(open("found.jsonl").read())
    assert found["bucket"] == "crash" and found["base"]["output"] == "two\nlines é!"


def test_corpus_is_timed_only_once_a_worker_is_warm():
    write("inputs.txt", "one\n")
    write("worker.sh", """passes=0
        while read -r verb folder <&3; do
          if [ "$verb" = corpus ]; then
            passes=$((passes + 1))
            sed '1s/^/+/' "$folder/inputs" >"$folder/outputs"
          fi
          printf '{"protocol":1,"workloads":[],"ms":%s}\\n' $((passes <= 3 ? $1 : 200)) >&4
        done""")
    run("bench-run", "corpus", "compare", "--corpus=inputs.txt", "--measure=worker",
        "--output=../artifact.json", "sh worker.sh 200", "sh worker.sh 250")
    assert analysis()["scenarios"][0]["endpoints"][0]["estimate"] == pytest.approx(1)
