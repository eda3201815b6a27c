"""Real runs of divan and of Rust's own `#[bench]`."""

import os
import re
import shutil

import pytest

from support import analysis, bench_run, commit, endpoints

pytestmark = pytest.mark.skipif("BENCHPAIR_TEST_CRATES" not in os.environ or not shutil.which("cargo"),
                                reason="it needs BENCHPAIR_TEST_CRATES, cargo and a network")

FILES = {"Cargo.toml": """[package]
name = "sample"
version = "1.0.0"
edition = "2021"
[dev-dependencies]
divan = { version = "0.1", default-features = false }
[profile.bench]
opt-level = 0
[[bench]]
name = "d"
harness = false
""", ".gitignore": "target", "src/lib.rs": """
fn spin(n: u64) -> u64 { (0..n).fold(n, |s, i| s.wrapping_mul(s) ^ i) }
pub fn slow() -> u64 { spin(std::hint::black_box(std::env::var("STEPS").unwrap().parse().unwrap())) }
pub fn same() -> u64 { spin(1000) }
""", "benches/d.rs": """fn main() { divan::main() }
#[divan::bench(sample_count = 1000000)] fn slow() -> u64 { sample::slow() }
mod group {
    #[divan::bench(args = ["a b"])] fn same(_: &str) -> u64 { sample::same() }
    #[divan::bench] #[ignore] fn ignored() { panic!() }
}
""", "benches/l.rs": """#![feature(test)]
extern crate test;
#[bench] fn slow(b: &mut test::Bencher) { b.iter(sample::slow) }
#[bench] fn filtered_out(_: &mut test::Bencher) { panic!() }
#[bench] #[ignore] fn slow_and_ignored(_: &mut test::Bencher) { panic!() }
"""}


@pytest.fixture(autouse=True)
def unstable_features(monkeypatch):
    monkeypatch.setenv("RUSTC_BOOTSTRAP", "1")


def ratios_and_rest():
    scenario = analysis()["scenarios"][0]
    return {name: each["estimate"] > 3 for name, each in endpoints(scenario).items()}, scenario["unmatched"]


def test_divan_takes_its_own_target_alone():
    commit(FILES)
    bench_run(*(f"STEPS={steps} cargo bench" for steps in (1000, 10000)), "--measure=divan", "--trials=1",
              "--runs=1", "--pairing=lockstep", "--layouts=1")
    assert ratios_and_rest() == ({"d::slow": True, "d::group::same::a b": False},
                                 {"skipped": ["d::group::ignored"]})
    bench_run(*(f"STEPS={steps} cargo bench slow" for steps in (1000, 10000)), "--measure=divan",
              "--gate=allocated", "--explain=never", code=1)
    # It reads its variable into a string.
    counted = endpoints(analysis()["scenarios"][0])["d::slow allocated"]
    assert (counted["base"]["median"], counted["head"]["median"]) == (4, 5)


def test_libtest_is_filtered_watched_and_read():
    """Each pair takes seconds, so this has the one of a spot check. Only the sides' folders differ."""
    steps = 'if std::env::current_dir().unwrap().ends_with("head") { 100000 } else { 10000 }'
    commit({"Cargo.toml": FILES["Cargo.toml"].partition("[dev-dependencies]")[0],
            "benches/l.rs": FILES["benches/l.rs"],
            "src/lib.rs": re.sub(r"std::env::var.*unwrap\(\)", steps, FILES["src/lib.rs"])})
    commit({"unused": ""})
    bench_run("cargo bench slow", "--baseline=HEAD~1", "--measure=libtest", "--threshold=9000%")
    assert ratios_and_rest() == ({"l::slow": True}, {"skipped": ["l::slow_and_ignored"]})
