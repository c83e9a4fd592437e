//! Tests of what a builder uses: parts, the lines for aiming them, and the ways to get about.

use egui::{Event, Key, Modifiers};

use super::driver::Window;
use crate::Rule;
use crate::app::action::{EditAction, ViewAction};
use crate::app::view::Cell;
use crate::testing::cells;

#[test]
fn the_view_goes_to_a_typed_cell_if_that_is_on_the_board() {
    let mut window = Window::open(Some("glider"));
    let middle = |window: &mut Window| {
        let camera = window.state().view.camera;
        camera.cell_at(camera.viewport.map(|length| length / 2.0))
    };
    for (text, cell) in [("1e6, -20", (1_000_000, -20)), ("(-3 4)", (-3, 4))] {
        window.key(Modifiers::COMMAND, Key::G);
        window.answer(text);
        assert_eq!(middle(&mut window), cell);
    }
    for (text, advice) in [("1,000, 5", "Two numbers"), ("0, -9e18", "The board goes from")] {
        window.key(Modifiers::COMMAND, Key::G);
        window.answer(text);
        window.wait_for_text(advice);
        window.key(Modifiers::NONE, Key::Escape);
    }
    assert_eq!(middle(&mut window), (-3, 4));
}

#[test]
fn a_renumbered_generation_is_the_start_until_that_is_undone() {
    let mut window = Window::open(Some("r-pentomino"));
    let renumber = |window: &mut Window, text| {
        window.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::G);
        window.answer(text);
    };
    window.go_to("100");
    window.wait_for(100, 121);
    renumber(&mut window, "5000");
    window.wait_for(5000, 121);
    window.go_to("+1003");
    window.wait_for(6003, 116);
    window.key(Modifiers::NONE, Key::Home);
    window.wait_for(5000, 121);
    (0..3).for_each(|_| window.key(Modifiers::COMMAND, Key::Z));
    window.wait_for(100, 121);

    window.change_rule("B03/S23");
    window.wait_for_simulation();
    renumber(&mut window, "1");
    window.wait_for_text("must stay even");
}

#[test]
fn a_random_or_similar_rule_runs_a_soup_and_is_undone() {
    let mut window = Window::open(Some("acorn"));
    for modifiers in [Modifiers::NONE, Modifiers::SHIFT] {
        window.key(modifiers, Key::F9);
        window.wait_for_text("256 × 256 torus");
        window.wait(|window| window.state().status.generation > 0);
        assert_ne!(window.state().status.rule, Rule::default());
        (0..2).for_each(|_| window.key(Modifiers::COMMAND, Key::Z));
        window.wait_for(0, 7);
        assert_eq!(window.state().status.rule, Rule::default());
    }
}

/// Floats a built-in pattern, and waits for its lines.
fn take_part(window: &mut Window, name: &str, keys: &[Key], cell: Cell) {
    window.act(EditAction::StartPaste(cells(name), None));
    keys.iter().for_each(|&key| window.key(Modifiers::NONE, key));
    let point = window.point_of(cell);
    window.0.event(Event::PointerMoved(point));
    window.wait(|window| window.state().status.cells.is_some());
    window.0.run_steps(2);
    window.wait(|window| !window.state().aiming.is_busy());
}

#[test]
fn parts_snap_to_a_guns_stream_and_the_lines_show_that_it_ends() {
    let mut window = Window::open(Some("simkin-gun"));
    (0..2).for_each(|_| window.act(ViewAction::ZoomOut));
    let endless_paths = |window: &mut Window| {
        let paths = window.state().aiming.board_paths().iter();
        Vec::from_iter(paths.filter(|it| it.length.is_infinite()).map(|it| it.direction))
    };
    take_part(&mut window, "snark", &[Key::X], (30, -45));
    assert_eq!(endless_paths(&mut window), [(-1, -1)]);
    take_part(&mut window, "snark", &[Key::X], (-22, -46));
    assert_eq!(endless_paths(&mut window), [(-1, 1)]);
    window.click((-22, -46));
    take_part(&mut window, "eater", &[Key::X], (-55, -14));
    assert_eq!(endless_paths(&mut window), []);
    window.click((-55, -14));
    window.go_to("2000");
    window.wait_for_text("Period 120 since");
}
