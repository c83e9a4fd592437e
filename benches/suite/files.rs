//! Bytes a second to and from a dense 16,384² file in memory.

use criterion::{Criterion, Throughput};
use gpulife::{Board, Edge, Engine, Format, Notes, Overrides, Rule};

use crate::common::{group, soup, square};

pub fn measure(criterion: &mut Criterion) {
    let (engine, notes) = (Engine::cpu(), Notes::default());
    let board = soup(&engine, square(16_384), Edge::Torus, Rule::default());
    let mut group = group(criterion, "files");
    for (name, format) in [("rle", Format::Rle), ("snapshot", Format::Snapshot)] {
        let mut file = Vec::new();
        board.write(&mut file, format, &notes).unwrap();
        group.throughput(Throughput::BytesDecimal(file.len() as u64));
        group.bench_function(format!("load {name}"), |bencher| {
            bencher.iter(|| Board::open(&engine, file.as_slice(), Overrides::default()).unwrap());
        });
        group.bench_function(format!("save {name}"), |bencher| {
            bencher.iter(|| {
                file.clear();
                board.write(&mut file, format, &notes).unwrap();
            });
        });
    }
}
