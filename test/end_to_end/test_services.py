"""Servers and their clients, on loopback."""

import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support import QUICK, analysis, artifact, bench_run, commit, endpoints, is_locked, wait_until, write

SERVER = """import fcntl, http.server, os, sys, threading, time
lock = open("LOCK_FILE", "a")
fcntl.flock(lock, fcntl.LOCK_SH)
print(os.getpid(), file=lock, flush=True)
def work(steps): return sum(i * i for i in range(steps))
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        HANDLE
        self.send_response(500 if self.path == "/broken" else 200)
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"ok")
    def log_message(self, *_): pass
server = http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
print("starting", flush=True)
BEFORE
server.serve_forever()
"""
SERVICE = "--service=/usr/bin/python3 server.py {port}"
CURL = "curl --silent --fail http://127.0.0.1:{port}/"


def server(handle="work(1000)", before=""):
    text = SERVER.replace("LOCK_FILE", str(Path("../lock").resolve()))
    return {"server.py": text.replace("HANDLE", handle).replace("BEFORE", before)}


def compare(head, *arguments, base=None, **options):
    commit(base or server())
    commit(head)
    done = bench_run("--baseline=HEAD~1", SERVICE, *arguments, **options)
    assert not is_locked("../lock"), "a server was left running"
    return done


def test_slower_handler_is_a_regression_with_one_start_for_each_sample():
    done = compare(server("work(1000000)"), CURL, "--check-output=true", "--explain=always", code=1)
    found = endpoints(analysis()["scenarios"][0])
    assert [found[name]["verdict"] for name in ("wall", "serverCpu")] == ["regression"] * 2
    assert found["serverRss"]["head"]["median"] > 5e6
    assert len(set(Path("../lock").read_text().split())) >= 2 * len(artifact()["scenarios"][0]["pairs"])
    assert "  work" in done.stdout


def test_busy_thread_of_one_server_takes_nothing_from_the_other():
    spin = "threading.Thread(target=lambda: [work(1000) for _ in iter(int, 1)]).start()"
    client = "sh -c 'workload start spin 30000 report' {port}"
    compare(server(before=spin), client, "--measure=report", "--pairing=lockstep", *QUICK)
    found = endpoints(analysis()["scenarios"][0])["serverCpu"]
    assert found["head"]["median"] > 3 * found["base"]["median"]
    # The client shares its CPU with its own side's thread alone.
    assert endpoints(analysis()["scenarios"][0])["wallMs"]["estimate"] > 1.3


def test_ready_text_is_awaited_where_the_port_answers_sooner():
    late = server(before='time.sleep(0.3); open(sys.argv[1], "w"); print("all set", flush=True)')
    compare(late, "test -e {port}", "--ready=all set", "--trials=1", "--runs=1", base=late)
    assert "client exited with code 1" in compare(late, "test -e {port}", base=late, code=3).stdout


@pytest.mark.parametrize("head, cause, last_words", [
    (server(before="sys.exit('no database')"), "server exited with code 1", "no database"),
    (server("print('out of luck', flush=True); os.abort()"), "server crashed with signal 6", "out of luck"),
    ({"server.py": "import time; print('waiting for godot', flush=True); time.sleep(99)"},
     "server did not listen on {port} within", "waiting for godot"),
    ({"server.py": "print('detached')"}, "it must stay in the foreground", "detached"),
])
def test_broken_server_is_a_failure_with_the_end_of_its_log(head, cause, last_words):
    done = compare(head, CURL, "--timeout=3", code=3)
    assert cause in done.stdout and "the head" in done.stdout and f"| {last_words}" in done.stderr


@pytest.mark.skipif(not shutil.which("wrk"), reason="no wrk")
def test_wrk_is_judged_by_its_rate_and_its_errors_fail():
    wrk = "wrk -t1 -c1 -d1s http://127.0.0.1:{port}/"
    compare(server("work(300000)"), wrk, "--budget=0.1", "--pairing=consecutive", code=2)
    requests = endpoints(analysis()["scenarios"][0])["requests"]
    assert requests["gated"] and requests["better"] == "higher" and requests["estimate"] < 0.5
    assert "Non-2xx" in bench_run(SERVICE, wrk + "broken", code=3).stdout


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_an_ended_run(ending):
    commit(server())
    with subprocess.Popen(["bench-run", SERVICE, CURL, "--output=../a.json"]) as running:
        wait_until(lambda: Path("../lock").exists() and len(Path("../lock").read_text().split()) > 4)
        running.send_signal(ending)
    wait_until(lambda: not is_locked("../lock"))


def test_service_without_a_port_is_refused():
    write("bench.toml", 'command = "true"\nservice = "node server.js"\n')
    assert "bench.toml:2: service: the server must listen on {port}" in bench_run(code=64).stderr
