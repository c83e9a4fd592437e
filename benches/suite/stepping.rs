//! Cell updates a second on dense soups, with nothing skipped.

use criterion::{Criterion, Throughput};
use gpulife::{Edge, Engine, Size};

use crate::common::{group, soup, square};

const GENERATIONS: u64 = 64;

pub fn measure(criterion: &mut Criterion, engine: &Engine) {
    let mut group = group(criterion, &format!("step/{}", engine.name()));
    for (name, size, edge, rule) in [
        ("1024", square(1024), Edge::Torus, "Life"),
        ("8192", square(8192), Edge::Torus, "Life"),
        ("8191x8193", Size::new(8191, 8193).unwrap(), Edge::Torus, "Life"),
        ("32768", square(32_768), Edge::Torus, "Life"),
        ("8192 dead", square(8192), Edge::Dead, "Life"),
        ("8192 mirror", square(8192), Edge::Mirror, "Life"),
        ("8192 HighLife", square(8192), Edge::Torus, "B36/S23"),
        ("8192 tlife", square(8192), Edge::Torus, "B3/S2-i34q"),
        ("8192 unnamed rule", square(8192), Edge::Torus, "B37/S238"),
    ] {
        let mut board = None;
        group.throughput(Throughput::Elements(
            u64::from(size.width() * size.height()) * GENERATIONS,
        ));
        group.bench_function(name, |bencher| {
            let board = board.get_or_insert_with(|| {
                let mut board = soup(engine, size, edge, rule.parse().unwrap());
                gpulife::internal::never_sleep(&mut board);
                board.step(GENERATIONS).unwrap();
                board
            });
            bencher.iter(|| board.step(GENERATIONS).unwrap());
        });
    }
}
