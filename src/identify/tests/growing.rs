//! Patterns whose population rises for ever, and some that only seem to.

use crate::pattern::Orientation;
use crate::platform::control::NEVER;
use crate::testing::{board, cells, turned};
use crate::{Board, Engine, Growth, Identity, Kind};

#[test]
fn growth_may_differ_from_phase_to_phase() {
    let board = board(&Engine::cpu(), "x = 2, y = 2, rule = B02a8/S012ae4\n2o$o!");
    let found = board.identify(2000, &NEVER).unwrap();
    assert_eq!((found.kind, found.period), (Kind::Grows, Some(2)));
}

#[test]
fn growth_is_not_believed_before_a_glider_could_have_crossed_the_pattern() {
    let mut board = board(&Engine::cpu(), "gosper-gun");
    board.paste(&cells("block"), 100_010, 100_000).unwrap();
    assert_eq!(board.identify(2000, &NEVER).unwrap().kind, Kind::Unknown);
}

#[test]
fn growth_is_not_believed_while_one_ship_is_catching_another() {
    let kind_with = |chaser_x| {
        let mut board = board(&Engine::cpu(), "gosper-gun");
        // Both fly north, at c/10 and at c/7, so the chase takes over 2,000 generations.
        board.paste(&cells("copperhead"), 0, -135).unwrap();
        board
            .paste(
                &turned("loafer", Orientation { swaps_axes: true, ..Orientation::default() }),
                chaser_x,
                -20,
            )
            .unwrap();
        board.identify(2000, &NEVER).unwrap().kind
    };
    assert_eq!(kind_with(0), Kind::Unknown);
    assert_eq!(kind_with(-17), Kind::Grows);
}

#[test]
fn growth_is_not_believed_before_a_glider_could_have_reached_a_boundary_cell() {
    let mut board = board(&Engine::cpu(), "x = 1, y = 1, rule = LifeHistory\nF!");
    board.paste(&cells("gosper-gun"), -5000, -5000).unwrap();
    assert_eq!(board.identify(2000, &NEVER).unwrap().kind, Kind::Unknown);
}

const PUFFER_2: &str = "b3o11b3o$o2bo10bo2bo$3bo4b3o6bo$3bo4bo2bo5bo$2bo4bo8bo!";

fn source(board: Board) -> String {
    let source = board.identify(Identity::DEFAULT_LIMIT, &NEVER).unwrap().source;
    source.map_or(String::new(), |it| format!("{it}: {}", it.output_in_words()))
}

#[test]
fn guns_and_puffers_get_their_true_periods_and_what_they_emit() {
    let of = |text| source(board(&Engine::cpu(), text));
    assert_eq!(of("gosper-gun"), "gun with period 30: 1 × glider");
    // The population of this one has period 210.
    assert!(of(PUFFER_2).starts_with("puffer, c/2 orthogonal, with period 140: "));
    assert_eq!(
        of("6bo$4bob2o$4bobo$4bo$2bo$obo!"),
        "puffer, c/12 diagonal, with period 288: 8 × block"
    );
}

#[test]
fn the_true_period_is_that_of_all_that_stays_with_the_gun() {
    let mut both = board(&Engine::cpu(), "gosper-gun");
    both.paste(&cells("xp4_37bkic"), -60, -60).unwrap();
    assert_eq!(source(both), "gun with period 60: 2 × glider");
}

#[test]
fn two_puffers_that_part_are_no_one_source() {
    let mut both = board(&Engine::cpu(), "6bo$4bob2o$4bobo$4bo$2bo$obo!");
    both.paste(&cells("gosper-gun"), 300, -100).unwrap();
    let found = both.identify(Identity::DEFAULT_LIMIT, &NEVER).unwrap();
    assert_eq!((found.growth, found.source), (Some(Growth::Linear), None));
}

#[test]
fn a_breeder_and_an_explosion_grow_quadratically_and_a_replicator_does_not() {
    let growth =
        |text, limit| board(&Engine::auto_with(None), text).identify(limit, &NEVER).unwrap().growth;
    assert_eq!(growth("breeder", Identity::DEFAULT_LIMIT), Some(Growth::Quadratic));
    assert_eq!(
        growth("x = 4, y = 3, rule = B2/S\nob2o$2bo$2o!", u64::MAX),
        Some(Growth::Quadratic)
    );
    assert_eq!(growth("x = 1, y = 1, rule = B1357/S1357\no!", 300), None);
    assert_eq!(growth("acorn", Identity::DEFAULT_LIMIT), None);
}
