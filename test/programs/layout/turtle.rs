//! A walk whose speed depends on where it lies. The benchmark puts unused code at the mark.
use std::hint::black_box;

/* UNUSED */

#[inline(never)]
#[no_mangle]
fn walk(moves: &[u8]) -> i64 {
    let (mut x, mut y) = (0i64, 1i64);
    for step in moves {
        match step {
            0 => x = x.wrapping_add(y),
            1 => y ^= x,
            2 => x >>= 1,
            3 => y = y.wrapping_add(3),
            4 => x ^= 21,
            5 => y = y.wrapping_sub(x),
            _ => {}
        }
    }
    x ^ y
}

fn main() {
    let moves: Vec<u8> = (0..30000).map(|i| (i % 6) as u8).collect();
    for _ in 0..5 * PERCENT {
        black_box(walk(black_box(&moves)));
    }
}
