"""What the sides have in common outside their folders: packages, files and servers.

Each is given to each side on its own, or withholds the pass. The head always costs ten times as much.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest

from support import analysis, bench_run, commit, details, reporting, run, wait_until, write

PYTHON = "/usr/bin/python3"


def compare(command, *flags, code):
    return bench_run(command, "--baseline=HEAD", "--measure=report", "--explain=never", *flags, code=code)


def is_tenfold(command, *flags):
    compare(command, *flags, code=1)
    assert analysis()["scenarios"][0]["endpoints"][0]["estimate"] == pytest.approx(10)


def installs(tmp_path):
    return len((tmp_path / "installs").read_text())


def sharing(tmp_path, script, files):
    """A project whose checkout has the head's packages, and the flags for it."""
    commit({".gitignore": "deps", "README": "", "work.sh": "sh deps/cost.sh", **files, "install.sh":
            f'echo >>{tmp_path}/installs; mkdir -p deps; cost=10; {script}\n'
            """echo "echo '{\\"wallMs\\":$cost}'" >deps/cost.sh"""})
    write("deps/cost.sh", reporting(100))
    return "sh work.sh", "--share=deps", "--install=sh install.sh"


@pytest.mark.parametrize("script, before, after", [
    ("cost=$(cat any/name)", {"any/name": "10"}, {"any/name": "100"}),
    ("for patch in patches/*.p; do cost=${cost}0; done", {"patches/a.p": ""}, {"patches/b.p": ""}),
    ("cost=$(cat cheap || echo 100)", {"cheap": "10"}, {"cheap": None})])
def test_each_side_installs_if_the_installation_reads_what_differs(script, before, after, tmp_path):
    flags = sharing(tmp_path, script, before)
    for name, text in after.items():
        Path(name).unlink() if text is None else write(name, text)
    is_tenfold(*flags)
    assert f"`install` reads {next(iter(after))}" in details()


def test_packages_stay_shared_otherwise_and_what_is_read_is_remembered(tmp_path):
    flags = sharing(tmp_path, "cost=$(cat pin)", {"pin": "10"})
    for text in ("one", "two"):
        write("README", text)
        compare(*flags, code=0)
        assert installs(tmp_path) == 1
    write("pin", "100")
    is_tenfold(*flags)
    assert installs(tmp_path) == 3


def outside_packages(tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    write(site / "yaml/__init__.py", "COST = 100")
    write(site / "PyYAML-6.dist-info/RECORD", "yaml/__init__.py,,\n")
    monkeypatch.setenv("PYTHONPATH", str(site))
    commit({"work.py": "import yaml; print('{\"wallMs\":%d}' % yaml.COST)",
            "requirements.txt": "pyyaml==5\nflake8==1\n", "docs/requirements.txt": "pyyaml==5\n"})
    return f"{PYTHON} -S work.py"


def test_upgrade_of_a_package_outside_the_sides_cannot_pass(tmp_path, monkeypatch):
    command = outside_packages(tmp_path, monkeypatch)
    write("requirements.txt", "pyyaml==6\nflake8==1\n")
    for flags in ([], ["--install=true"]):
        told = compare(command, *flags, code=2).stdout
        assert told.startswith("Cannot tell: both sides ran the same version of a dependency")
        assert "`install`" in told and "pyyaml, in requirements.txt" in told
        assert analysis()["status"] == "failure"
    run("workload", "untraceable", "bench-run", command, "--baseline=HEAD", "--measure=report", code=2,
        env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})


def test_upgrade_of_what_is_not_loaded_passes(tmp_path, monkeypatch):
    command = outside_packages(tmp_path, monkeypatch)
    write("requirements.txt", "# Why pyyaml.\r\npyyaml==5\r\nflake8==2\r\n")
    write("docs/requirements.txt", "pyyaml==6\n")
    compare(command, code=0)


def test_new_version_passes_with_shared_packages_and_a_patch_that_a_build_bundles_does_not():
    def manifests(version):
        own = {"version": version, "dependencies": {"a": "1"}}
        return {"package.json": json.dumps({**own, "scripts": {"lint": f"a {version}"}}),
                "package-lock.json": json.dumps({"packages": {"": own, "node_modules/a": {"version": "1"}}})}

    write("node_modules/a/cost.sh", reporting(10))
    commit({".gitignore": "node_modules", **manifests("1.0")})
    for name, text in manifests("1.1").items():
        write(name, text)
    flags = ("sh bundle.sh", "--share=node_modules", "--build=cp node_modules/a/cost.sh bundle.sh")
    compare(*flags, code=0)
    write("patches/a+1.patch", "")
    assert "a, in patches/a+1.patch" in compare(*flags, code=2).stdout


def keeping_in(place):
    commit({"cost.sh": reporting(10), "work.sh": f"""kept={place}; mkdir -p "$kept"
            test -e "$kept/it" || {{ cp cost.sh "$kept/new" && mv "$kept/new" "$kept/it"; }}
            sh "$kept/it" """})
    write("cost.sh", reporting(100))


@pytest.mark.parametrize("place", ["$HOME/.cache/app", "$HOME/.app", "${XDG_CACHE_HOME}/app", "$TMPDIR"])
@pytest.mark.parametrize("flags", [[], ["--build=sh work.sh"]])
def test_each_side_keeps_its_own_in_its_home_and_temporary_folder(place, flags, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    # As after a plain run of the head.
    for folder in ("home/.cache/app", "tmp"):
        write(tmp_path / folder / "it", reporting(100))
    keeping_in(place)
    is_tenfold("sh work.sh", *flags)


def test_cached_build_has_what_it_left_outside_its_folder():
    commit({"cost.sh": reporting(10), "build.sh": 'cp cost.sh "$TMPDIR/a"; cp cost.sh "$HOME/.cache/b"',
            "work.sh": 'cmp "$TMPDIR/a" "$HOME/.cache/b" && cmp "$TMPDIR/a" cost.sh && sh cost.sh'})
    write("cost.sh", reporting(100))
    is_tenfold("sh work.sh", "--build=sh build.sh")
    assert compare("sh work.sh", "--build=sh build.sh", code=1).stderr.count("is cached") == 2


def test_settings_and_downloads_in_the_home_folder_stay_shared(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    write(tmp_path / "home/.settings", reporting(10))
    commit({"work.sh": 'cd ~/.cache/pip; test -e got || echo >>got; cat got >/dev/null; sh ~/.settings'})
    compare("sh work.sh", code=0)
    assert (tmp_path / "home/.cache/pip/got").read_text() == "\n"


def test_any_other_file_that_is_handed_over_withholds_the_pass_in_later_runs_too(tmp_path):
    keeping_in(tmp_path / "fixed")
    for _ in range(2):
        told = compare("sh work.sh", code=2).stdout
        assert told.startswith("Cannot tell: both sides may have run the same code")
        assert "TMPDIR" in told and "fixed/it" in told


def test_file_that_each_side_writes_and_reads_back_is_safe_only_one_at_a_time(tmp_path):
    commit({"work.sh": f"echo >>{tmp_path}/log; echo >{tmp_path}/x; cat {tmp_path}/x; workload spin 20000\n"
                       + reporting(10)})
    compare("sh work.sh", "--pairing=consecutive", code=0)
    assert "while they take turns" in compare("sh work.sh", "--pairing=lockstep", "--budget=1", code=2).stdout


SERVER = """import socket, sys
from cost import COST
listener = socket.socket(socket.AF_UNIX); listener.bind(sys.argv[1]); listener.listen()
while True:
    with listener.accept()[0] as client: client.sendall(b'{"wallMs":%d}' % COST)
"""


@pytest.fixture(name="address")
def project_with_a_server(tmp_path_factory):
    """Its path is short, as a socket's has to be."""
    address = tmp_path_factory.mktemp("s") / "s"
    commit({"server.py": SERVER, "cost.py": "COST = 10", "README": "", ".gitignore": "__pycache__",
            "client.py": f"import _socket as s; c = s.socket(s.AF_UNIX); c.connect('{address}')\n"
                         "print(c.recv(99).decode())",
            "start.sh": f"rm -f {address}; {PYTHON} -S server.py {address} >/dev/null 2>&1 &\n"
                        f"until test -S {address}; do sleep 0.02; done; sleep 0.1"})
    return address


def test_server_of_setup_withholds_the_pass_if_it_has_the_change(address):
    flags = (f"{PYTHON} -S client.py", "--setup=sh start.sh", "--pairing=consecutive")
    write("README", "new")
    compare(*flags, code=0)
    write("cost.py", "COST = 100")
    told = compare(*flags, code=2).stdout
    assert "`service`" in told and f"server.py {address}" in told


def test_server_that_an_earlier_step_started_in_the_checkout_withholds_the_pass(address):
    write("cost.py", "COST = 100")
    server = subprocess.Popen([PYTHON, "-S", "server.py", address])
    try:
        wait_until(address.exists)
        assert "`service`" in compare(f"{PYTHON} -S client.py", "--pairing=consecutive", code=2).stdout
    finally:
        server.kill()
        server.wait()


def test_database_of_setup_is_no_such_server(tmp_path):
    commit({"work.sh": reporting(10), "seed": "1"})
    write("seed", "2")
    compare("sh work.sh", "--shell", f"--setup=cp seed {{data}} && workload daemon {tmp_path}/lock", code=0)
