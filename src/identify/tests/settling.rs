//! Patterns that end as ash and escaping ships.

use crate::platform::control::NEVER_STOP;
use crate::testing::{GLIDER, board, cells, size, torus};
use crate::{Engine, Identity, Kind};

fn outcome(text: &str) -> (Kind, Option<u64>, Option<u64>, u64) {
    let found = board(&Engine::cpu(), text).identify(Identity::DEFAULT_LIMIT, &NEVER_STOP).unwrap();
    (found.kind, found.period, found.onset, found.population)
}

#[test]
fn methuselahs_have_their_published_lifespans() {
    assert_eq!(outcome("r-pentomino"), (Kind::Settles, Some(1), Some(1103), 116));
    let (kind, _, onset, population) = outcome("o10bo$b4o6bo$2b2o7bo$10bo$8bobo!");
    assert_eq!((kind, onset, population), (Kind::Settles, Some(23_314), 2740), "Blom");
}

#[test]
fn a_ship_that_will_catch_another_has_not_settled() {
    let chase = "3b2obo114b2o2bob2o11b2o$o6bo112bo2bo2b2o12b2o$o2bo3b2o112bobo$b2o5bob2o110bo$\
        b2o5bob2o116bo$o2bo3b2o117b3o$o6bo117bo$3b2obo119bo$127b2o!";
    assert_eq!(outcome(chase), (Kind::Oscillator, Some(2), Some(2550), 35));
}

#[test]
fn the_lifespan_is_that_of_the_cells_and_not_of_the_population() {
    let text = "b2o2bob2o$o2bo2b2o$bobo307bo2bo$2bo307bo$8bo301bo3bo$6b3o301b4o$5bo$6bo$7b2o4$\
        331bo$332bo$330b3o!";
    let (kind, _, onset, _) = outcome(text);
    assert_eq!((kind, onset), (Kind::Settles, Some(891)));
}

#[test]
fn a_crash_beyond_the_limit_leaves_the_answer_unknown_and_a_miss_does_not() {
    for (x, kind, onset) in [(1_000_000, Kind::Unknown, None), (1_000_009, Kind::Settles, Some(0))]
    {
        let mut board = board(&Engine::cpu(), GLIDER);
        board.paste(&cells("block"), x, 1_000_000).unwrap();
        let found = board.identify(2000, &NEVER_STOP).unwrap();
        assert_eq!((found.kind, found.onset), (kind, onset));
    }
}

#[test]
fn on_a_bounded_board_nothing_escapes() {
    let board = torus(&Engine::cpu(), "r-pentomino", size(4000, 4000));
    assert_eq!(board.identify(3000, &NEVER_STOP).unwrap().kind, Kind::Unknown);
}

/// Oscillators of periods 7, 8, 11, 13 and 15.
const MANY_CLOCKS: &str = "4b2ob2o17b2o20b2o23b2o19bo$5bobo2bo15b2o21bo23bo20bo$o2bobobob2o37bo25bo18bobo$4\
    o3bo40b4o19b4o19bo$7bo17bob2o17b2o3bo18bo4b2o17bo$2b5o18bobo17bo2b2o20b2o2bo2bo1\
    6bo$2bo23bo16bo2bobobo24b3o16bo$4bo21b2o15b2obobobo19b2o2bo18bobo$3b2o21b2o18bob\
    3o19bo4b2obo15bo$26b2o18b2o23b3obob2o15bo$52b2o20bo$52bo20bo$53b3o17b2o$55bo!";

#[test]
fn parts_that_never_meet_give_their_combined_period_without_running_it() {
    for mut board in
        [board(&Engine::cpu(), MANY_CLOCKS), torus(&Engine::cpu(), MANY_CLOCKS, size(200, 200))]
    {
        // These three cells become a block.
        board.paste(&cells("2o$o!"), 0, -50).unwrap();
        let found = board.identify(Identity::DEFAULT_LIMIT, &NEVER_STOP).unwrap();
        assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(120_120)));
        assert!(found.onset == Some(1) && found.examined < 10_000, "{found:?}");
    }
}

#[test]
fn oscillators_with_a_long_combined_period_settle_beside_a_ship() {
    let mut board = board(&Engine::cpu(), MANY_CLOCKS);
    board.paste(&cells(GLIDER), 100, 100).unwrap();
    let found = board.identify(Identity::DEFAULT_LIMIT, &NEVER_STOP).unwrap();
    assert_eq!((found.kind, found.onset), (Kind::Settles, Some(0)));
}
