//! Files that hold trees, on their way in and out of each engine.

use proptest::prelude::*;

use crate::pattern::CellReader;
use crate::testing::{all_cells, seeded, size};
use crate::{Board, Edge, Engine, Error, Format, Notes, Overrides, Rect, Rule, Size};

/// A square of 2^`level` cells a side, with a block in every 8 by 8 part of it.
fn field_of_blocks(level: u32) -> String {
    let levels = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n$.**$.**$\n{}", levels.collect::<String>())
}

fn open(engine: &Engine, file: impl AsRef<[u8]>) -> crate::Result<Board> {
    Board::open(engine, file.as_ref(), Overrides::default()).map(|(board, _)| board)
}

fn written(board: &Board, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    board.write(&mut bytes, format, &Notes::default()).unwrap();
    bytes
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_macrocell_file_from_any_engine_opens_on_any_other(
        size in prop_oneof![Just(Size::OPEN), (0..10u32, 0..10u32).prop_map(|(x, y)| size(1 << x, 1 << y))],
        (x, y, width, height) in (-200..9i64, -200..9i64, 0..300u32, 0..300u32),
        density in prop_oneof![Just(0.002), Just(0.5), Just(1.0)],
    ) {
        let engines = [Engine::cpu(), Engine::hashlife(), Engine::reference()];
        for writer in &engines {
            let mut board = Board::new(writer, size, Edge::Torus, Rule::default()).unwrap();
            board.fill_soup(Rect { x, y, width: width.into(), height: height.into() }, density, 1).unwrap();
            let file = written(&board, Format::Macrocell);
            for reader in &engines {
                prop_assert_eq!(all_cells(&open(reader, &file).unwrap()), all_cells(&board));
            }
        }
    }
}

#[test]
fn a_tree_of_a_quadrillion_cells_is_opened_edited_run_and_saved() {
    let engine = Engine::hashlife().with_memory_limit(8 << 20);
    let mut board = open(&engine, field_of_blocks(28)).unwrap();
    let side = (1 << 28) - 6;
    let bounds = Rect { x: 1 - (1 << 27), y: 2 - (1 << 27), width: side, height: side };
    assert_eq!(board.population_and_bounds().unwrap(), (1 << 52, Some(bounds)));
    assert!(matches!(board.summary(), Err(Error::TooManyToHash { .. })));

    board.erase(Rect { x: 0, y: 0, width: 1 << 27, height: 1 << 27 }).unwrap();
    board.toggle(1, -6).unwrap();
    assert_eq!(board.population().unwrap(), (3 << 50) - 1);
    board.step(1_000_001).unwrap();
    assert_eq!(board.population().unwrap(), 3 << 50);

    for format in [Format::Macrocell, Format::Snapshot] {
        let file = written(&board, format);
        let read = open(&engine, &file).unwrap();
        assert!(file.len() < 4000 && read.has_same_cells(&board).unwrap());
        assert_eq!(read.generation(), 1_000_001);
        assert!(matches!(open(&Engine::cpu(), &file), Err(Error::OutOfMemory { .. })));
    }
    let refusal = board.write(Vec::new(), Format::Rle, &Notes::default()).unwrap_err();
    assert!(refusal.to_string().contains(".mc"), "{refusal}");
}

#[test]
fn a_tree_of_many_parts_goes_onto_tiles() {
    let tree = open(&Engine::hashlife(), field_of_blocks(14)).unwrap();
    let tiles = open(&Engine::cpu(), written(&tree, Format::Snapshot)).unwrap();
    assert_eq!(tiles.population().unwrap(), 1 << 24);
    assert_eq!(tiles.summary().unwrap(), tree.summary().unwrap());
}

#[test]
fn a_tree_that_is_too_large_for_the_board_is_refused() {
    for engine in [Engine::cpu(), Engine::hashlife()] {
        let refusal = open(&engine, field_of_blocks(63)).unwrap_err();
        assert!(refusal.to_string().contains("from the origin"), "{refusal}");
    }
    assert!(matches!(open(&Engine::cpu(), field_of_blocks(31)), Err(Error::DoesNotFit { .. })));
    let largest = open(&Engine::hashlife(), field_of_blocks(62)).unwrap();
    assert_eq!(largest.population().unwrap(), 1 << 120);
}

#[test]
fn a_very_long_row_is_read_in_pieces_that_join_up() {
    let mut board =
        Board::new(&Engine::hashlife(), Size::OPEN, Edge::Torus, Rule::default()).unwrap();
    let area = Rect { x: -1_000_003, y: 5, width: 1_500_000, height: 2 };
    board.fill_soup(area, 0.5, 1).unwrap();
    assert!(board.bands(area).count() > 2);
    let read = open(&Engine::hashlife(), written(&board, Format::Rle)).unwrap();
    assert!(read.has_same_cells(&board).unwrap());
}

#[test]
fn a_huge_tree_with_states_is_run_and_saved_without_being_expanded() {
    // Every 8 by 8 square has a wire with a signal that dies out at its end.
    let levels =
        String::from_iter((4..=24).map(|level| format!("{level} {0} {0} {0} {0}\n", level)));
    let field = format!("[M2]\n#R WireWorld\n1 2 1 0 0\n1 3 3 0 0\n2 1 2 0 0\n3 3 0 0 0\n{levels}");
    let engine = Engine::hashlife().with_memory_limit(8 << 20);
    let mut board = open(&engine, field).unwrap();
    board.step(1).unwrap();
    let wire = |board: &Board| {
        board.read(Rect { x: 0, y: 1, width: 8, height: 8 }).unwrap().at_origin().unwrap()
    };
    assert_eq!(wire(&board), crate::testing::cells("x = 4, y = 1, rule = WireWorld\nCBAC!"));
    for format in [Format::Macrocell, Format::Snapshot] {
        let file = written(&board, format);
        let read = open(&engine, &file).unwrap();
        assert!(file.len() < 4000 && read.has_same_cells(&board).unwrap());
        assert_eq!(read.population().unwrap(), 1 << 44);
    }
}
