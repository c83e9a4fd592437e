//! The Klein bottle, the cross-surface, the sphere and shifted tori.

use proptest::prelude::*;
use proptest::sample::select;

use super::scenario::{Move, Scenario, any_rule, any_scenario_on};
use super::split;
use crate::pattern::rule_line::RuleLine;
use crate::testing::{both_engines, rule, seeded, size};
use crate::{Axis, Board, Edge, Engine, Rule, Size};

const OBLONG_SURFACES: [&str; 9] = [
    "klein-x",
    "klein-y",
    "klein-x+1",
    "klein-y+1",
    "cross-surface",
    "torus-x+1",
    "torus-x-70",
    "torus-y+333",
    "torus-y-2",
];

pub fn any_surface() -> impl Strategy<Value = Edge> {
    select(OBLONG_SURFACES.map(|name| name.parse().unwrap()).to_vec())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn surfaces_match_the_reference_under_any_rule(
        scenario in any_scenario_on(prop_oneof![1..12u32, 1..270u32].boxed(), any_surface(), any_rule().boxed()),
    ) {
        scenario.check(&[Engine::cpu()]);
    }
}

#[test]
fn every_surface_matches_on_both_engines() {
    for name in OBLONG_SURFACES {
        Scenario::of_soup(size(250, 34), name.parse().unwrap(), rule("Life"))
            .check(&both_engines());
    }
    for side in [1, 2, 31, 245] {
        Scenario::of_soup(size(side, side), Edge::Sphere, rule("Life")).check(&both_engines());
        Scenario::of_soup(size(side, side), Edge::Sphere, rule("B2/S34H")).check(&[Engine::cpu()]);
    }
}

#[test]
fn a_long_step_is_the_same_as_single_ones() {
    for edge in [Edge::Sphere, Edge::CrossSurface, Edge::ShiftedTorus { axis: Axis::Y, shift: 9 }] {
        let [mut long, mut single] = [(); 2].map(|()| {
            let mut board = Board::new(&Engine::cpu(), size(251, 251), edge, rule("B2/S")).unwrap();
            board.fill_soup(board.size().rect(), 0.1, 1).unwrap();
            board
        });
        long.step(800).unwrap();
        (0..800).for_each(|_| single.step(1).unwrap());
        assert!(long.has_same_cells(&single).unwrap(), "{edge}");
    }
}

#[test]
fn a_surface_can_be_split() {
    let (size, folder) = (size(700, 700), tempfile::TempDir::new().unwrap());
    let sharded = Engine::sharded(&vec![Engine::cpu(); 3]).unwrap();
    for engine in [sharded.clone(), sharded.spilling_to(folder.path()).unwrap()] {
        split::check(
            &engine,
            size,
            Edge::Sphere,
            rule("B2/S"),
            &[Move::Soup(size.rect(), 0.2, 1), Move::Step(300)],
        );
    }
}

#[test]
fn suffixes_and_names_say_the_same() {
    for (suffix, name, canonical) in [
        ("K10", "klein-y", "K10,10*"),
        ("k10*,8", "klein-x", "K10*,8"),
        ("K10*-3,8", "klein-x+1", "K10*+1,8"),
        ("K10,8*+1", "klein-y+1", "K10,8*+1"),
        ("C10,8", "cross-surface", "C10,8"),
        ("S10", "sphere", "S10"),
        ("T10+13,8", "torus-x+3", "T10+3,8"),
        ("T10,8-1", "torus-y-1", "T10,8-1"),
        ("T10+10,8", "torus", "T10,8"),
    ] {
        let line: RuleLine = format!("B3/S23:{suffix}").parse().unwrap();
        let (_, edge) = line.grid.unwrap().size_and_edge();
        assert_eq!((edge, edge.to_string()), (name.parse().unwrap(), name.to_owned()));
        assert_eq!(line.to_string(), format!("B3/S23:{canonical}"));
    }
}

#[test]
fn a_surface_that_cannot_exist_is_refused() {
    for engine in [Engine::cpu(), Engine::reference()] {
        let error = Board::new(&engine, size(9, 8), Edge::Sphere, Rule::default()).unwrap_err();
        assert!(error.to_string().contains("square"), "{error}");
    }
    let error = Board::new(&Engine::cpu(), Size::OPEN, Edge::CrossSurface, Rule::default());
    assert!(error.unwrap_err().to_string().contains("needs a size"));
}
