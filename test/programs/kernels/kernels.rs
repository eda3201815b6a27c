// Ten Criterion benchmarks of ordinary code. With HEAVIER=1, sort and map do a tenth more work.

use criterion::{black_box, criterion_group, criterion_main, Criterion};
use std::collections::{BTreeSet, BinaryHeap, HashSet};

type Kernel = fn(&[u32]) -> usize;

const KERNELS: [(&str, Kernel); 10] = [
    ("sort", |all| {
        let mut own = all.to_vec();
        own.sort();
        own[0] as usize
    }),
    ("map", |all| all.iter().collect::<HashSet<_>>().len()),
    ("tree", |all| all.iter().collect::<BTreeSet<_>>().len()),
    ("heap", |all| all.iter().collect::<BinaryHeap<_>>().len()),
    ("print", |all| format!("{all:?}").len()),
    ("strings", |all| {
        all.iter().map(|n| n.to_string().len()).sum()
    }),
    ("checksum", |all| {
        all.iter().fold(1, |h, n| h.wrapping_mul(31) ^ *n as usize)
    }),
    ("roots", |all| {
        all.iter().map(|n| f64::from(*n).sqrt()).sum::<f64>() as usize
    }),
    ("filter", |all| all.iter().filter(|n| *n % 7 == 0).count()),
    ("rows", |all| {
        black_box(all.chunks(5).map(<[u32]>::to_vec).collect::<Vec<_>>()).len()
    }),
];

fn all(criterion: &mut Criterion) {
    let numbers: Vec<u32> = (0..500u32).map(|n| n.wrapping_mul(2_654_435_761)).collect();
    let heavier = std::env::var("HEAVIER").is_ok_and(|value| value == "1");
    for (name, kernel) in KERNELS {
        let rounds = 10 + usize::from(heavier && (name == "sort" || name == "map"));
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| {
                for _ in 0..rounds {
                    black_box(kernel(black_box(&numbers)));
                }
            })
        });
    }
}

criterion_group!(benches, all);
criterion_main!(benches);
