//! What the benchmarks share.

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};
use gpulife::{Board, Edge, Engine, Rule, Size};

pub fn gpu() -> Engine {
    let engine = Engine::gpu(None).unwrap_or_else(|error| panic!("{error}"));
    eprintln!("gpu: {}", engine.adapter().unwrap_or_default());
    engine
}

pub fn square(side: u32) -> Size {
    Size::new(side, side).unwrap()
}

pub fn soup(engine: &Engine, size: Size, edge: Edge, rule: Rule) -> Board {
    let mut board = Board::new(engine, size, edge, rule).unwrap();
    board.fill_soup(size.rect(), 0.5, 1).unwrap();
    board
}

/// A group of benchmarks that takes few samples, because one run may take a second.
pub fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_secs(1)).measurement_time(Duration::from_secs(4));
    group
}
