"""No secret reaches an artifact, a report, a comment, a log or, if it is a forge's, a child."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from support import QUICK, analysis, artifact, bench_run, pull_request, reporting, run, write

CANARY = "canary-value"
# It prints its arguments and variables, and fails if asked to.
WORK = 'echo "$@" "$OTHER" "$NPM_TOKEN" >&2; test -z "$FAIL" && ' + reporting(10)
FORMATS = ("text --verbose", "json", "csv", "csv --raw", "junit", "markdown", "html")


def comment(*flags):
    run("bench-publish", "../artifact.json", "--repo=.", "--head=change", "--base-branch=main",
        "--output=../comment.md", *flags)
    return Path("../comment.md").read_text()


def all_that_is_shown(done):
    reports = [run("bench-analyze", "../artifact.json", *f"--format={form}".split(), code=(0, 2, 3)).stdout
               for form in FORMATS]
    return "".join([done.stdout, done.stderr, Path("../artifact.json").read_text(), comment(), *reports])


@pytest.mark.parametrize("failing", ["", "FAIL=1 "])
def test_variables_value_shows_nowhere_whichever_flag_or_key_has_it(failing, monkeypatch):
    gates = json.dumps(["wallMs", CANARY] if failing else ["wallMs"])
    suite = f"""fixtures = ["{CANARY}"]\ninstall = "true {CANARY}"\nshare = ["{CANARY}"]
        env.OTHER = "{CANARY}"
        [[scenario]]\nname = "{CANARY} {{p}}"\nparameters.p = ["{CANARY}"]\nmeasure = "report"
        base-command = "sh work.sh {CANARY}"\ncommand = "{failing}sh work.sh {{p}}"\nstdin = "in-{CANARY}"
        gate = {gates}\nbenchmarks."{CANARY}" = "skip"\nready = "{CANARY}" """
    pull_request({"bench.toml": suite, "work.sh": WORK, f"in-{CANARY}": ""}, {f"{CANARY}.txt": ""})
    monkeypatch.setenv("NPM_TOKEN", CANARY)
    steps = [f"--{step}=sh work.sh {CANARY}" for step in ("build", "setup", "prepare", "cleanup")]
    done = bench_run("--baseline=HEAD^1", *steps, f"--scenario={CANARY} {CANARY}", "--keep=../kept",
                     "--verbose", code=3 if failing else 0)
    shown = all_that_is_shown(done)
    assert "canary" not in shown and "${NPM_TOKEN}" in shown


def test_command_to_repeat_the_run_takes_the_values_from_the_reader(tmp_path, monkeypatch):
    pull_request({"work.sh": WORK}, {"new": ""})
    monkeypatch.setenv("HOME", str(tmp_path))
    words = [f"--build=OTHER='{CANARY} b' true https://me:{CANARY}2@127.0.0.1/ {tmp_path}/data",
             "--measure=report", "MODE=fast sh work.sh"]
    shown = all_that_is_shown(bench_run("--baseline=HEAD^1", *words))
    assert "canary" not in shown and str(tmp_path) not in comment() + str(artifact())
    line = re.search(r"^bench-run --baseline \w+(.*)", comment(), re.M)[1]
    assert line.endswith("# first set OTHER, PASSWORD")
    repeated = subprocess.check_output(["sh", "-c", f"printf '%s\\n'{line}"], text=True,
                                       env={**os.environ, "OTHER": f"{CANARY} b", "PASSWORD": f"{CANARY}2"})
    assert repeated.splitlines() == words


def test_policy_knows_a_scenario_whose_name_lost_a_value():
    suite = 'measure = "report"\n' + "".join(
        f'[[scenario]]\ncommand = "OTHER={CANARY}{number} sh work.sh"\n' for number in (1, 2))
    pull_request({"bench.toml": suite, "work.sh": WORK}, {"new": ""})
    bench_run("--baseline=HEAD^1")
    assert [each["name"] for each in analysis()["scenarios"]] == ["OTHER=${OTHER} sh work.sh",
                                                                  "OTHER=${OTHER_2} sh work.sh"]
    assert "verdict: pass" in comment("--policy=bench.toml")


def test_forges_token_reaches_no_child_under_any_name(monkeypatch):
    for name, value in {"CI_JOB_TOKEN": CANARY, "ANY_NAME": CANARY, "GH_ENTERPRISE_TOKEN": "canary",
                        "CI_REPOSITORY_URL": "https://canary@127.0.0.1/", "CI_REGISTRY_PASSWORD": "canary",
                        "INDEX": f"https://job:{CANARY}@127.0.0.1/"}.items():
        monkeypatch.setenv(name, value)
    bench_run(f"sh {write('show.sh', 'env >seen')}", *QUICK)
    seen = Path("seen").read_text()
    assert "canary" not in seen and "ANY_NAME" not in seen and "INDEX=https://job:@127.0.0.1/" in seen
