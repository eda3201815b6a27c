"""What must not go stale, be ignored in silence, or be lost."""

import csv
import json
import os
import shutil
import signal
import subprocess
import xml.etree.ElementTree as xml
from pathlib import Path

import pytest

from support import (details, QUICK, analysis, artifact, bench_run, commit, git, is_locked, needs, reporting,
                     run, synthetic, wait_until, write)

WORK = ("sh work.sh", "--measure=report", "--explain=never")


def change():
    return analysis()["scenarios"][0]["endpoints"][0]["estimate"]


@pytest.mark.parametrize("promise", [
    ("update-index", "--assume-unchanged", "work.sh"), ("update-index", "--skip-worktree", "work.sh"),
    ("config", "core.fsmonitor", "printf 'token\\0' #")])
def test_head_is_what_is_on_the_disk_whatever_git_was_told(promise):
    commit({"work.sh": reporting(10)})
    git(*promise)
    git("status")
    write("work.sh", reporting(30))
    bench_run(*WORK, "--baseline=HEAD", code=1)


def test_file_that_a_sparse_checkout_leaves_out_is_on_both_sides():
    commit({"work.sh": "sh far/cost.sh", "far/cost.sh": reporting(10)})
    git("sparse-checkout", "set", "near")
    bench_run(*WORK, "--baseline=HEAD")


def test_build_that_asks_git_gets_each_sides_own_version():
    commit({"a": ""})
    git("tag", "10")
    commit({"b": ""})
    git("tag", "--annotate", "--message=next", "20")
    build = """echo "echo '{\\"wallMs\\":$(git describe --tags --dirty)}'" >work.sh"""
    flags = (*WORK, "--baseline=HEAD~1", "--shell", "--build", build)
    bench_run(*flags, code=1)
    assert change() == pytest.approx(2)
    git("tag", "--delete", "20")
    git("tag", "40")
    bench_run(*flags, code=1)
    assert change() == pytest.approx(4)


def test_build_cache_follows_a_variable_that_names_the_head():
    build = reporting(10).replace("10", "'$(($(cat cost) * $(cat \"$FACTOR\")))'")
    commit({"factor": "1", "cost": "10", "build.sh": build[:-1] + " >report", "bench.toml": """
        env.FACTOR = "{head}/factor"
        build = "sh build.sh"
        command = "cat report"
        measure = "report" """})
    for factor in ("2", "5"):
        write("factor", factor)
        bench_run("--baseline=HEAD")
        assert change() == 1


def test_bisection_does_not_resume_from_another_setup():
    commits = [commit({"work.sh": f'test -e "$1/slow" && {reporting(cost)[:-1]} || {reporting(10)}'})
               for cost in (10, 10, 30)]
    command = ("bench-run", "sh work.sh {data}", "--measure=report", "--bisect=HEAD~2..HEAD",
               "--output=../steps")
    assert "nothing to search" in run(*command, "--setup=true").stdout
    assert commits[2] in run(*command, "--setup=touch {data}/slow", code=1).stdout


def test_report_only_in_a_suite_is_stored_and_the_flag_is_not():
    write("bench.toml", 'measure = "report"\nreport-only = true\n'
                        'base-command = "sh a.sh"\ncommand = "sh b.sh"')
    write("a.sh", reporting(10))
    write("b.sh", reporting(30))
    bench_run("--explain=never")
    assert "only reports" in run("bench-analyze", "../artifact.json").stdout
    bench_run("sh a.sh", "sh b.sh", "--measure=report", "--report-only", "--explain=never")
    run("bench-analyze", "../artifact.json", code=1)


@pytest.mark.parametrize("pairing", ["auto", "lockstep"])
def test_prepare_and_cleanup_are_balanced(pairing):
    bench_run("workload spin 20000", "--prepare=mkdir held", "--cleanup=rmdir held",
              f"--pairing={pairing}", *QUICK)
    assert not Path("held").exists()


def test_one_lock_for_two_folders_leads_to_consecutive_pairs(tmp_path):
    commit({"work.sh": "workload spin 20000"})
    bench_run("sh work.sh", "--baseline=HEAD", f"--prepare=mkdir {tmp_path}/held",
              f"--cleanup=rmdir {tmp_path}/held", "--pairing=auto", *QUICK)
    assert "failed when both ran at once" in details() and not (tmp_path / "held").exists()


def test_cleanup_runs_after_an_interrupt():
    process = subprocess.Popen(["bench-run", "workload hold lock sleep 100000", "--prepare=mkdir held",
                                "--cleanup=rmdir held", "--output=../artifact.json"])
    wait_until(lambda: is_locked("lock"))
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 3 and not Path("held").exists()


def test_server_of_setup_lives_for_the_whole_run():
    write("client.py", "import fcntl\ntry: fcntl.flock(open('lock'), fcntl.LOCK_EX | fcntl.LOCK_NB)\n"
                       "except BlockingIOError: pass\nelse: exit('no server')")
    bench_run("/usr/bin/python3 client.py", "--setup=workload daemon lock", *QUICK)
    assert not is_locked("lock")


@pytest.mark.parametrize("flags, warning, code", [
    (["--protocol=trials", "--runs=1", "--budget=5"], "--budget has no effect: it is for `sequential`", 0),
    (["--runs=1", "--measure=go", "--shell"], "--shell has no effect", 3),
    (["--runs=1", "--cpu=none", "--cpus=2"], "--cpus has no effect", 0),
    (["--budget=0.0011", "--threshold=0.5"], "0.5 means 50%", 2)])
def test_flag_that_may_not_do_what_was_meant_is_warned_of(flags, warning, code):
    assert warning in bench_run("true", *flags, code=code).stderr


def test_key_that_serves_one_scenario_is_not_warned_of():
    write("a.sh", reporting(1))
    write("bench.toml", """budget = 9\nmeasure = "report"\ncommand = "sh a.sh"
        [[scenario]]\nname = "one"\n[[scenario]]\nname = "two"\nblocks = 20""")
    assert "no effect" not in bench_run().stderr


def test_too_many_metrics_are_refused_before_sampling():
    write("bench.toml", 'command = "touch ran{size}"\nparameters.n = [1, 2, 3]\n'
                        f"sizes = {list(range(1, 2501))}")
    assert "22500 metrics; the limit is 20000" in bench_run(code=64).stderr
    assert os.listdir() == ["bench.toml"]


def test_metrics_that_only_a_run_reveals_leave_an_artifact_that_opens():
    write("report", json.dumps({"wallMs": 1, **{f"k{i}": 1 for i in range(7000)}}))
    write("bench.toml", 'command = "cat report"\nmeasure = "report"\nparameters.n = [1, 2, 3]\n'
                        "budget = 0.001")
    assert "21003 metrics; the limit is 20000" in bench_run(code=3).stderr
    assert [len(each["metrics"]) for each in artifact()["scenarios"]] == [7001, 7001, 0]
    run("bench-analyze", "../artifact.json", code=3)


def test_killed_run_leaves_its_samples():
    process = subprocess.Popen(["bench-run", "workload sleep 50", "--blocks=1000",
                                "--output=../artifact.json"])
    wait_until(lambda: Path("../artifact.json").exists()
               and len(artifact()["scenarios"][0]["pairs"]) > 3)
    process.kill()
    process.wait()
    assert not artifact()["complete"] and analysis()["verdict"] == "inconclusive"


def test_regression_outlasts_a_kill_after_sampling_and_the_next_run_clears_up():
    # It is built again, for its layouts, only once it has been found slower.
    out = Path.cwd().parent
    build = (f"echo >>{out}/builds; test $(wc -l <{out}/builds) -le 2 ||"
             f" workload hold {out}/lock sleep 100000\ncc app.c -o app")
    for cost in (10, 30):
        commit({"app.c": f'int puts(const char*); int main(void) {{ puts("{{\\"wallMs\\":{cost}}}"); }}',
                "build.sh": build})
    stranger = write("../tmp/benchpair-master/file", "")
    process = subprocess.Popen(["bench-run", "./app", "--measure=report", "--build=sh build.sh",
                                "--baseline=HEAD~1", "--output=../artifact.json"])
    wait_until(lambda: is_locked("../lock"))
    in_use = set(os.listdir("../tmp"))
    run("bench-run", "--version")
    assert set(os.listdir("../tmp")) == in_use and len(in_use) > 1
    process.kill()
    process.wait()
    assert analysis()["verdict"] == "regression"
    run("bench-run", "--version")
    assert os.listdir("../tmp") == [stranger.parent.name]


def test_output_without_room_leaves_the_verdict_and_the_samples():
    commands = [reporting(cost).strip() for cost in (10, 30)]
    done = run("bench-run", *commands, *WORK[1:], "--output=/dev/full", code=3)
    assert done.stdout.startswith("Regression") and "No space left" in done.stderr
    [kept] = Path("../tmp").resolve().iterdir()
    assert str(kept) in done.stderr and analysis(kept)["verdict"] == "regression"


def test_bad_listing_fails_its_own_scenario_alone():
    write("go.sh", "printf 'BenchmarkA 1 5 ns/op\\nBenchmarkB 1 1e300 ns/op\\n'")
    write("work.sh", reporting(10))
    write("bench.toml", '''[[scenario]]\ncommand = "sh go.sh"\nmeasure = "go"
                           [[scenario]]\ncommand = "sh work.sh"\nmeasure = "report"''')
    assert "BenchmarkB" in bench_run(code=3).stderr
    assert [each["verdict"] for each in analysis()["scenarios"]] == ["failure", "pass"]


def test_one_scenario_may_have_as_many_metrics_as_a_whole_artifact():
    write("report", json.dumps({"wallMs": 1, **{f"k{i}": 1 for i in range(19_999)}}))
    bench_run("cat report", "--measure=report", "--budget=0.001", code=2)
    run("bench-analyze", "../artifact.json", code=2)


@needs("git-lfs")
def test_large_file_that_is_whole_in_the_checkout_is_whole_on_both_sides(monkeypatch):
    commit({})
    git("lfs", "install", "--local")
    git("lfs", "track", "work.sh")
    for cost in (10, 30):
        commit({"work.sh": reporting(cost)})
    monkeypatch.setenv("GIT_LFS_SKIP_SMUDGE", "1")
    bench_run(*WORK, "--baseline=HEAD~1", code=1)
    assert change() == pytest.approx(3)
    shutil.rmtree(".git/lfs/objects")
    assert "git lfs fetch" in bench_run(*WORK, "--baseline=HEAD~1", code=3).stderr


def test_cached_build_follows_any_variable_but_those_of_the_job(monkeypatch):
    commit({"build.sh": """echo "echo '{\\"wallMs\\":$COST}'" >work.sh"""})
    commit({"new": ""})

    def cached_builds(job, cost):
        for name in ("GITHUB_RUN_ID", "GITHUB_ENV", "RUNNER_NAME", "INVOCATION_ID", "HOSTNAME", "CI_JOB_URL",
                     "CI_JOB_TOKEN", "CI_REPOSITORY_URL", "CI_PIPELINE_ID", "ACTIONS_RUNTIME_TOKEN"):
            monkeypatch.setenv(name, str(job))
        monkeypatch.setenv("COST", cost)
        errors = bench_run(*WORK, "--baseline=HEAD~1", "--build=sh build.sh", *QUICK).stderr
        assert analysis()["scenarios"][0]["endpoints"][0]["base"]["median"] == int(cost)
        return errors.count("is cached")

    assert [cached_builds(1, "10"), cached_builds(2, "10"), cached_builds(2, "20")] == [0, 2, 0]


def test_workers_timeout_is_for_each_request():
    write("inputs.txt", "one\n")
    write("worker.sh", """while read -r verb folder <&3; do
          [ "$verb" = corpus ] && sleep 0.1 && sed '1s/^/+/' "$folder/inputs" >"$folder/outputs"
          echo '{"protocol":1,"workloads":[],"ms":200}' >&4
        done""")
    run("bench-run", "corpus", "compare", "--corpus=inputs.txt", "--measure=worker", "--timeout=1",
        "--replicates=2", "--output=../artifact.json", "sh worker.sh", "sh worker.sh")


def test_git_says_why_it_refuses_a_repository(monkeypatch):
    commit({"work.sh": reporting(10)})
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "safe.directory" in bench_run(*WORK, "--baseline=HEAD", code=64).stderr
    bench_run(*WORK)


def test_shallow_submodule_is_named(monkeypatch):
    write("../library/work.sh", reporting(10))
    with monkeypatch.context() as inside:
        inside.chdir("../library")
        old, _ = commit({}), commit({"new": ""})
    commit({"work.sh": "sh library/work.sh"})
    git("-c", "protocol.file.allow=always", "submodule", "add", "--depth=1",
        (Path.cwd().parent / "library").as_uri())
    git("update-index", "--cacheinfo", f"160000,{old},library")
    git("commit", "--message=old")
    errors = bench_run(*WORK, "--baseline=HEAD", code=3).stderr
    assert "the submodule 'library'" in errors and f"origin {old}" in errors


@pytest.mark.parametrize("name", ["::error::x", "\u00a0 ::add-mask::x", "a ##[error]x"])
def test_name_is_no_workflow_command_in_any_format(name):
    made = synthetic(name=name)
    made["scenarios"][0]["metrics"][1]["name"] = name
    write("a.json", made)
    shown = {form: run("bench-analyze", "a.json", *f"--format={form}".split()).stdout
             for form in ("json", "csv", "csv --raw", "junit", "text", "markdown", "html")}
    for text in shown.values():
        assert "##[" not in text and not any(line.strip().startswith("::") for line in text.split("\n"))
    assert json.loads(shown["json"])["scenarios"][0]["name"] == name
    if "##" not in name:
        assert list(csv.reader(shown["csv"].splitlines()))[1][0] == name
        assert xml.fromstring(shown["junit"]).find(".//testcase").get("name") == name


def test_leading_assignment_sets_a_variable():
    write("work.sh", 'echo "{\\"wallMs\\":$COST$PYTHONHASHSEED}"')
    bench_run("COST=1 PYTHONHASHSEED=0 sh work.sh", "COST=3 PYTHONHASHSEED=0 sh work.sh",
              "--measure=report", "--explain=never", code=1)
    assert change() == pytest.approx(3)
