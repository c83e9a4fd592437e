//! The settings that only real GPUs get by default, on whatever adapter there is.

use proptest::prelude::*;
use proptest::sample::select;

use super::scenario::{Scenario, any_scenario};
use crate::backend::gpu::{GpuSetup, KernelShape};
use crate::rule::circuit::Instructions;
use crate::testing::{
    all_cells, board, cells, gpu_as_hardware, gpu_by_quarters, one_in, rule, seeded, size,
};
use crate::{Board, Edge, Engine, Error, Overrides, Size};

/// Stepping by quarters, and by whole tiles across seams between banks.
fn engines() -> [Engine; 2] {
    [gpu_by_quarters(), GpuSetup { tiles_per_bank: 5, ..gpu_as_hardware() }].map(Engine::on_gpu)
}

/// The reference would take minutes over so many generations.
fn check_against_cpu(start: impl Fn(&Engine) -> Board, steps: &[u64]) {
    let (mut expected, mut boards) = (start(&Engine::cpu()), engines().map(|it| start(&it)));
    for &step in steps {
        expected.step(step).unwrap();
        for (number, board) in boards.iter_mut().enumerate() {
            board.step(step).unwrap();
            assert_eq!(all_cells(board), all_cells(&expected), "{board:?} on engine {number}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_scenario_matches(
        scenario in any_scenario(select(vec![rule("Life"), rule("B036/S125")]).boxed()),
    ) {
        scenario.check(&engines());
    }
}

#[test]
fn each_makers_shape_matches_with_aligned_and_ragged_tiles_on_one_board() {
    let shaped = |(rows, instructions)| {
        Engine::on_gpu(gpu_as_hardware().with_fixed_kernel(KernelShape {
            rows,
            shuffles: false,
            instructions,
            quarters: false,
        }))
    };
    let two = Instructions::TwoInput;
    let engines = [(8, Instructions::ThreeInput), (4, two), (2, two)].map(shaped);
    for edge in Edge::HANDLED_BY_KERNELS {
        Scenario::of_soup(size(601, 603), edge, rule("Life")).check(&engines);
    }
}

#[test]
fn deep_passes_match_at_every_kind_of_size_and_edge() {
    let sizes = [(16, 23), (63, 64), (100, 121), (127, 240), (241, 305), (544, 70), (3, 250)];
    for (size, edge) in sizes
        .into_iter()
        .flat_map(|(x, y)| Edge::HANDLED_BY_KERNELS.map(|edge| (size(x, y), edge)))
        .step_by(one_in(4))
    {
        let soup = |engine: &Engine| {
            // Nothing dies out under this rule, so an error spreads at the speed of light.
            let mut board = Board::new(engine, size, edge, rule("Replicator")).unwrap();
            board.fill_soup(size.rect(), 0.4, 1).unwrap();
            board
        };
        check_against_cpu(soup, &[400, 3, 141]);
    }
}

#[test]
fn plans_made_ahead_keep_up_with_growth_at_the_speed_of_light() {
    check_against_cpu(|engine| board(engine, "x = 1, y = 1, rule = B1/S\no!"), &[5, 700, 96, 201]);
}

#[test]
fn plans_made_ahead_let_tiles_sleep_and_wake_them_in_time() {
    // A spaceship flies 600 cells into a blinker that has long been asleep.
    let collision = |engine: &Engine| {
        let mut board = board(engine, "lwss");
        board.paste(&cells("blinker"), -600, 1).unwrap();
        board.paste(&cells("block"), 3000, 3000).unwrap();
        board
    };
    check_against_cpu(collision, &[1000, 192, 8, 900]);

    for engine in engines() {
        let mut board = board(&engine, "diehard");
        board.step(1024).unwrap();
        assert_eq!(board.tile_count(), 0);
    }
}

#[test]
fn a_full_board_that_thins_out_falls_asleep() {
    // The soup is too dense to live, so only the glider is left.
    let start = |engine: &Engine| {
        let mut board = Board::new(engine, size(960, 720), Edge::Torus, rule("Life")).unwrap();
        board.fill_soup(board.size().rect(), 1.0, 0).unwrap();
        board.step(1).unwrap();
        board.paste(&cells("glider"), 0, 0).unwrap();
        board
    };
    check_against_cpu(start, &[2600]);
    let mut board = start(&engines()[1]);
    board.step(2600).unwrap();
    assert!(board.tile_count() < 12);
}

#[test]
fn running_out_of_memory_while_planning_ahead_leaves_the_board_whole() {
    let start = |engine: &Engine| {
        let overrides = Overrides { rule: Some(rule("B1/S")), size: Some(Size::OPEN), edge: None };
        Board::with_pattern(engine, "o!".parse().unwrap(), overrides).unwrap()
    };
    let mut board = start(&Engine::on_gpu(gpu_as_hardware()).with_memory_limit(1 << 19));
    assert!(matches!(board.step(100_000), Err(Error::OutOfMemory { .. })));
    let mut unlimited = start(&Engine::cpu());
    unlimited.step(board.generation()).unwrap();
    assert!(board.generation() > 192);
    assert_eq!(all_cells(&board), all_cells(&unlimited));
}
