//! Single cells, arrays of states and bitmaps, against lists of cells.

use std::sync::atomic::AtomicBool;

use proptest::prelude::*;

use crate::geometry::Blocks;
use crate::geometry::key::Seed;
use crate::testing::{all_cells, gpu_engine, rule, seeded, size, soup};
use crate::universe::counts::BlockCounts;
use crate::{Board, Cells, Edge, Engine, Error, Rect, Rule, Size};

fn places(area: Rect) -> impl Iterator<Item = (i64, i64)> {
    (area.y..area.bottom()).flat_map(move |y| (area.x..area.right()).map(move |x| (x, y)))
}

fn cells_of(area: Rect, states: &[u8]) -> Cells {
    Cells::from_states(places(area).zip(states).map(|((x, y), &state)| (x, y, state))).unwrap()
}

/// Soups, on every kind of engine and with every number of planes that matters.
fn boards() -> Vec<Board> {
    let sharded = Engine::sharded(&[Engine::cpu(), Engine::cpu()]).unwrap();
    let mut boards = vec![soup(&Engine::hashlife(), size(512, 512), 1)];
    for engine in [Engine::cpu(), gpu_engine(), Engine::reference(), sharded] {
        for name in ["Life", "LifeHistory", "345/2/256"] {
            let mut board = Board::new(&engine, size(512, 512), Edge::Dead, rule(name)).unwrap();
            board.fill_soup(board.size().rect(), 0.5, 1).unwrap();
            boards.push(board);
        }
    }
    boards
}

const AREAS: [Rect; 3] =
    [Rect::new(-201, -30, 333, 41), Rect::new(64, 250, 128, 6), Rect::new(3, 3, 1, 2)];

#[test]
fn states_replace_an_area_and_read_back() {
    let mut random = fastrand::Rng::with_seed(1);
    for mut board in boards() {
        for area in AREAS {
            let mut expected = board.try_clone().unwrap();
            let state = |_| random.u32(..board.rule().states()) as u8;
            let states = Vec::from_iter(places(area).map(state));
            expected.erase(area).unwrap();
            expected.paste(&cells_of(area, &states), 0, 0).unwrap();
            board.write_states(area, &states).unwrap();
            assert_eq!(all_cells(&board), all_cells(&expected), "{board:?}");

            let wider = area.grown(9);
            let mut read = vec![7; wider.area() as usize];
            board.read_states(wider, &mut read).unwrap();
            assert_eq!(cells_of(wider, &read), board.read_with_marks(wider).unwrap());
        }
    }
}

#[test]
fn an_array_that_the_cores_share_is_whole() {
    let mut random = fastrand::Rng::with_seed(1);
    let area = Rect::new(-1001, -1500, 2003, 3000);
    // Plain rows, empty rows and rows with more states follow one another.
    let states_in_row = |y: i64| [2, 1, 2, 5, 2][(y - area.y) as usize / 600];
    let states = Vec::from_iter(places(area).map(|(_, y)| random.u8(..states_in_row(y))));
    let mut board = Board::new(&Engine::cpu(), Size::OPEN, Edge::Torus, rule("345/2/5")).unwrap();
    board.write_states(area, &states).unwrap();
    assert!(board.read(area).unwrap() == cells_of(area, &states));
    let mut read = vec![7; states.len()];
    board.read_states(area, &mut read).unwrap();
    assert!(read == states);
}

#[test]
fn a_bitmap_replaces_an_area_and_reads_back() {
    let mut random = fastrand::Rng::with_seed(1);
    for mut board in boards() {
        for area in AREAS {
            let row_bytes = area.width.div_ceil(8) as usize;
            let mut bitmap = vec![0; row_bytes * area.height as usize];
            random.fill(&mut bitmap);
            let cells_in = |bitmap: &[u8]| {
                let bit = |(x, y): (i64, i64)| {
                    let (x, y) = ((x - area.x) as usize, (y - area.y) as usize);
                    bitmap[y * row_bytes + x / 8] >> (7 - x % 8) & 1
                };
                cells_of(area, &Vec::from_iter(places(area).map(bit)))
            };
            let outside = |board: &Board| {
                board.population().unwrap() - u128::from(board.read(area).unwrap().population())
            };
            let (before, written) = (outside(&board), cells_in(&bitmap));
            board.write_bitmap(area, &bitmap).unwrap();
            assert_eq!((board.read(area).unwrap(), outside(&board)), (written, before));

            board.step(3).unwrap();
            board.read_bitmap(area, &mut bitmap).unwrap();
            assert_eq!(cells_in(&bitmap), board.read(area).unwrap().cap_states(1).unwrap());
        }
    }
}

#[test]
fn a_cell_takes_each_state() {
    for mut board in boards() {
        for state in [(board.rule().states() - 1) as u8, 1, 0] {
            board.set_cell(-256, 255, state).unwrap();
            assert_eq!(board.cell(-256, 255).unwrap(), state);
        }
        assert_eq!(board.cell(i64::MAX, i64::MIN).unwrap(), 0);
        assert!(matches!(board.set_cell(i64::MAX, 0, 0), Err(Error::DoesNotFit { .. })));
    }
}

#[test]
fn a_write_that_fails_changes_nothing() {
    let engine = Engine::cpu().with_memory_limit(4 << 20);
    let mut board = Board::new(&engine, Size::OPEN, Edge::Torus, Rule::default()).unwrap();
    board.fill_soup(Rect::new(0, 0, 50, 50), 0.5, 1).unwrap();
    let before = all_cells(&board);
    for (area, states, cause) in [
        (Rect::new(0, 0, 2, 2), vec![1; 3], "needs 4 bytes, not 3"),
        (Rect::new(0, 0, 2, 1), vec![1, 2], "state 2"),
        (Rect::new((1 << 29) - 1, 0, 2, 1), vec![1, 0], "does not fit"),
        (Rect::new(0, 0, 1 << 20, 1), vec![1; 1 << 20], "out of memory"),
    ] {
        let message = board.write_states(area, &states).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert_eq!(all_cells(&board), before);
    }
}

#[test]
fn bitmaps_at_any_offset_agree_with_lists_of_cells() {
    let mut random = fastrand::Rng::with_seed(1);
    for engine in crate::testing::both_engines() {
        let mut board = crate::testing::soup(&engine, crate::testing::size(731, 499), 1);
        let whole = board.size().rect();
        for round in 0..8 {
            let [width, height] = [whole.width, whole.height].map(|side| match round % 4 {
                0 => random.u64(1..12),
                1 => side - random.u64(1..12),
                _ => random.u64(1..side),
            });
            let (x, y) = (random.u64(..=whole.width - width), random.u64(..=whole.height - height));
            let area = Rect::new(whole.x + x as i64, whole.y + y as i64, width, height);
            let states = Vec::from_iter((0..area.area()).map(|_| random.u8(..2)));
            let (cells, mut expected) =
                (crate::Cells::from_array(area, &states).unwrap(), board.try_clone().unwrap());
            expected.erase(area).and_then(|()| expected.paste(&cells, 0, 0)).unwrap();
            let changed = board.read(area).unwrap().xor(&cells).unwrap().population();
            assert_eq!(board.distance(&expected).unwrap(), changed.into());

            board.write_states(area, &states).unwrap();
            let mut read = vec![9; states.len()];
            board.read_states(area, &mut read).unwrap();
            assert!(read == states, "{area:?}");

            let (side, larger) = ([1, 2, 3, 4, 7, 8, 100, 300][round], area.grown(5));
            let blocks = crate::geometry::Blocks::new(larger, side.into(), 1);
            let by_cells = crate::universe::counts::BlockCounts::of(blocks, board.parts(larger));
            assert!(
                board.block_counts(larger, side).unwrap() == by_cells.unwrap().values,
                "{area:?}"
            );

            // A step shows whether the edit also reached the tiles' rims, and woke them.
            [&mut board, &mut expected].iter_mut().for_each(|board| board.step(2).unwrap());
            assert!(board.has_same_states(&expected).unwrap(), "{area:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    /// The far cell makes some groups of tiles sparse, and the largest blocks have scaled counts.
    #[test]
    fn the_counts_in_blocks_are_those_of_the_listed_cells(
        (x, y, width, height) in (-300..200i64, -200..100i64, 1..600u64, 1..400u64),
        side in prop_oneof![Just(1), 2..20u64, 20..700u64, Just(1 << 17), Just(1 << 40)],
        name in prop_oneof![Just("Life"), Just("B/S012345678"), Just("345/2/6")],
        density in prop_oneof![Just(1.0), 0.0..0.6],
        has_far_cell in any::<bool>(),
    ) {
        let mut board = Board::new(&Engine::cpu(), Size::OPEN, Edge::Torus, rule(name)).unwrap();
        board.fill_soup(Rect::new(-30, -7, 501, 290), density, 1).unwrap();
        board.step(3).unwrap();
        board.toggle(20_000, 50).unwrap();
        let area = Rect::new(x, y, if has_far_cell { 21_000 } else { width }, height);
        let blocks = Blocks::new(area, side, board.rule().planes());
        let listed = board.universe.parts(blocks.area.intersection(Size::OPEN.rect()).unwrap());
        prop_assert!(board.count_in_blocks(blocks).unwrap() == BlockCounts::of(blocks, listed).unwrap().values);
    }
}

#[test]
fn a_soup_can_be_stopped_on_a_board_with_twisted_edges_too() {
    for edge in [Edge::Torus, Edge::Sphere] {
        let mut board = Board::new(&Engine::cpu(), size(500, 500), edge, Rule::default()).unwrap();
        let (area, stop) = (board.rect(), AtomicBool::new(true));
        let filled = board.universe.fill_soup(area, Seed::new(1), 1 << 30, (&stop).into());
        assert!(matches!(filled, Err(Error::Cancelled)), "{edge}");
    }
}
