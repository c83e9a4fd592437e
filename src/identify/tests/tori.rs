//! Identifying on a board that wraps round.

use proptest::prelude::*;
use proptest::sample::select;

use crate::objects::torus::moved;
use crate::platform::control::NEVER_STOP;
use crate::testing::{GLIDER, all_cells, board, cells, rule, seeded, size};
use crate::{Board, Cells, Edge, Engine, Identity, Kind, Size};

fn identify_on(size: Size, cells: &Cells, at: (i64, i64)) -> Identity {
    let mut board = Board::new(&Engine::cpu(), size, Edge::Torus, rule("Life")).unwrap();
    board.paste(&moved(cells, at, size).unwrap(), 0, 0).unwrap();
    board.identify(1000, &NEVER_STOP).unwrap()
}

#[test]
fn a_glider_is_followed_over_the_seam() {
    let on_huge_torus =
        "#CXRLE Pos=268435453,268435453\nx = 3, y = 3, rule = B3/S23:T536870912,536870912";
    for header in ["#CXRLE Pos=7,7\nx = 3, y = 3, rule = B3/S23:T20,20", on_huge_torus] {
        let board = board(&Engine::cpu(), &format!("{header}\n{GLIDER}"));
        let found = board.identify(100, &NEVER_STOP).unwrap();
        assert_eq!((found.period, found.onset), (Some(4), Some(0)), "{header}");
        assert_eq!((found.displacement, found.apgcode.as_deref()), (Some((1, 1)), Some("xq4_153")));
    }
}

#[test]
fn a_fleet_that_reaches_round_the_torus_moves_but_has_no_apgcode() {
    let fleet = cells("bo$2bo$3o8$5bo$6bo$4b3o8$9bo$10bo$8b3o!");
    let found = identify_on(size(12, 30), &fleet, (0, 0));
    assert_eq!((found.period, found.displacement, found.apgcode), (Some(4), Some((1, 1)), None));
}

#[test]
fn oscillators_that_trade_phases_are_not_a_spaceship() {
    let mut pair = board(&Engine::cpu(), "queen-bee-shuttle");
    let first = all_cells(&pair);
    pair.step(15).unwrap();
    pair.paste(&first, 0, 14).unwrap();
    let found = identify_on(size(40, 28), &all_cells(&pair), (0, 0));
    assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(30)));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn an_object_is_the_same_anywhere_on_a_torus(
        name in select(vec!["glider", "lwss", "loafer", "copperhead", "beacon", "pulsar", "eater", "2o$o!"]),
        (width, height) in (20..40u32, 20..40u32),
        at in (0..40i64, 0..40i64),
    ) {
        let expected = identify_on(Size::OPEN, &cells(name), (0, 0));
        prop_assert!(expected.apgcode.is_some());
        prop_assert_eq!(identify_on(size(width, height), &cells(name), at), expected);
    }
}
