"""What gets installed, and what it links."""

import re

import pytest

from support import BUILD, ROOT, run, write

PROGRAMS = ("bench-run", "bench-analyze", "bench-publish")


@pytest.fixture(name="share")
def installed_share(tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "prefix")
    return tmp_path / "prefix" / "share"


@pytest.mark.parametrize("program", PROGRAMS)
def test_only_the_publisher_links_the_network(program):
    libraries = run("ldd", BUILD / "bin" / program).stdout
    assert bool(re.search("libcurl|libssl|libgnutls", libraries)) == (program == "bench-publish")


def test_analyzer_can_start_no_process_and_open_no_socket():
    imported = run("nm", "--dynamic", "--undefined-only", BUILD / "bin/bench-analyze").stdout
    assert not re.search(r" (v?fork|exec\w+|posix_spawnp?|system|popen|socket)\b", imported)


def test_programs_man_pages_and_worker_packages(share):
    for program in PROGRAMS:
        assert "benchpair" in run(share.parent / "bin" / program, "--version").stdout
        page = (share / f"man/man1/{program}.1").read_text().replace("\\-", "-")
        flags = re.findall(r"^ +(--[a-z-]+)", run(program, "--help").stdout, re.M)
        assert flags and all(flag in page for flag in flags if flag != "--version")
    write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(p CXX)\n"
          "find_package(benchpair 0.1 REQUIRED)\nadd_executable(w w.cpp)\n"
          "target_link_libraries(w benchpair::worker)\n")
    write("w.cpp", (ROOT / "test/programs/worker.cpp").read_text())
    run("cmake", "-B", "b", f"-DCMAKE_PREFIX_PATH={share.parent}")
    run("cmake", "--build", "b")
    assert "work" in run(share.parent / "bin/bench-run", "profile", "b/w").stdout
    assert (share / "benchpair/node/package.json").exists()
    assert (share / "benchpair/python/pyproject.toml").exists()


def test_completions(share):
    for line, expected in (("--protocol se", "sequential"), ("corpus di", "diverge"),
                           ("corpus fuzz --gra", "--grammar")):
        bash = run("bash", "-c", f"source {share}/bash-completion/completions/bench-run;"
                   f"COMP_WORDS=(bench-run {line}); COMP_CWORD={len(line.split())};"
                   '_bench_run; echo "${COMPREPLY[@]}"')
        fish = run("fish", "--no-config", "-c", f"source {share}/fish/vendor_completions.d/"
                   f"bench-run.fish; complete -C 'bench-run {line}'")
        assert bash.stdout.split() == [expected] == fish.stdout.split()[:1]
    zsh = run("zsh", "-fc", "_arguments() { print -l -- $@ }; words=(bench-run init --); CURRENT=3;"
              f"source {share}/zsh/vendor-completions/_bench-run")
    assert "--shards[" in zsh.stdout and "--baseline" not in zsh.stdout
