"""Frozen artifacts of ours, and other projects' archives against their own results."""

import json
import math
import os

import pytest

from support import FROZEN, REFERENCES, analysis, endpoints, needs_references, run, write


def assert_holds(found, expected):
    """Members may be added, and numbers may move by 1e-9."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value)
    elif isinstance(expected, list):
        assert len(found) == len(expected)
        for ours, theirs in zip(found, expected):
            assert_holds(ours, theirs)
    else:
        assert found == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("name", sorted(path.name for path in FROZEN.glob("*.json")))
def test_frozen_artifact_gives_the_same_numbers(name):
    assert_holds(analysis(FROZEN / name), json.loads((FROZEN / "expected" / name).read_text()))


@pytest.mark.parametrize("form, ending", [("text", "txt"), ("markdown", "md")])
def test_golden_reports_in_any_locale(form, ending):
    done = run("bench-analyze", "--report-only", "--format", form, "v2-trials.json", "v2-sizes.json",
               "v2-sequential.json", "v2-corpus.json", cwd=FROZEN,
               env={**os.environ, "LC_ALL": "de_DE.UTF-8"})
    assert done.stdout == (FROZEN / "expected" / f"report.{ending}").read_text()


@needs_references
@pytest.mark.parametrize("name", ["stable.json", "unstable.json", "real-one-scenario.json"])
def test_import_in_the_middle(name):
    folder = REFERENCES / "import-in-the-middle"
    archive = json.loads((folder / name).read_text())
    summaries = [benchmark.pop("summary") for benchmark in archive["benchmarks"]]
    tables = json.loads((folder / "tables.json").read_text())[name]
    scenarios = analysis(write("archive.json", archive))["scenarios"]
    assert len(scenarios) == len(tables)
    for scenario, summary in zip(scenarios, summaries):
        wall = endpoints(scenario)["wallMs"]
        base, head = wall["base"], wall["head"]
        change, cv = 100 * (wall["estimate"] - 1), 100 * wall["trialCv"]
        assert (change, cv, 100 * wall["trialSd"]) == pytest.approx(
            [summary[key] for key in ("changePercent", "ratioCvPercent", "changeStddevPercent")],
            abs=1e-9)
        for side in ("base", "head"):
            assert_holds({**wall[side], "stddev": wall[side]["sd"],
                          "cvPercent": 100 * wall[side]["sd"] / wall[side]["mean"]}, summary[side])
        table = tables[scenario["name"]]
        assert table["change"] == (f"{change:+.2f}%" if wall["stable"] else "Unstable")
        assert table["cv"] == f"{cv:.2f}%"
        cells = " ".join(table[key] for key in ("base", "head", "raw")).replace(";", "").split()
        # The original rounds halves up, and Python to even.
        assert [float(cell) for cell in cells if cell[0].isdigit()] == pytest.approx(
            [base["median"], base["p95"], head["median"], head["p95"], base["mean"], base["sd"],
             head["mean"], head["sd"]], abs=0.00501)


def without_its_analysis(name):
    archive = json.loads((REFERENCES / "postcss-calc" / name).read_text())
    stored = archive.pop("analysis")
    return analysis(write("archive.json", archive))["scenarios"][0], stored


@needs_references
@pytest.mark.parametrize("name", ["pass", "regression", "quadratic", "noisy", "order", "drift",
                                  "real-too-few-blocks"])
def test_postcss_calc_parser(name):
    scenario, stored = without_its_analysis(f"{name}.json")
    assert scenario["verdict"] == stored["status"]
    if name == "real-too-few-blocks":
        assert (scenario["pairs"], scenario["rejectedAttempts"]) == (12, 28)
        return
    for ours, theirs in [(scenario, stored)] + [(scenario["sensitivity"], stored["sensitivity"])] * (
            name == "drift"):
        expected = {each["key"]: (each["logRatio"], each) for each in theirs["endpoints"]}
        expected |= {each["key"] + " slope": (each["deltaSlope"], each)
                     for each in theirs["slopes"]["endpoints"]}
        expected |= {"{group} growth {from} to {to}".format(**each):
                     (math.log(each["candidateMedian"]), each) for each in theirs["growth"]}
        assert set(expected) == set(endpoints(ours))
        for key, (estimate, each) in expected.items():
            found, bounds = endpoints(ours)[key], each["familyAdjusted95"]
            scale = float if found["kind"] == "slope" else math.log
            upper = bounds["upper"] if "upper" in bounds else math.log(bounds["upperRatio"])
            assert scale(found["estimate"]) == pytest.approx(estimate, abs=1e-9)
            assert scale(found["high"]) - estimate == pytest.approx(upper - estimate, rel=0.02)


@needs_references
def test_postcss_calc_corpus():
    scenario, stored = without_its_analysis("corpus/real-corpus.json")
    assert scenario["corpus"]["speed"] == stored["status"]
    assert scenario["corpus"]["equivalence"] == stored["practical"]["status"]
    for group, theirs in stored["groups"].items():
        ours = endpoints(scenario)[group]
        assert ours["estimate"] == pytest.approx(theirs["geometricMeanPairedRuntimeRatio"], abs=1e-9)
        assert [ours["low"], ours["high"]] == pytest.approx(
            [theirs["bootstrap95"]["lowerRatio"], theirs["bootstrap95"]["upperRatio"]], rel=0.003)
    assert scenario["corpus"]["high90"] == pytest.approx(
        stored["aggregate"]["bootstrap90"]["upperRatio"], rel=0.003)
    assert scenario["endpoints"][0]["orderEffect"] == pytest.approx(stored["orderEffect"]["logRatio"])
