//! Tests of the mouse tools and the floating paste, with no window.

use crate::Rect;
use crate::app::editor::{Editor, ZoomedOutTooFar};
use crate::app::paste::Paste;
use crate::app::simulation::{Command, Turn};
use crate::app::view::Cell;
use crate::render::view::Camera;
use crate::testing::{cells, size};

const BOARD: Rect = Rect { x: -50, y: -50, width: 100, height: 100 };

fn close_up() -> Camera {
    Camera::new([800.0, 600.0])
}

fn drawn(command: Option<Command>) -> Vec<Cell> {
    let Some(Command::Draw(cells, _)) = command else { panic!("nothing was drawn") };
    cells
}

#[test]
fn a_drag_draws_a_line_without_gaps() {
    for end in [(9, 2), (-3, -40), (7, -7), (0, 1), (-20, 0)] {
        let mut editor = Editor::default();
        let mut line = drawn(editor.press((0, 0), false, &close_up(), BOARD).unwrap());
        line.extend(drawn(editor.drag_to(end, BOARD)));
        assert_eq!((line[0], line[line.len() - 1]), ((0, 0), end));
        let gap = |pair: &[Cell]| (pair[0].0 - pair[1].0).abs().max((pair[0].1 - pair[1].1).abs());
        assert!(line.windows(2).all(|pair| gap(pair) == 1), "{line:?}");
        assert!(editor.drag_to(end, BOARD).is_none());
        assert!(matches!(editor.release(), Some(Command::EndStroke)));
    }
}

#[test]
fn far_out_a_click_makes_no_edit_that_cannot_be_seen() {
    let (mut editor, mut camera) = (Editor::default(), close_up());
    camera.fit(size(100_000, 100_000).rect());
    assert_eq!(editor.press((0, 0), false, &camera, BOARD).err(), Some(ZoomedOutTooFar));
}

#[test]
fn shift_and_drag_selects_within_the_board() {
    let mut editor = Editor::default();
    editor.press((10, 3), true, &close_up(), BOARD).unwrap();
    assert!(matches!(editor.drag_to((-900, 0), BOARD), Some(Command::Select(Some(_)))));
    assert!(editor.release().is_none());
    assert_eq!(editor.selection, Some(Rect { x: -50, y: 0, width: 61, height: 4 }));
}

#[test]
fn a_paste_turns_flips_and_lands_centred_on_the_pointer() {
    let mut paste = Paste {
        scripted_text: None,
        cells: cells("3o$o!"),
        rule: None,
        pointer: (10, 10),
        nudge: (0, 0),
        snap: None,
    };
    for (turn, expected) in [
        (Turn::Clockwise, "2o$bo$bo!"),
        (Turn::FlipLeftRight, "2o$o$o!"),
        (Turn::FlipTopBottom, "o$o$2o!"),
        (Turn::Anticlockwise, "2bo$3o!"),
    ] {
        paste.turn(turn, Default::default()).unwrap();
        assert_eq!(paste.cells, cells(expected));
    }
    assert_eq!(paste.area(), Rect { x: 9, y: 9, width: 3, height: 2 });
}
