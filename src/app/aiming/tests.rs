//! Tests of the paths of ships, and of the inputs of parts.

use super::forecast::{Scene, run_on_board};
use super::part_input::input_of;
use super::ship_path::{ShipPath, of_lone_ship, of_small_ships};
use crate::pattern::Orientation;
use crate::platform::control::Control;
use crate::testing::{all_cells, board, cells, turned};
use crate::{Board, Cells, Edge, Engine, Rule, Size};

fn life_board(cells: Cells) -> Board {
    Board::open_board_with(&Engine::cpu(), Rule::default(), 0, cells).unwrap()
}

/// The direction of each path, and whether it is endless.
fn paths(cells: Cells) -> Vec<((i64, i64), bool)> {
    let paths = of_small_ships(life_board(cells), Control::NONE).unwrap();
    crate::objects::sorted(paths.iter().map(|it| (it.direction, it.length.is_infinite())))
}

#[test]
fn a_ship_or_a_gun_has_one_endless_path_and_other_patterns_have_none() {
    for (name, direction) in [("glider", (1, 1)), ("lwss", (-1, 0)), ("gosper-gun", (1, 1))] {
        assert_eq!(paths(cells(name)), [(direction, true)], "{name}");
    }
    assert_eq!(paths(cells("queen-bee-shuttle")), []);
    let ship = of_lone_ship(board(&Engine::cpu(), "brain-ship"), Control::NONE).unwrap();
    assert_eq!(ship.unwrap().direction, (0, -1));
}

#[test]
fn a_glider_stays_on_its_lane_in_every_phase_and_is_shifted_onto_another() {
    let path =
        |cells: &Cells| ShipPath::of_ship(cells.iter().collect(), Rule::default(), 0).unwrap();
    for orientation in Orientation::all() {
        let mut board = life_board(turned("glider", orientation));
        let stream = path(&all_cells(&board));
        for aside in -3..=3 {
            board.step(5).unwrap();
            assert_eq!(path(&all_cells(&board)).shift_onto(&stream), Some((0, 0)));
            let beside = path(&all_cells(&board)).moved((aside, 0));
            let shift = beside.shift_onto(&stream).unwrap();
            assert_eq!(beside.moved(shift).shift_onto(&stream), Some((0, 0)));
            assert_eq!(shift.0.abs() + shift.1.abs(), aside.abs());
        }
    }
}

#[test]
fn a_ship_has_its_path_where_only_hashlife_holds_cells() {
    let (cells, rule) = (cells("glider").shifted(1 << 60, 0).unwrap().into(), Rule::default());
    let scene =
        Scene { size: Size::OPEN, edge: Edge::Torus, rule, generation: 0, cells, edit: None };
    let [path] = run_on_board(&scene, Control::NONE).unwrap().paths[..] else { panic!() };
    assert_eq!((path.cell.0 >> 3, path.direction), (1 << 57, (1, 1)));
}

#[test]
fn a_turned_and_advanced_reflector_is_recognised_and_turns_its_input() {
    for (name, generations) in [("snark", 0), ("bumper", 3), ("bouncer", 5), ("buckaroo", 29)] {
        let mut board = life_board(turned(name, Orientation::CLOCKWISE));
        board.step(generations).unwrap();
        let part = all_cells(&board).at_origin().unwrap();
        let found = paths(part.or(input_of(&part, Rule::default()).unwrap()).unwrap());
        let endless = Vec::from_iter(found.iter().map(|it| it.1));
        assert!(endless == [true, false] || endless == [false, true], "{name}: {found:?}");
    }
    assert_eq!(input_of(&cells("block"), Rule::default()), None);
    assert_eq!(input_of(&cells("snark"), "HighLife".parse().unwrap()), None);
}
