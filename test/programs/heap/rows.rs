use std::hint::black_box;

#[inline(never)]
fn load() {
    for _ in 0..10000 {
        black_box(vec![1u8; 100]);
    }
}

#[inline(never)]
fn parse_row(extra: usize) {
    for _ in 0..extra {
        black_box(String::from("cell"));
    }
}

fn main() {
    load();
    parse_row(std::env::var("EXTRA").unwrap().parse().unwrap());
}
