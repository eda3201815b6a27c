"""What a container may withhold, taken away by a preloaded library."""

import os

from support import details, BUILD, analysis, artifact, bench_run, endpoints, is_locked

SLOWER = ("workload spin 10000", "workload spin 30000", "--explain=never")


def lacking(what):
    return {**os.environ, "LACKS": what, "LD_PRELOAD": str(BUILD / "bin" / "libcontainer.so"),
            "ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0"}


def test_without_lists_of_children_daemons_are_still_found():
    bench_run("workload spin 20000", "workload spin 20000 detach 40000", "--explain=never",
              env=lacking("children"), code=1)
    assert "a child left its process group" in details()
    bench_run("sh -c 'setsid flock ../lock sleep 99 & sleep 0.1'", "true", "--trials=1", "--runs=1",
              env=lacking("children"))
    assert not is_locked("../lock")


def test_coarse_clock_leaves_the_verdict_to_wall_time():
    bench_run(*SLOWER, env=lacking("clock"), code=1)
    assert "CPU clock ticks only every 10 ms" in details()
    assert round(artifact()["scenarios"][0]["cpuTickMs"]) == 10
    assert endpoints(analysis()["scenarios"][0])["wall"]["verdict"] == "regression"


def test_refused_affinity_is_not_recorded_as_pinned():
    done = bench_run(*SLOWER, env=lacking("affinity"), code=1)
    assert "the runs were not pinned" in done.stdout and artifact()["scenarios"][0]["cpus"] == []
    assert analysis()["scenarios"][0]["pairing"] == "consecutive"
