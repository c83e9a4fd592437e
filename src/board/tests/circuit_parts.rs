//! Checks that each built-in part for circuits does its job.

use crate::objects::Orbit;
use crate::pattern::builtin;
use crate::testing::{all_cells, cells};
use crate::{Axis, Board, Cells, Engine, Rule};

/// A multiple of the period of every part.
const SETTLING_TIME: u64 = 240;

fn part_and_input(name: &str) -> (Cells, Cells) {
    let (_, part, input) = builtin::parts_and_inputs().into_iter().find(|it| it.0 == name).unwrap();
    (part, input)
}

/// Gives a part its input, and runs for some generations, once for each of `waits`. Checks that the
/// part is then whole, and returns the other cells.
#[track_caller]
fn output(name: &str, waits: &[u64]) -> Cells {
    let (part, input) = part_and_input(name);
    let mut board =
        Board::open_board_with(&Engine::cpu(), Rule::default(), 0, part.clone()).unwrap();
    for &generations in waits {
        board.paste(&input, 0, 0).unwrap();
        board.step(generations).unwrap();
    }
    let all = all_cells(&board);
    assert_eq!(all.and(&part).unwrap(), part, "{name} is damaged");
    all.without(&part).unwrap()
}

/// How far `cells` move in four generations, if they are gliders that all fly the same way.
fn direction(cells: &Cells) -> (i64, i64) {
    Orbit::of_cells(cells.iter().collect(), Rule::default(), 0, 4).unwrap().displacement
}

#[test]
fn each_reflector_turns_two_gliders_in_a_row_by_a_right_angle() {
    for (name, gap) in [("snark", 43), ("bumper", 36), ("bouncer", 24), ("buckaroo", 30)] {
        let gliders = output(name, &[gap, SETTLING_TIME - gap]);
        let (before, after) = (direction(&part_and_input(name).1), direction(&gliders));
        assert_eq!((gliders.population(), after.0.abs(), after.1.abs()), (10, 1, 1), "{name}");
        assert_eq!(before.0 * after.0 + before.1 * after.1, 0, "{name}");
    }
}

#[test]
fn each_eater_leaves_nothing_of_a_stream() {
    for name in ["eater", "eater-2"] {
        assert_eq!(output(name, &[30, 30, SETTLING_TIME]), Cells::default(), "{name}");
    }
}

#[test]
fn eater_2_eats_on_four_lanes() {
    let (eater, glider) = part_and_input("eater-2");
    let is_eaten = |&shift: &i64| {
        let both = eater.or(&glider.shifted(shift, 0).unwrap()).unwrap();
        let mut board = Board::open_board_with(&Engine::cpu(), Rule::default(), 0, both).unwrap();
        board.step(100).unwrap();
        all_cells(&board) == eater
    };
    assert_eq!(Vec::from_iter((-4..=4).filter(is_eaten)), [-1, 0, 1, 2]);
}

#[test]
fn the_syringe_makes_a_herschel_and_the_conduit_moves_one() {
    let herschel = cells("herschel");
    assert_eq!(output("syringe", &[165]), herschel.shifted(29, 7).unwrap());

    let flipped = herschel.flipped(Axis::Y).unwrap().at_origin().unwrap().shifted(26, 3).unwrap();
    let moved = output("fx77", &[77]);
    assert_eq!(moved.and(&flipped).unwrap(), flipped);
    // Every Herschel gives off a glider, which flies backwards.
    assert_eq!(direction(&moved.without(&flipped).unwrap()), (-1, 1));
}
