//! `small` takes a tenth of the time, times the argument.
use std::hint::black_box;

#[inline(never)]
fn hot(steps: u64) -> u64 {
    (0..steps).fold(1, |sum: u64, _| black_box(sum.wrapping_mul(31) ^ 7))
}

#[inline(never)]
fn small(steps: u64) -> u64 {
    (0..steps).fold(1, |sum: u64, _| black_box(sum.wrapping_mul(33) ^ 5))
}

fn main() {
    let factor: u64 = std::env::args().last().unwrap().parse().unwrap();
    for _ in 0..20 {
        black_box(hot(900_000) ^ small(100_000 * factor));
    }
}
