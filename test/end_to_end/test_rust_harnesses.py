"""Real runs of divan and of Rust's own `#[bench]`, in a crate that has both."""

import os
import shutil

import pytest

from support import analysis, bench_run, commit, endpoints, run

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
pub fn slow() -> u64 { spin(std::env::var("STEPS").unwrap().parse().unwrap()) }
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


def test_each_harness_gets_its_own_targets(monkeypatch):
    monkeypatch.setenv("RUSTC_BOOTSTRAP", "1")
    commit(FILES)
    run("cargo", "bench", "--no-run")

    def ratios(measure, words):
        bench_run(*(f"STEPS={steps} cargo bench {words}" for steps in (1000, 10000)), f"--measure={measure}",
                  "--budget=3", "--layouts=1", "--explain=never", code=(1, 2))
        scenario = analysis()["scenarios"][0]
        are_slower = {name: each["estimate"] > 3 for name, each in endpoints(scenario).items()}
        return are_slower, scenario["unmatched"]

    assert ratios("divan", "") == ({"d::slow": True, "d::group::same::a b": False},
                                   {"skipped": ["d::group::ignored"]})
    assert ratios("libtest", "slow") == ({"l::slow": True}, {"skipped": ["l::slow_and_ignored"]})
