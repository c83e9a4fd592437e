//! Tiles that come, go, sleep and wake.

use proptest::prelude::*;
use proptest::sample::select;

use super::scenario::{Move, Scenario, any_edge, summary_of};
use crate::backend::gpu::GpuSetup;
use crate::geometry::tile::TILE;
use crate::pattern::Orientation;
use crate::testing::{
    GLIDER, all_cells, board, both_engines, cells, gpu, rule, seeded, size, turned,
};
use crate::universe::reference;
use crate::{Board, Cells, Edge, Engine, Rect, Rule, Size};

/// Both engines, and the GPU again with a buffer seam between every few tiles.
fn engines() -> [Engine; 3] {
    let [cpu, whole] = both_engines();
    [cpu, whole, Engine::on_gpu(GpuSetup { tiles_per_bank: 3, ..gpu() })]
}

/// The corner of four tiles that is nearest the middle of the unbounded board.
fn corner() -> i64 {
    let start = Size::OPEN.rect().x;
    start + -start / i64::from(TILE) * i64::from(TILE)
}

fn wrapped(cells: &Cells, dx: i64, dy: i64, size: Size) -> Cells {
    let board = size.rect();
    let wrap = |at: i64, start: i64, length: u64| start + (at - start).rem_euclid(length as i64);
    let moved = |(x, y)| (wrap(x + dx, board.x, board.width), wrap(y + dy, board.y, board.height));
    Cells::from_points(cells.iter().map(moved)).unwrap()
}

/// Runs `start` from `(x, y)` of a torus too large for the pattern to meet itself.
fn check_placed(start: &Cells, (x, y): (i64, i64), size: Size, rule: Rule, steps: &[u64]) {
    let place = |engine: Engine| {
        let mut board = Board::new(&engine, size, Edge::Torus, rule).unwrap();
        board.paste(&wrapped(start, x, y, size), 0, 0).unwrap();
        board
    };
    let (mut boards, mut free) = (engines().map(place), start.clone());
    for &step in steps {
        for generation in boards[0].generation()..boards[0].generation() + step {
            free = reference::step(&free, Size::OPEN, Edge::Torus, rule, generation).unwrap();
        }
        let expected = wrapped(&free, x, y, size);
        for board in &mut boards {
            board.step(step).unwrap();
            assert_eq!(all_cells(board), expected, "{board:?} on {:?}", board.engine());
            assert_eq!(board.summary().unwrap(), summary_of(&expected));
        }
    }
}

#[test]
fn gliders_cross_tile_corners_and_the_torus_seam_in_every_direction_and_phase() {
    let (odd, huge) = (size(1_000_003, 999_841), size(Size::MAX_SIDE - 8, Size::MAX_SIDE - 8));
    let crossings = [
        (Size::OPEN, (corner(), corner())),
        (huge, (huge.rect().x, huge.rect().y)),
        (odd, (odd.rect().x, odd.rect().y)),
    ];
    for (size, (x, y)) in crossings {
        for (dx, dy) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let glider = turned(GLIDER, Orientation::flipping(dx < 0, dy < 0));
            for phase in 0..8 {
                let from = (x - 20 * dx + phase as i64 % 3, y - 20 * dy);
                check_placed(&glider, from, size, Rule::default(), &[phase, 160]);
            }
        }
    }
}

#[test]
fn growth_at_the_speed_of_light_is_never_clipped() {
    for (rule, seed) in [(rule("B1/S"), "o!"), (rule("Seeds"), "2o!")] {
        check_placed(&cells(seed), (corner() + 120, corner() - 33), Size::OPEN, rule, &[3, 300]);
    }
}

#[test]
fn a_flashing_background_steps_on_the_open_board() {
    let start = cells("r-pentomino");
    check_placed(&start, (corner() - 2, corner()), Size::OPEN, rule("B036/S125"), &[1, 7, 64, 3]);
}

/// Mostly things that fall asleep, placed astride the tiles' corner.
fn any_quiet_move(middle: i64) -> impl Strategy<Value = Move> {
    let near = move || middle - 45..middle + 45;
    let things = vec!["block", "beehive", "blinker", "pulsar", "figure-eight", "glider", "pond"];
    prop_oneof![
        4 => (select(things), near(), near())
            .prop_map(|(name, x, y)| Move::Paste(cells(name).moved(x, y).unwrap())),
        4 => select(vec![1, 2, 3, 7, 8, 16, 40, 72, 203]).prop_map(Move::Step),
        2 => (near(), near()).prop_map(|(x, y)| Move::Toggle(x, y)),
        1 => (near(), near()).prop_map(|(x, y)| Move::Erase(Rect { x, y, width: 30, height: 4 })),
        1 => select(vec![rule("Life"), rule("B3/S2"), rule("B3/S12")]).prop_map(Move::Rule),
        1 => Just(Move::CarryOnWithCopy),
        1 => Just(Move::ThereAndBack),
    ]
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn edits_and_new_rules_wake_sleeping_tiles(
        edge in any_edge(),
        moves in prop::collection::vec(any_quiet_move(corner()), 8..20),
    ) {
        Scenario { size: Size::OPEN, edge, rule: Rule::default(), moves }.check(&engines());
    }
}

#[test]
fn still_and_blinking_tiles_cost_no_time() {
    for engine in both_engines() {
        let mut board = board(&engine, "2o400b3o$2o!");
        board.step(1024).unwrap();
        let before = (board.cell_updates(), all_cells(&board));
        board.step(1 << 50).unwrap();
        assert_eq!((board.cell_updates(), all_cells(&board)), before);
    }
}

#[test]
fn tiles_that_life_has_left_are_reclaimed() {
    for engine in both_engines() {
        let mut board = board(&engine, "lwss");
        board.step(12_000).unwrap();
        assert_eq!(board.summary().unwrap().bounds.unwrap().x, -6000);
        assert!(board.tile_count() <= 9, "{} tiles", board.tile_count());

        board.fill_soup(Rect { x: 0, y: 0, width: 3000, height: 3000 }, 1.0, 0).unwrap();
        let when_full = board.memory();
        board.erase(Size::OPEN.rect()).unwrap();
        board.step(1024).unwrap();
        assert_eq!(board.tile_count(), 0);
        assert!(board.memory() < when_full / 8);
    }
}
