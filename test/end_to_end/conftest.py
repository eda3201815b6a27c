import os

import pytest

from support import BUILD


def pytest_configure():
    """Gives each of xdist's workers a CPU, or two tests would often pin their samples to the same one."""
    if worker := os.environ.pop("PYTEST_XDIST_WORKER", None):
        cpus = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, {cpus[int(worker.removeprefix("gw")) % len(cpus)]})


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test runs in an empty folder with a space in its name, outside any CI job."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GIT_")) or name.endswith(("_SHA", "PR_NUMBER")):
            monkeypatch.delenv(name)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "benchpair")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "benchpair@example.com")
    # Never /dev/null: a program that sets an option, as Gitea does, replaces the file.
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("PATH", f"{BUILD / 'bin'}:{os.environ['PATH']}")
    monkeypatch.setenv("BENCHPAIR_CACHE", str(tmp_path / "a cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    # A sanitizer's usual exit code would pass for a regression.
    monkeypatch.setenv("ASAN_OPTIONS",
                       "exitcode=99:handle_sigill=1:quarantine_size_mb=16:malloc_context_size=8")
    monkeypatch.setenv("UBSAN_OPTIONS", "exitcode=99")
    for folder in ("tmp", "my project"):
        (tmp_path / folder).mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.chdir(tmp_path / "my project")


pytest_plugins = ["fake_github", "fake_release"]
