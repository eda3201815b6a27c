"""Real runs of Criterion from the registry: an old version and a new one, in one build."""

import os
import shutil

import pytest

from support import analysis, artifact, bench_run, endpoints, write

pytestmark = pytest.mark.skipif("BENCHPAIR_TEST_CRATES" not in os.environ or not shutil.which("cargo"),
                                reason="it needs BENCHPAIR_TEST_CRATES, cargo and a network")

MANIFEST = """[package]
name = "sample"
version = "1.2.3"
edition = "2021"
[dev-dependencies]
old = { package = "criterion", version = "0.3", default-features = false }
new = { package = "criterion", version = ">=0.5", default-features = false }
[profile.bench]
opt-level = 0
[[bench]]
name = "old"
harness = false
[[bench]]
name = "new"
harness = false
"""
LIBRARY = """pub fn spin(n: u64) -> u64 { (0..n).fold(n, |s, i| s.wrapping_mul(s) ^ i) }
pub fn steps() -> u64 { std::env::var("STEPS").unwrap().parse().unwrap() }
"""
OLD = """fn all(c: &mut old::Criterion) {
    let steps = sample::steps();
    c.bench_function("slow (b)", |b| b.iter(|| sample::spin(steps)));
}
old::criterion_group!(benches, all);
old::criterion_main!(benches);
"""
NEW = """use std::time::Duration;
fn all(c: &mut new::Criterion) {
    assert_eq!(std::env::var("CARGO_PKG_VERSION").unwrap(), "1.2.3");
    let steps = sample::steps();
    c.bench_function("slow (b)", |b| b.iter(|| sample::spin(steps)));
    c.bench_function("boxes", |b| {
        let _unused: Vec<_> = (0..5000).map(Box::new).collect();
        let boxes = |_| (0..steps / 1000).for_each(|i| drop(Box::new(i)));
        b.iter_batched(|| Box::new(0), boxes, new::BatchSize::SmallInput)
    });
    c.bench_function("filtered out", |_| panic!());
    // The listing cuts a title short.
    c.bench_function(&format!("same {}", "x".repeat(120)), |b| b.iter(|| sample::spin(1000)));
    let mut group = c.benchmark_group("same");
    group.measurement_time(Duration::from_secs(1000));
    group.bench_function("for long", |b| b.iter(|| sample::spin(1000)));
}
new::criterion_group!(benches, all);
new::criterion_main!(benches);
"""


def test_each_benchmark_of_each_target_gets_its_harnesss_figure():
    for name, text in {"Cargo.toml": MANIFEST, "src/lib.rs": LIBRARY, "benches/old.rs": OLD,
                       "benches/new.rs": NEW}.items():
        write(name, text)

    def ratios(words):
        bench_run(*(f"STEPS={steps} cargo bench {words}" for steps in (1000, 30000)), "--measure=criterion",
                  "--trials=1", "--runs=1", "--pairing=lockstep", "--layouts=1")
        return {name: each["estimate"] for name, each in endpoints(analysis()["scenarios"][0]).items()}

    found = ratios("'slow|same'")
    assert {name: ratio > 6 for name, ratio in found.items()} == {
        "old: slow (b)": True, "new: slow (b)": True, "same " + "x" * 120: False,
        "same/for long": False}
    assert all(each["calibration"]["harness"]["head"] for each in artifact()["scenarios"][0]["benchmarks"])
    assert ratios("--bench new -- --quick slow")["slow (b)"] > 6
    bench_run(*(f"STEPS={steps} cargo bench --bench new boxes" for steps in (1000, 3000)),
              "--measure=criterion", "--gate=allocations", "--explain=never", code=1)
    counted = endpoints(analysis()["scenarios"][0])["boxes allocations"]
    assert (counted["base"]["median"], counted["head"]["median"]) == (1, 3)
