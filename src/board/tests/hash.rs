//! The hash must tell apart the boards that a weak one confuses.

use std::collections::HashSet;

use crate::testing::{all_cells, both_engines, points, size, soup};
use crate::{Board, Cells, Edge, Engine, Rule, Size};

fn hash_of(engine: &Engine, cells: &Cells) -> u64 {
    let mut board = Board::new(engine, Size::OPEN, Edge::Torus, Rule::default()).unwrap();
    board.paste(cells, 0, 0).unwrap();
    board.summary().unwrap().hash
}

#[test]
fn every_flip_and_every_pair_at_the_same_bit_gives_a_new_hash() {
    for engine in both_engines() {
        let mut board = soup(&engine, size(500, 260), 1);
        let mut seen = HashSet::from([board.summary().unwrap().hash]);
        let strides = [(1, 0), (8, 0), (32, 0), (64, 0), (240, 0), (0, 1), (0, 16), (0, 240)];
        for x in -250..-220 {
            let pairs = strides.map(|(dx, dy)| points([(x, -130), (x + dx, dy - 130)]));
            for flipped in pairs.iter().chain([&points([(x, -130)])]) {
                board.flip(flipped).unwrap();
                assert!(seen.insert(board.summary().unwrap().hash), "{flipped:?}");
                board.flip(flipped).unwrap();
            }
        }
    }
}

#[test]
fn translations_and_swapped_rows_give_new_hashes() {
    for engine in both_engines() {
        let cells = all_cells(&soup(&engine, size(40, 40), 2));
        let distances = [0, 1, 8, 32, 240, 1 << 16, 1 << 28];
        let moved = distances.iter().flat_map(|&dx| distances.map(|dy| cells.moved(dx, dy)));
        let swapped = (1..20).map(|row| {
            let swap = |y| if y == 0 || y == row { row - y } else { y };
            Cells::from_points(cells.iter().map(|(x, y)| (x, swap(y))))
        });
        let mut seen = HashSet::new();
        for changed in moved.chain(swapped) {
            assert!(seen.insert(hash_of(&engine, &changed.unwrap())));
        }
    }
}

#[test]
fn the_corners_of_a_rectangle_do_not_cancel() {
    for (width, height) in (1..40).flat_map(|width| (1..40).map(move |height| (width, height))) {
        let corners = points([(0, 0), (width, 0), (0, height), (width, height)]);
        assert_ne!(super::scenario::summary_of(&corners).hash, 0);
    }
}

/// Scripts keep hashes and seeds, so neither may change between releases.
#[test]
fn hashes_and_soups_are_stable() {
    for engine in both_engines() {
        let summary = soup(&engine, size(100, 100), 1).summary().unwrap();
        assert_eq!((summary.population, summary.hash), (5075, 0x208f_eb1f_a484_f2b9));
    }
}
