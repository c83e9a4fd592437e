//! Measures the cost of tracking which tiles sleep, of the unbounded board, and of watching for a period.
//! Each is timed beside a run that does without it. It also times the exchange of a split board's rims.

use std::sync::atomic::AtomicBool;

use criterion::{BatchSize, Criterion};
use gpulife::{Board, Edge, Engine, Overrides, Pattern, Rule};

use crate::common::{group, soup, square};

/// The soup runs for too few generations for any of its tiles to fall asleep.
const SOUP_GENERATIONS: u64 = 960;

pub fn on_a_dense_soup(criterion: &mut Criterion, engine: &Engine) {
    let mut group = group(criterion, &format!("soup/{}", engine.name()));
    let mut measure = |name: &str, run: fn(&mut Board)| {
        let fresh = || soup(engine, square(8192), Edge::Torus, Rule::default());
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(fresh, run, BatchSize::PerIteration)
        });
    };
    measure("no bookkeeping", |board| {
        gpulife::internal::never_sleep(board);
        board.step(SOUP_GENERATIONS).unwrap();
    });
    measure("as usual", |board| board.step(SOUP_GENERATIONS).unwrap());
    measure("watching for a period", |board| {
        assert_eq!(
            board.run_until_periodic(SOUP_GENERATIONS, &AtomicBool::new(false)).unwrap(),
            None
        );
        board.step(0).unwrap();
    });
}

/// Two shards each send and receive 2,000 tiles at once, which is about the rim of one of 64 shards
/// of a board of a million cells a side.
pub fn of_exchanging_rims(criterion: &mut Criterion, engine: &Engine) {
    let mut exchange = None;
    group(criterion, "rims").bench_function(engine.name(), |bencher| {
        let exchange =
            exchange.get_or_insert_with(|| gpulife::internal::rim_exchange(engine, 2000).unwrap());
        bencher.iter(|| exchange().unwrap());
    });
}

pub fn on_small_patterns(criterion: &mut Criterion, engine_name: &str, engine: &Engine) {
    let mut group = group(criterion, &format!("sparse/{engine_name}"));
    for (name, generations, population) in
        [("gosper-gun", 30_000, 5036), ("acorn", 5206, 633), ("rabbits", 17_331, 1744)]
    {
        for (board_name, size) in [("2^20", Some(square(1 << 20))), ("open", None)] {
            let mut overrides = Overrides::default();
            overrides.size = size;
            let run = || {
                let pattern = Pattern::builtin(name).unwrap();
                let mut board = Board::with_pattern(engine, pattern, overrides).unwrap();
                board.step(generations).unwrap();
                assert_eq!(board.population().unwrap(), population);
            };
            group.bench_function(format!("{name} {board_name}"), |bencher| bencher.iter(run));
        }
    }
}
