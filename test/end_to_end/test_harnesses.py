"""vitest, any harness that prints JSON, and rules for single benchmarks."""

import json
import os
import shutil
from pathlib import Path

import pytest

from support import details, PROGRAMS, QUICK, analysis, bench_run, commit, endpoints, run, write

# Folders whose node_modules have vitest 3, 4 and 5. `.ci/run` makes them.
VITESTS = [Path(folder) for folder in os.environ.get("BENCHPAIR_TEST_VITESTS", "").split(":") if folder]


def listed(**values):
    return [{"name": name, "unit": unit, "value": value} for name, (value, unit) in values.items()]


def compare(base, head, suite="", code=0):
    write("base.json", base)
    write("head.json", head)
    write("bench.toml", 'measure = "json"\nshell = true\nbudget = 3\nbase-command = "cat base.json"\n'
                        f'command = "echo [info] hello; cat head.json"\n{suite}')
    return bench_run(code=code)


def verdicts(*arguments):
    return {name: each["verdict"] for name, each in endpoints(analysis(*arguments)["scenarios"][0]).items()}


def test_each_entry_of_a_list_is_judged_in_its_own_direction():
    base = listed(parse=(2, "ms"), serve=(500, "ops/sec"), send=(500, "req/s"), heap=(1, "MiB"),
                  hits=(5, "hits"), gone=(1, "s"))
    head = listed(parse=(1990, "us"), serve=(400, "ops/sec"), send=(900, "req/s"), heap=(1100, "KiB"),
                  hits=(1, "hits"))
    done = compare(base, json.dumps(head, indent=2), code=1)
    assert verdicts() == {"parse": "pass", "serve": "regression", "send": "pass", "heap": "regression",
                          "hits": "report-only"}
    assert '"hits:lower"' in done.stdout and "has to accept: gone" in done.stdout
    compare(base, head, 'gate = "hits:higher"', code=1)
    assert "whether more of 'hits' is better" in compare(base, head, 'gate = "hits"', code=3).stdout


def test_every_list_that_a_harness_prints_is_read():
    base, head = (f"{json.dumps(listed(parse=(ms, 'ms')))}\nnext\n{json.dumps(listed(emit=(5, 'ms')))}\n"
                  for ms in (10, 30))
    compare(base, head, code=1)
    assert verdicts() == {"parse": "regression", "emit": "pass"}


def test_bencher_metric_format():
    def metrics(latency, throughput):
        return {"results": {"latency": {"value": latency, "lower_value": latency - 1,
                                        "upper_value": latency + 1},
                            "throughput": {"value": throughput}}, "app": {"file-size": {"value": latency}}}

    compare(metrics(1000, 50), metrics(1300, 60), code=1)
    expected = {"results": "regression", "results throughput": "pass", "app file-size": "regression"}
    assert verdicts() == expected
    assert endpoints(analysis()["scenarios"][0])["results"]["head"]["median"] == pytest.approx(0.0013)
    assert verdicts("--base=base.json",
                    "--head=head.json") == expected | {"results throughput": "inconclusive"}


def test_bencher_metric_format_version_1_names_a_benchmark_by_its_parameters():
    def variant(parameters, figure, ns):
        return {"parameters": parameters,
                "measures": {"latency": {figure: ns, "lower_value": ns - 0.1, "upper_value": ns + 0.1}}}

    write("base.json", {"read": [variant({"mb": 8, "op": "a"}, "value", 50), variant({}, "median", 70)]})
    write("head.json", {"read": [variant({}, "median", 70), variant({"op": "a", "mb": 8.0}, "value", 100)]})
    assert verdicts("--base=base.json", "--head=head.json") == {
        "read mb=8 op=a": "regression", "read": "pass"}


@pytest.mark.parametrize("spread, verdict",
                         [("± 1%", "regression"), ("+/- 30", "inconclusive"), ("wide", "inconclusive")])
def test_saved_list_takes_its_interval_from_the_range(spread, verdict):
    for side, value in (("base", 100), ("head", 120)):
        write(f"{side}.json", [{"name": "sort", "unit": "ns/op", "value": value, "range": spread}])
    assert verdicts("--base=base.json", "--head=head.json") == {"sort": verdict}


@pytest.mark.parametrize("spread, verdict", [
    (None, "regression"), ("", "regression"), ("± 1 KiB", "regression"), ("± 30 KiB", "inconclusive"),
    ("± 3,2", "inconclusive"), ("± 1 MiB", "inconclusive"), ("70 to 130", "inconclusive")])
def test_saved_size_is_exact_only_without_a_range(spread, verdict):
    for side, value in (("base", 100), ("head", 120)):
        write(f"{side}.json", [{"name": "heap", "unit": "KiB", "value": value, "range": spread}])
    assert verdicts("--base=base.json", "--head=head.json") == {"heap": verdict}


@pytest.mark.parametrize("bound, distance, verdict", [
    ("upper_value", 1, "regression"), ("upper_value", 30, "inconclusive"),
    ("lower_value", -30, "inconclusive")])
def test_one_bound_of_a_saved_metric_is_a_range(bound, distance, verdict):
    for side, value in (("base", 100), ("head", 120)):
        write(f"{side}.json", {"app": {"file-size": {"value": value, bound: value + distance}}})
    assert verdicts("--base=base.json", "--head=head.json") == {"app file-size": verdict}


def test_saved_metric_without_a_value_names_the_place():
    write("saved.json", {"sort": {"latency": {"value": None}}})
    done = run("bench-analyze", "--base=saved.json", "--head=saved.json", code=64)
    assert "$.sort.latency.value: expected a number" in done.stderr


@pytest.mark.parametrize("head, cause", [
    ("all done", "has no JSON such as"), ("[]", "has no JSON such as"),
    ([{"name": "a", "unit": "ms", "value": "1,5"}], "[0].value"), ([{"name": "a", "value": 1}], "unit"),
    (listed(a=(-1, "ms")), "[0].value")])
def test_bad_output_is_a_failure_that_names_the_place(head, cause):
    assert cause in compare(listed(a=(1, "ms")), head, code=3).stdout


def test_units_that_do_not_convert_need_accepting():
    told = compare(listed(a=(1, "ms")), listed(a=(1, "bytes")), code=2).stdout
    assert told.count("note:") == 1 and "units that do not convert" in told
    assert analysis()["status"] == "error"


RULES = """[benchmarks]
"*" = "30%"
"sort[*]" = "10%"
"sort[old]" = "report-only"
"huge *" = "skip"
"typo" = "1%"
"""


def test_patterns_set_thresholds_and_the_most_specific_wins():
    names = ("parse", "sort[new]", "sort[old]", "huge file")
    compare(*(listed(**{name: (value, "ms") for name in names}) for value in (100, 120)), RULES, code=1)
    assert verdicts() == {"parse": "pass", "sort[new]": "regression", "sort[old]": "report-only"}
    assert "excluded: huge file" in details()
    assert [each for each in analysis()["warnings"] if "pattern" in each][0].endswith(": typo")
    assert 'expected a threshold such as "10%"' in compare([], [], '[benchmarks]\na = "off"', code=64).stderr


def test_skipped_benchmark_of_a_framework_never_runs():
    write("bench.toml", 'measure = "google-benchmark"\ncommand = "kernels"\n'
                        '[benchmarks]\n"*" = "skip"\n"sort/1000" = "5%"\n')
    bench_run(*QUICK)
    scenario = analysis()["scenarios"][0]
    assert {name.split()[0] for name in endpoints(scenario)} == {"sort/1000"}
    assert len(scenario["unmatched"]["excluded"]) == 19


def test_later_commands_are_compared_with_the_first_in_one_family_and_table():
    commands = [f"""echo '{{"wallMs":{value}}}'""" for value in (100, 101, 150, 150)]
    done = bench_run(*commands, "--measure=report", "--explain=never", code=1)
    assert [scenario["verdict"] for scenario in analysis()["scenarios"]] == ["pass", "regression",
                                                                             "regression"]
    assert json.loads(Path("../artifact.json").read_text())["scenarios"][0]["decision"]["family"] == 3
    table = done.stdout.splitlines()[2:6]
    assert table[0] == f"  Against {commands[0]}:" and len({row.index("→") for row in table[1:]}) == 1
    assert "put each command in quotes" in bench_run("gzip", "one.txt", "two.txt", code=64).stderr


def saved_by_version_4(mean, folder):
    benchmarks = [{"name": "sort", "mean": mean, "sem": 0.01, "samples": []},
                  {"name": "sort", "mean": 5, "sem": 0.01}]
    return {"files": [{"filepath": f"{folder}/a.bench.ts",
                       "groups": [{"fullName": "a.bench.ts > group", "benchmarks": benchmarks}]}]}


def saved_by_version_5(mean, folder):
    def test(title, *tasks):
        return {"ancestorTitles": ["group"], "title": title, "status": "passed",
                "benchmarks": [{"tasks": tasks}]}

    return {"testResults": [{"name": f"{folder}/a.bench.ts", "status": "passed", "assertionResults": [
        test("sort", {"name": "sort", "latency": {"mean": mean, "sem": 0.01}},
             {"name": "old", "fromStore": True}),
        test("sort", {"name": "sort", "latency": {"mean": 5, "sem": 0.01}})]}]}


@pytest.mark.parametrize("base", [saved_by_version_4, saved_by_version_5])
@pytest.mark.parametrize("head", [saved_by_version_4, saved_by_version_5])
def test_saved_vitest_results_match_across_versions_and_checkouts(base, head):
    write("base.json", base(1, "/one"))
    write("head.json", head(1.2, "/two"))
    assert verdicts("--base=base.json", "--head=head.json") == {
        "a.bench.ts > group > sort": "regression", "a.bench.ts > group > sort #2": "pass"}
    # exp(log 1.2 − z × hypot(0.01, 0.01 / 1.2)), where z = 2.2414 is the normal quantile of 1 − 0.05 / 4.
    first = analysis("--base=base.json", "--head=head.json")["scenarios"][0]["endpoints"][0]
    assert first["low"] == pytest.approx(1.16549, abs=1e-5)


BENCH_FILES = {
    "4": """import { bench, describe } from "vitest";
describe("lists", () => { bench("sort", () => { work.sort(); }); bench("join", () => { work.join(); }); });
bench("parse", () => { work.parse(); });
bench.skip("later", () => {});
""",
    "5": """import { describe, expect, test } from "vitest";
test("lists", async ({ bench }) => {
  const results = await bench.compare(bench("sort", () => { work.sort(); }),
                                      bench("join", () => { work.join(); }));
  expect(results.get("sort")).toBeFasterThan(results.get("join"));
});
test("parse", async ({ bench }) => { await bench("parse", () => { work.parse(); }).run(); });
"""}


@pytest.mark.parametrize("version", "35")
def test_real_vitest(version):
    """test_reach.py runs version 4."""
    installed = [folder for folder in VITESTS if folder.name.endswith(version)]
    if not installed:
        pytest.skip("BENCHPAIR_TEST_VITESTS names no such installation")
    shutil.copytree(installed[0] / "node_modules", "node_modules", symlinks=True)
    # Nothing differs but its folder, so only a spot check can find it.
    work = (PROGRAMS / "vitest" / "work.mjs").read_text().replace(
        "SORTS = 5", 'SORTS = process.cwd().endsWith("head") ? 100 : 5')
    commit({".gitignore": "node_modules", "work.mjs": work, "package.json": "{}",
            "src/a.bench.mjs": 'import { work } from "../work.mjs";\n' + BENCH_FILES[max(version, "4")]})
    commit({"unused.txt": ""})
    flags = ("--baseline=HEAD~1", "--share=node_modules", "node_modules/.bin/vitest bench",
             "--measure=vitest")
    # One version is enough to follow a spot check that looks slower, which takes a dozen pairs.
    threshold, code = ("400%", 2) if version == "5" else ("9000%", 0)
    bench_run(*flags, f"--threshold={threshold}", "--budget=0.1", code=code)
    found = endpoints(analysis()["scenarios"][0])
    assert {name.removeprefix("src/a.bench.mjs > "): (each["reached"], each["estimate"] > 5)
            for name, each in found.items()} == {
        "lists > sort": (False, True), "lists > join": (False, False), "parse": (False, False)}
    commit({"work.mjs": work.replace("JSON.parse(text)", "JSON.parse('{')")})
    assert "the head" in bench_run(*flags, code=3).stdout
