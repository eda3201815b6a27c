"""Ways to make both sides run the head. Each is measured rightly or refused, and never passes.

In every project the head reports ten times the base's cost.
"""

import os
import shutil
import sysconfig
from pathlib import Path

import pytest

from support import QUICK, analysis, bench_run, commit, details, reporting, run, write

PYTHON = "/usr/bin/python3"
PYTHON_PROJECT = {"src/lib.py": "COST = NUMBER\n", ".gitignore": "__pycache__",
                  "bench.py": "import json, lib; print(json.dumps({'wallMs': lib.COST}))"}
NODE_PROJECT = {"lib/index.js": "module.exports = NUMBER;",
                "bench.js": "console.log(JSON.stringify({wallMs: require('lib')}));"}
C_PROJECT = {"cost.c": "int cost(void) { return NUMBER; }", ".gitignore": "out",
             "main.c": '#include <stdio.h>\nint cost(void);\n'
                       'int main(void) { printf("{\\"wallMs\\":%d}", cost()); }'}
GO_PROJECT = {"go.mod": "module example.com/app\n",
              "main.go": 'package main\nimport "fmt"\nfunc main() { fmt.Print(`{"wallMs":NUMBER}`) }'}
RUST_PROJECT = {"Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\n',
                "src/main.rs": 'fn main() { println!("{{\\"wallMs\\":NUMBER}}"); }'}
PERL_PROJECT = {"lib/Cost.pm": "package Cost; sub cost { NUMBER } 1;",
                "bench.pl": 'use Cost; print q({"wallMs":), Cost::cost(), "}";'}
SHELL_PROJECT = {"cost.sh": reporting("NUMBER")}
needs_cargo = pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not installed")


def project(files, **more):
    for cost in ("10", "100"):
        commit({name: text.replace("NUMBER", cost) for name, text in {**files, **more}.items()})


def compare(command, *flags, code):
    return bench_run(command, "--baseline=HEAD~1", "--measure=report", *QUICK, *flags, code=code)


def is_measured(command, *flags, variable):
    done = compare(command, *flags, code=0)
    assert analysis()["scenarios"][0]["endpoints"][0]["estimate"] == pytest.approx(10)
    assert f"{variable} would have led both sides" in done.stderr


def is_refused(command, *flags, file, cause):
    errors = compare(command, *flags, code=3).stderr
    assert "both sides would run the same code" in errors and file in errors and cause in errors


def virtual_environment(tmp_path):
    run(PYTHON, "-m", "venv", "--without-pip", tmp_path / "venv")
    return Path(sysconfig.get_path("purelib", "posix_prefix", {"base": tmp_path / "venv"}))


@pytest.mark.parametrize("files, variable, folder, command", [
    (PYTHON_PROJECT, "PYTHONPATH", "src", f"{PYTHON} bench.py"),
    (NODE_PROJECT, "NODE_PATH", "", "node bench.js"),
    (PERL_PROJECT, "PERL5LIB", "lib", "perl bench.pl"),
    ({**SHELL_PROJECT, "bench.sh": 'sh "$APP_HOME/cost.sh"'}, "APP_HOME", "", "sh bench.sh")])
def test_variable_that_points_into_the_checkout(files, variable, folder, command, monkeypatch):
    project(files)
    monkeypatch.setenv(variable, str(Path.cwd() / folder))
    is_measured(command, variable=variable)


def test_library_path_to_the_checkouts_own_build(monkeypatch):
    build = "mkdir -p out && cc -shared cost.c -o out/libcost.so && cc main.c -Lout -lcost -o out/app"
    project(C_PROJECT)
    run("sh", "-c", build)
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{Path.cwd()}/out")
    is_measured("out/app", "--shell", "--build", build, variable="LD_LIBRARY_PATH")


def test_library_found_by_an_absolute_run_path():
    build = ("mkdir -p out && cc -shared cost.c -o out/libcost.so && "
             f"cc main.c -Lout -lcost '-Wl,-rpath,{Path.cwd()}/out' -o out/app")
    project(C_PROJECT)
    run("sh", "-c", build)
    is_refused("out/app", "--shell", "--build", build, file="out/libcost.so", cause="absolute path")


def test_editable_install_in_the_active_environment(tmp_path, monkeypatch):
    project(PYTHON_PROJECT)
    write(virtual_environment(tmp_path) / "__editable__.lib.pth", f"{Path.cwd()}/src\n")
    command = f"{tmp_path}/venv/bin/python bench.py"
    # This leaves a compiled copy, which is all that later runs open.
    run(*command.split())
    is_refused(command, file="src/lib.py", cause="editable install")
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "venv"))
    is_measured(command, variable="PYTHONPATH")


@pytest.mark.parametrize("cost", ["10", "100"])
def test_installed_copy_of_one_revision(cost, tmp_path):
    project(PYTHON_PROJECT)
    write(virtual_environment(tmp_path) / "lib.py", f"COST = {cost}\n")
    is_refused(f"{tmp_path}/venv/bin/python bench.py", file="site-packages/lib.py", cause="Uninstall")


def test_linked_node_package(tmp_path):
    project(NODE_PROJECT)
    # As after `npm link`. Node looks in every folder above the side.
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/lib").symlink_to(Path.cwd() / "lib")
    is_refused("node bench.js", file="lib/index.js", cause="a link")


def test_variable_that_cannot_be_redirected_is_named(monkeypatch):
    project(SHELL_PROJECT, **{"bench.sh": 'sh "$GITHUB_WORKSPACE/cost.sh"'})
    monkeypatch.setenv("GITHUB_WORKSPACE", str(Path.cwd()))
    is_refused("sh bench.sh", file="cost.sh", cause="GITHUB_WORKSPACE")


def test_go_install_into_one_folder_is_refused_again_from_the_cache(tmp_path, monkeypatch):
    project(GO_PROJECT, **{"bench.sh": '"$GOBIN/app"'})
    monkeypatch.setenv("GOBIN", str(tmp_path / "bin"))
    for _ in range(2):
        is_refused("sh bench.sh", "--build=go install", file="bin/app", cause="GOBIN")


def test_two_builds_that_write_one_script():
    project(SHELL_PROJECT, **{"bench.sh": 'sh "$1/built.sh"'})
    is_refused("sh bench.sh {data}", "--build=cp cost.sh {data}/built.sh", file="built.sh",
               cause="write to one place")


@pytest.mark.parametrize("folder, code", [("registry/index", 0), ("hsperfdata_me", 0), ("bin", 3)])
def test_what_builds_download_or_a_jvm_counts_is_not_what_they_install(folder, code, tmp_path, monkeypatch):
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    file = write(tmp_path / "cargo" / folder / "cc", "")
    project({"work.sh": f"cat {file} >/dev/null && " + reporting(10), "input": "NUMBER"})
    done = bench_run("sh work.sh", "--baseline=HEAD~1", "--measure=report", f"--build=cp input {file}",
                     code=code)
    assert ("write to one place" in done.stderr) == (code == 3)


def test_command_that_builds_into_one_place(tmp_path):
    project(C_PROJECT, **{"bench.sh": f"test -e {tmp_path}/app || cc *.c -o {tmp_path}/app\n"
                                      f"{tmp_path}/app"})
    is_refused("sh bench.sh", file="/app", cause="write to one place")


@needs_cargo
def test_cargo_target_folder(tmp_path, monkeypatch):
    project(RUST_PROJECT)
    flags = ("cargo run --quiet --offline", "--build=cargo build --offline")
    write(tmp_path / ".cargo/config.toml", f'build.target-dir = "{tmp_path}/target"')
    is_refused(*flags, file="debug/app", cause="write to one place")
    monkeypatch.setenv("CARGO_TARGET_DIR", str(tmp_path / "target"))
    is_measured(*flags, variable="CARGO_TARGET_DIR")


def test_worker_that_imports_the_checkout():
    worker = f"""import sys; sys.path[:0] = [{str(Path.cwd() / 'src')!r}, sys.argv[1]]
import benchpair, lib
benchpair.serve({{"work": benchpair.Workload(int, lambda size: size)}})"""
    project(PYTHON_PROJECT, **{"worker.py": worker})
    library = Path(__file__).parents[2] / "runner/workers/python"
    errors = bench_run(f"{PYTHON} -B worker.py '{library}'", "--baseline=HEAD~1", "--measure=worker",
                       code=3).stderr
    assert "src/lib.py, which is outside its own folder" in errors


@pytest.mark.parametrize("way, flags", [
    ("{head}/input", []), ("input", ["--fixtures=input"]), ("{checkout}/same", []),
    ("deps/library", ["--share=deps"]), ("{checkout}/deps/library", []),
    ("{data}/input", ["--setup=cp input {data}"]),
    ("{outside}/fetched", ["--build=sh -c 'test -e {outside}/fetched || echo x >{outside}/fetched'"])])
def test_input_that_both_sides_rightly_share_passes(way, flags, tmp_path):
    project({"work.sh": 'cat "$1" >/dev/null && ' + reporting(10), "input": "NUMBER", "same": "x",
             "README.md": "NUMBER", ".gitignore": "deps"})
    write("deps/library", "x")
    words = [word.replace("{checkout}", str(Path.cwd())).replace("{outside}", str(tmp_path))
             for word in (f"sh work.sh '{way}'", *flags)]
    done = bench_run(*words, "--baseline=HEAD~1", "--measure=report")
    assert "verdict: pass" in done.stdout.lower() and "skipped" not in done.stdout


def test_observation_is_one_run_of_each_side_and_no_sample_is_traced(tmp_path):
    project({"work.sh": f"grep TracerPid /proc/self/status >>{tmp_path}/log; " + reporting("NUMBER")})
    compare("sh work.sh", code=0)
    traced = [line.split()[1] != "0" for line in (tmp_path / "log").read_text().splitlines()]
    assert traced == [True] * 2 + [False] * 12


def untraced(command, *flags, code):
    return run("workload", "untraceable", "bench-run", "--baseline=HEAD~1", "--measure=report",
               "--explain=never", "--output=../artifact.json", command, *flags, code=code,
               env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})


def test_ordinary_project_gets_its_verdict_where_tracing_is_not_allowed():
    project({**SHELL_PROJECT, "same.sh": reporting(10)})
    untraced("sh cost.sh", code=1)
    assert "note:" not in untraced("sh same.sh", code=0).stdout
    assert "were watched instead" in details()
    assert "does not run the base's code" in untraced("sh {head}/cost.sh", code=3).stderr


def test_other_ways_to_the_same_code_are_found_without_tracing(tmp_path, monkeypatch):
    project(PYTHON_PROJECT, **SHELL_PROJECT, **{"a.sh": f'sh "{Path.cwd()}/cost.sh"', "b.sh": "sh -c built"})
    assert "my project/cost.sh, which is outside" in untraced("sh a.sh", code=3).stderr
    write(virtual_environment(tmp_path) / "lib.py", "COST = 100\n")
    assert "Uninstall" in untraced(f"{tmp_path}/venv/bin/python bench.py", code=3).stderr
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    assert "one place" in untraced("sh b.sh", f"--build=install -D cost.sh {tmp_path}/bin/built",
                                   code=3).stderr


def test_program_with_a_leak_check_is_traced(tmp_path):
    run("cc", "-fsanitize=address", "-o", tmp_path / "leak-checked",
        write(tmp_path / "main.c", "int main(void) {}"))
    project(SHELL_PROJECT, **{"bench.sh": f"{tmp_path}/leak-checked && sh cost.sh"})
    compare("sh bench.sh", code=0)
    assert "could not be traced" not in details()


def test_build_is_led_from_the_workspace_of_ci_to_its_own_sources(monkeypatch):
    project(SHELL_PROJECT, **{"build.sh": 'cp "$GITHUB_WORKSPACE/cost.sh" built.sh'})
    monkeypatch.setenv("GITHUB_WORKSPACE", str(Path.cwd()))
    for _ in range(2):
        is_measured("sh built.sh", "--build=sh build.sh", variable="GITHUB_WORKSPACE")


@pytest.mark.parametrize("step, cause", [
    ("build", "the base's build read"), ("install", "the base's build read"), ("prepare", "the base used")])
def test_step_that_names_the_checkout_is_refused(step, cause):
    project(SHELL_PROJECT, **{"copy.sh": f'cp "{Path.cwd()}/cost.sh" built.sh'})
    for _ in range(2):
        is_refused("sh built.sh", f"--{step}=sh copy.sh", file="my project/cost.sh", cause=cause)


def test_file_of_the_checkout_that_only_later_runs_open_is_refused():
    project(SHELL_PROJECT, **{"bench.sh": f'mkdir ran 2>/dev/null || cd "{Path.cwd()}"; sh cost.sh'})
    is_refused("sh bench.sh", file="my project/cost.sh", cause="absolute path")


def test_reader_of_the_checkout_that_is_not_the_build_is_no_cause_to_refuse(tmp_path):
    project(SHELL_PROJECT, **{"build.sh": f'rm {tmp_path}/once && cat "{Path.cwd()}/cost.sh"; true'})
    # The head is built first, and has the base's first build stand in for an editor.
    write("build.sh", f"mkdir {tmp_path}/first && touch {tmp_path}/once; true")
    assert "building again" in compare("sh cost.sh", "--build=sh build.sh", code=0).stderr
