"""Real builds, linked again. Each program reports a time that follows from its code's address."""

import json
import shutil
from pathlib import Path

import pytest

from support import analysis, artifact, bench_run, commit, run, write

# The head takes as long as the base does 32 bytes further on. So of the two scenarios, whose
# argument does the same, one has a plain build that is 50% slower by layout alone.
SCENARIOS = """
measure = "report"
explain = "never"
[[scenario]]
command = "{} {{half}}"
parameters = {{ half = [0, 1] }}
"""
HOT = """#include <stdint.h>
static volatile int skew = 2 + SKEW, work = WORK;
static int own(int x) { return x * 7 + 1; }
int hot(int half) { return work * (2 + (int)(((uintptr_t)own / 32 + half + skew) % 2)); }
"""
MAIN = """#include <stdio.h>
int hot(int);
int main(int count, char **words) { printf("{\\"wallMs\\":%d}\\n", hot(words[count - 1][0] - '0')); }
"""
C = {"hot.c": HOT, "main.c": MAIN}
MAKEFILE = ("app: main.o hot.o\n\tcc main.o hot.o -o app\n"
            "%.o: %.c\n\tcc -O2 -c $< && echo $< >>OUTSIDE/compiled\n")
CMAKE = """cmake_minimum_required(VERSION 3.20)
project(app C)
add_library(hot SHARED hot.c)
add_executable(app main.c)
target_link_libraries(app hot)
"""
RUST = """static NUMBERS: (usize, usize) = (SKEW, WORK);
#[inline(never)]
fn own(x: usize) -> usize { x * 7 + 1 }
fn main() {
    let half: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let (skew, work) = *std::hint::black_box(&NUMBERS);
    println!("{{\\"wallMs\\":{}}}", work * (2 + (own as *const () as usize / 32 + half + skew) % 2));
}
"""
GO = """package main
import ("fmt"; "os"; "reflect")
var skew, work uintptr = 2 + SKEW, WORK
func main() {
    half := uintptr(os.Args[1][0] - '0')
    fmt.Printf("{\\"wallMs\\":%d}\\n", work*(2+(reflect.ValueOf(main).Pointer()/32+half+skew)%2))
}
"""
BUILDS = {
    "make": (C | {"Makefile": MAKEFILE}, ["make"], "./app", "make"),
    "bare": (C, ["cc -O2 main.c hot.c"], "./a.out", "cc"),
    "stripped copy": (C, ["cc -O2 -ffunction-sections -Wl,--gc-sections main.c hot.c",
                          "strip -o app a.out"], "./app", "strip"),
    "lto": (C, ["cc -O2 -flto main.c hot.c -o app"], "./app", "cc"),
    "gold": (C, ["cc -O2 -fuse-ld=gold main.c hot.c -o app"], "./app", "ld.gold"),
    "lld": (C, ["cc -O2 -fuse-ld=lld -Wl,--gc-sections main.c hot.c -o app"], "./app", "ld.lld"),
    "mold": (C, ["cc -O2 -fuse-ld=mold main.c hot.c -o app"], "./app", "mold"),
    "once only": (C, ["sh -c 'mkdir out && cc -O2 main.c hot.c -o out/app'"], "out/app", "cc"),
    "cmake with a shared library": (C | {"CMakeLists.txt": CMAKE}, [
        "cmake -B out -DCMAKE_BUILD_TYPE=Release", "cmake --build out"], "out/app", "cmake"),
    "meson": (C | {"meson.build": "project('app', 'c')\nexecutable('app', 'main.c', 'hot.c')\n"},
              ["meson setup --buildtype=release out", "ninja -C out"], "out/app", "meson"),
    "cargo": ({"Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\n', "src/main.rs": RUST},
              ["cargo build --release --offline"], "target/release/app", "cargo"),
    "go": ({"go.mod": "module app\ngo 1.19\n", "main.go": GO}, ["go build -buildvcs=false"], "./app", "go"),
}


def project(files, build, program, work=50):
    write("bench.toml", f"build = {json.dumps(build)}\n" + SCENARIOS.format(program))
    for skew, own_work in ((0, 50), (1, work)):
        commit({name: text.replace("SKEW", str(skew)).replace("WORK", str(own_work))
                .replace("OUTSIDE", str(Path.cwd().parent))
                for name, text in files.items()})


def gated():
    """Each scenario with its gated endpoint, the slowest plain build first."""
    pairs = [(scenario, scenario["endpoints"][0]) for scenario in analysis()["scenarios"]]
    return sorted(pairs, key=lambda pair: -(pair[1]["plainEstimate"] or pair[1]["estimate"]))


@pytest.mark.parametrize("name", BUILDS)
def test_luck_of_layout_is_no_regression(name):
    *parts, tool = BUILDS[name]
    if not shutil.which(tool):
        pytest.skip(f"no {tool}")
    project(*parts)
    done = bench_run("--baseline=HEAD~1", "--pairing=consecutive")
    (unlucky, endpoint), (lucky, _) = gated()
    assert (unlucky["layouts"], lucky["layouts"]) == (4, 1)
    assert (endpoint["plainEstimate"], endpoint["estimate"]) == (pytest.approx(1.5), pytest.approx(1))
    assert "the plain build is 50% slower by code layout alone" in done.stdout
    assert "confirming over 4 code layouts" in done.stderr


def test_real_regression_is_confirmed_by_links_alone_and_the_cache_survives():
    project(*BUILDS["make"][:3], work=100)
    done = bench_run("--baseline=HEAD~1", code=1)
    assert done.stdout.count("confirmed over 4 code layouts") == 2
    assert [endpoint["estimate"] for _, endpoint in gated()] == [pytest.approx(2)] * 2
    assert done.stderr.count("linking the head") == 1
    assert len(Path("../compiled").read_text().split()) == 4
    scenario = artifact()["scenarios"][0]
    assert sorted(shift % 64 for shift in scenario["layouts"]["shifts"]) == [0, 16, 32, 48]
    assert {pair.get("layout", 0) for pair in scenario["pairs"]} == {0, 1, 2, 3, 4}

    again = bench_run("--baseline=HEAD~1", "--layouts=1", code=1)
    assert again.stderr.count("build is cached") == 2 and "linking" not in again.stderr
    assert [endpoint["estimate"] for _, endpoint in gated()] == [pytest.approx(3), pytest.approx(4 / 3)]
    assert not list(Path("../a cache").rglob("*.layout-*"))


def test_count_samples_from_the_start_and_finds_what_luck_hid():
    project(*BUILDS["bare"][:3], work=65)
    bench_run("--baseline=HEAD~1", "--layouts=1", code=1)
    assert [endpoint["verdict"] for _, endpoint in gated()] == ["regression", "pass"]
    bench_run("--baseline=HEAD~1", "--layouts=8", code=1)
    assert [(scenario["layouts"], endpoint["verdict"], endpoint["estimate"]) for scenario, endpoint in gated()
            ] == [(8, "regression", pytest.approx(1.3))] * 2
    assert all("layout" in pair for pair in artifact()["scenarios"][0]["pairs"])


@pytest.mark.parametrize("build, why", [
    ("cc -O2 -falign-functions=64 main.c hot.c -o app", "of the code moved"),
    ("sh -c 'cc -O2 main.c hot.c -o app -Wl,-T,no-padding.ld'", "could not be linked again: "),
])
def test_first_verdict_stands_where_the_code_cannot_be_moved(build, why):
    script = ('SECTIONS { .padding : { *(.text.padding) } } INSERT AFTER .text;\n'
              'ASSERT(SIZEOF(.padding) == 0, "no padding")\n')
    project(C | {"no-padding.ld": script}, [build], "./app")
    done = bench_run("--baseline=HEAD~1", code=1)
    assert "code layout was not ruled out" in done.stdout and why in done.stdout
    assert "confirmed" not in done.stdout and gated()[0][0]["layouts"] == 1


def test_script_pays_nothing_and_a_count_says_that_it_is_idle():
    commit({"time": '{"wallMs":10}'})
    commit({"time": '{"wallMs":20}'})
    flags = ("--baseline=HEAD~1", "--build=true", "cat time", "--measure=report", "--explain=never")
    done = bench_run(*flags, code=1)
    assert "layout" not in done.stdout + done.stderr
    assert "`layouts` has no effect" in bench_run(*flags, "--layouts=4", code=1).stdout
    assert "auto or a count from 1 to 64" in bench_run(*flags, "--layouts=0", code=64).stderr


def test_bisection_finds_the_real_commit_and_not_the_unlucky_one():
    project(*BUILDS["bare"][:3])
    culprit = commit({"hot.c": HOT.replace("SKEW", "1").replace("WORK", "70")})
    commit({"notes": "more"})
    done = run("bench-run", "bisect", "HEAD~3..HEAD", "--output=../steps", code=1)
    assert f"The culprit is {culprit}" in done.stdout
