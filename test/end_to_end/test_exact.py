"""Sizes, counts and limits."""

import gzip
import json
import random

import pytest

from support import analysis, artifact, bench_run, commit, endpoints, run, write

TEXT = "".join(random.Random(1).choices("abcdefgh \n", k=200_000))


def found():
    return endpoints(analysis()["scenarios"][0])


def bundle(suite, base, head, code):
    write("bench.toml", f'build = "cp -r src dist"\nfiles = ["dist/*.js"]\n{suite}\n')
    for files in (base, head):
        run("rm", "-rf", "src")
        commit({f"src/{name}": TEXT[:size] for name, size in files.items()})
    return bench_run("--baseline=HEAD~1", code=code)


@pytest.mark.parametrize("size, code", [(106_000, 1), (104_000, 0), (50_000, 0)])
def test_bundle_is_judged_by_its_sizes(size, code):
    bundle("", {"app.js": 100_000}, {"app.js": size}, code)
    assert list(found()) == ["dist/app.js", "dist/app.js gzip"]
    assert found()["dist/app.js"]["estimate"] == size / 100_000
    assert found()["dist/app.js gzip"]["head"]["median"] == len(gzip.compress(TEXT[:size].encode(), 9))


def test_links_are_no_second_copies():
    write("bench.toml", 'build = "sh build.sh"\nfiles = ["dist/**"]\n')
    build = "mkdir -p dist/v1; seq 5000 >dist/v1/lib.so.1\n"
    commit({"build.sh": build})
    write("build.sh", build + "ln -s lib.so.1 dist/v1/lib.so; ln -s v1 dist/current\n")
    bench_run("--baseline=main")
    assert {each["estimate"] for each in found().values()} == {1}


def test_files_with_hashed_names_count_in_their_patterns_total():
    bundle("", {"app.1f.js": 1000, "lib.js": 1000}, {"app.9c.js": 1200, "lib.js": 1000}, 1)
    assert (found()["dist/*.js"]["estimate"], found()["dist/lib.js"]["verdict"]) == (1.1, "pass")
    assert analysis()["scenarios"][0]["unmatched"] == {"added": ["dist/app.9c.js"],
                                                       "removed": ["dist/app.1f.js"]}


@pytest.mark.parametrize("limit, size, code", [
    ('max = "100 KiB"', 102_400, 0), ('max = "100 KiB"', 102_401, 1), ("max = 102400", 102_401, 1),
    ('min = "102kB"', 101_999, 1), ('min = "102kB"', 102_000, 0), ('max = "2 s"', 102_000, 3)])
def test_limit_holds_to_the_byte(limit, size, code):
    done = bundle(f"gate = {{ size = {{ {limit} }} }}", {"app.js": 102_000}, {"app.js": size}, code)
    assert ("is a time, which that metric is not" if code == 3 else "the limit") in done.stdout


def test_pattern_without_files_is_a_failure():
    assert "has no file that matches 'dist/*.js'" in bundle("", {"a.js": 1}, {"a.css": 1}, 3).stdout


def counting(gate, base, head, code):
    write("bench.toml", f'measure = "report"\nshell = true\ngate = {gate}\n' + "".join(
        key + " = " + json.dumps(f"""echo '{{"queries":'{value}'}}' """) + "\n"
        for key, value in (("base-command", base), ("command", head))))
    return bench_run(code=code)


@pytest.mark.parametrize("base, head, code", [(0, 1, 1), (0, 0, 0), (12, 12, 0), (12, 13, 1), (1, 0, 0)])
def test_exact_count_is_decided_from_four_pairs(base, head, code):
    counting("{ queries = { exact = true } }", base, head, code)
    assert sum("phase" not in pair for pair in artifact()["scenarios"][0]["pairs"]) == 4


def test_exact_value_that_varies_is_a_failure():
    done = counting('"queries:exact"', 5, "$$", 3)
    assert "the gate on 'queries' is exact, but the head gave" in done.stdout


@pytest.mark.parametrize("limit, verdict, code", [(110, "pass", 0), (90, "regression", 1)])
def test_limit_on_a_value_that_varies_has_an_interval(limit, verdict, code):
    counting(f"{{ queries = {{ max = {limit} }} }}", 200, "$((99 + $$ % 3))", code)
    endpoint = found()["queries max"]
    assert (endpoint["kind"], endpoint["verdict"], endpoint["limit"]) == ("limit", verdict, limit)
    assert 90 < endpoint["low"] <= endpoint["estimate"] <= endpoint["high"] < 110
    assert "queries max" in run("bench-analyze", "../artifact.json", "--format=html", code=code).stdout


@pytest.mark.parametrize("limit", ['"big"', '"5 parsecs"', "-1", '"1,000 B"'])
def test_bad_limit_is_refused_with_its_place(limit):
    assert "bench.toml:3: max: expected a number" in counting(f"{{ queries = {{ max = {limit} }} }}", 1, 1,
                                                              64).stderr
