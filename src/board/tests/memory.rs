//! Limits, and what is left when one is met.

use crate::testing::{GLIDER, all_cells, board, both_engines, cells, pattern, rule, size, soup};
use crate::{Board, Edge, Engine, Error, Overrides, Rule, Size};

#[test]
#[ignore = "long: scripts/test --full runs it"]
fn a_population_past_32_bits_is_counted() {
    for engine in both_engines() {
        let size = size(65_536, 65_537);
        let mut board = Board::new(&engine, size, Edge::Torus, Rule::default()).unwrap();
        board.fill_soup(size.rect(), 1.0, 0).unwrap();
        assert_eq!(board.population_and_bounds().unwrap(), (65_536 * 65_537, Some(size.rect())));
        assert!(board.memory() * 8 <= size.rect().area() * 5 / 2, "at most 2.5 bits a cell");

        // These are also more tiles than one dispatch or one default binding can take.
        board.toggle(0, 0).unwrap();
        board.set_rule(rule("B/S8")).unwrap();
        board.step(3).unwrap();
        assert_eq!(board.population().unwrap(), 65_536 * 65_537 - 7 * 7);
    }
}

#[test]
fn a_run_that_outgrows_memory_stops_whole() {
    let overrides = Overrides { rule: Some(rule("B1/S")), ..Overrides::default() };
    for engine in both_engines() {
        let limited = engine.with_memory_limit(1 << 20);
        let mut board = Board::with_pattern(&limited, pattern("o!"), overrides).unwrap();
        assert!(matches!(board.step(100_000), Err(Error::OutOfMemory { .. })));
        assert!(board.generation() > 100 && board.memory() <= 1 << 20);

        let mut unlimited = Board::with_pattern(&Engine::cpu(), pattern("o!"), overrides).unwrap();
        unlimited.step(board.generation()).unwrap();
        assert_eq!(all_cells(&board), all_cells(&unlimited));
    }
}

#[test]
fn an_edit_that_cannot_be_made_changes_nothing() {
    for engine in both_engines() {
        let mut board = board(&engine.with_memory_limit(1 << 20), GLIDER);
        let before = board.summary().unwrap();
        let failures = [
            board.fill_soup(Size::OPEN.rect(), 0.5, 1),
            board.paste(&cells("100000o!"), 0, 9),
            board.paste(&cells(GLIDER), i64::MAX, 0),
            board.toggle(1 << 29, 0),
            board.fill_soup(before.bounds.unwrap(), f64::NAN, 1),
        ];
        assert!(failures.iter().all(Result::is_err), "{failures:?}");
        assert_eq!(board.summary().unwrap(), before);
    }
}

#[test]
fn dropping_a_board_returns_its_memory() {
    let engine = Engine::cpu().with_memory_limit(1 << 20);
    let first = soup(&engine, size(2000, 2000), 1);
    assert!(matches!(first.try_clone(), Err(Error::OutOfMemory { .. })));
    drop(first);
    assert_eq!(engine.spare_memory(), 1 << 20);
}

#[test]
fn clearing_goes_back_to_an_empty_generation_0() {
    for engine in both_engines() {
        let mut board = board(&engine, GLIDER);
        board.step(5).unwrap();
        board.clear().unwrap();
        assert_eq!((board.generation(), board.population().unwrap(), board.memory()), (0, 0, 0));
        board.paste(&cells("3o!"), 0, 0).unwrap();
        board.step(2).unwrap();
        assert_eq!(all_cells(&board), cells("3o!"));
    }
}

#[test]
fn generations_do_not_overflow() {
    let mut board = board(&Engine::cpu(), &format!("#CXRLE Gen={}\n{GLIDER}", u64::MAX - 1));
    assert!(board.step(2).is_err());
    board.step(1).unwrap();
    assert_eq!(board.generation(), u64::MAX);
}
