"""HTML, CSV, JUnit and history."""

import csv
import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from loopback import Server
from support import FROZEN, HOSTILE, analysis, run, synthetic, write


def report(form, *arguments):
    return run("bench-analyze", "--report-only", "--format", form, *arguments).stdout


@pytest.mark.parametrize("mode", [[], ["--history"]])
def test_page_with_hostile_names_runs_and_fetches_nothing(mode):
    server = Server(lambda request: (200, b""))
    name = f'"><img src="{server.url}/x"><script>document.title="ran"</script></svg></title>'
    made = json.loads((FROZEN / "v2-sizes.json").read_text())
    made["provenance"]["base"]["tree"] = "1" * 40
    made["scenarios"][0]["name"] = made["provenance"]["machine"]["cpu"] = name
    made["warnings"] = made["scenarios"][0]["notes"] = [name]
    for metric in made["scenarios"][0]["metrics"]:
        metric.update(name=name + metric["name"], group=name)
    page = report("html", *mode, write("a.json", made))
    # The escaping must hold even where the page's own policy is gone.
    bare, removed = re.subn('<meta http-equiv="Content-Security-Policy".*', "", page)
    # Chromium's socket needs a short path.
    shown = run("env", "--unset=TMPDIR", "chromium", "--headless", "--no-sandbox",
                "--disable-background-networking",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=p",
                "--dump-dom", write("page.html", bare).resolve().as_uri()).stdout
    server.close()
    assert removed == 1 and not server.requests
    assert "<title>Benchmark " in shown and "<script" not in shown and "<img" not in shown
    assert "&lt;script&gt;" in shown and shown.count("<figure><svg") >= 2
    assert mode or all(part in shown for part in ('id="forest"', "log-log", "run order"))


def test_page_of_200_scenarios_is_under_5_mb():
    made = synthetic()
    scenario = synthetic(blocks=600, noise=0.1)["scenarios"][0]
    scenario["decision"]["resamples"] = 1000
    made["scenarios"] = [{**scenario, "name": str(i)} for i in range(200)]
    assert len(report("html", write("a.json", made)).encode()) < 5e6


def test_markdown_says_once_what_holds_for_every_scenario():
    made = synthetic()
    scenario = made["scenarios"][0]
    made["scenarios"] = [{**scenario, "name": "a", "notes": ["both", "one", "one"]},
                         {**scenario, "name": "b", "notes": ["both"]}]
    notes = [line for line in report("markdown", write("a.json", made)).split("<details>")[0].splitlines()
             if line.startswith("- ")]
    assert notes == ["- `both`", "- `a`: `one`"]


def test_rejected_attempts_are_marked():
    made = synthetic(blocks=22)
    made["scenarios"][0]["pairs"][3]["head"].update(controlBeforeMs=[1], controlAfterMs=[2])
    assert 'class="rejected"' in report("html", write("a.json", made))


@pytest.mark.parametrize("name", ["=1+1", " +a,\"b\"", "\t@x", "-2"])
def test_csv_has_no_formula(name):
    path = write("a.json", synthetic(2, name, blocks=20))
    rows = list(csv.DictReader(io.StringIO(report("csv", path))))
    assert [row["endpoint"] for row in rows] == ["wall", "cpu", "rss"]
    assert float(rows[0]["estimate"]) == pytest.approx(2, rel=1e-3)
    samples = list(csv.DictReader(io.StringIO(report("csv", "--raw", path))))
    assert len(samples) == 20 * 2 * 3
    assert {row["scenario"] for row in rows + samples} == {"'" + name.replace("\t", " ")}


def test_junit_is_well_formed_and_fails_a_regression():
    files = [write(f"{ratio}.json", synthetic(ratio, HOSTILE)) for ratio in (1, 1.05, 2)]
    suite = ElementTree.fromstring(report("junit", *files))[0]
    assert [case[0].tag for case in suite] == ["system-out", "skipped", "failure"]
    assert suite.get("failures") == "1" and "<img" in suite[0].get("name")


def test_history_chains_ten_steps_flags_the_creep_and_skips_a_broken_file():
    for i in [*range(10), 20]:
        step = synthetic(1.01)
        step["provenance"]["base"]["tree"] = f"{i:040}"
        step["provenance"]["head"]["tree"] = f"{i + 1:040}"
        write(f"runs/{i}.json", step)
    write("runs/broken.json", "{")
    history = analysis("--history", "runs")
    ten, lone = history["scenarios"][0]["chains"]
    assert ten["low"] < 1.01 ** 10 < ten["high"] < 1.11 and ten["creep"]["steps"] == 10
    assert not history["complete"] and not lone["creep"]
    text = report("text", "--history", "runs")
    assert all(part in text for part in ("slow creep", "(gap)", "broken.json", "is incomplete"))


@pytest.mark.parametrize("threshold, is_creep", [(0.05, True), (0.5, False)])
def test_creep_is_held_against_the_gates_own_threshold(threshold, is_creep):
    for i in range(5):
        step = synthetic(1.02)
        step["scenarios"][0]["decision"]["gates"][0]["threshold"] = threshold
        step["provenance"]["base"]["tree"] = f"{i:040}"
        step["provenance"]["head"]["tree"] = f"{i + 1:040}"
        write(f"runs/{i}.json", step)
    assert bool(analysis("--history", "runs")["scenarios"][0]["chains"][0]["creep"]) == is_creep


def test_saved_results_lead_with_what_changed():
    for side, slow in (("base", 100), ("head", 200)):
        write(side, "".join(f"BenchmarkN{i} 1 {(slow if i == 77 else 100) + n} ns/op\n"
                            for i in range(300) for n in range(8)))
    lines = run("bench-analyze", "--base=base", "--head=head", code=1).stdout.splitlines()
    assert "BenchmarkN77" in lines[0] and "BenchmarkN77" in lines[3] and len(lines) <= 24
    assert lines[2] == "  300 results: 1 regressed, 299 undecided."
    assert "  Not listed: 293 undecided." in lines
    run("bench-analyze", "--base=base", "--head=head", "--threshold=200%")


def test_oversized_artifact_is_refused_unread():
    with open("large.json", "wb") as file:
        file.truncate(1 << 30)
    assert "the limit is 256 MiB" in run("bench-analyze", "large.json", code=64).stderr
    assert "cannot read" in run("bench-analyze", Path("none.json"), code=64).stderr
