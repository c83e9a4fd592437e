//! Tests of what a builder uses: parts, the lines for aiming them, and the ways to get about.

use egui::{Event, Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;

use super::driver::Window;
use crate::app::action::{EditAction, FileAction, ViewAction};
use crate::app::view::Cell;
use crate::testing::cells;
use crate::{Edge, Engine, Rule, Size};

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
    window.act(EditAction::StartPaste(cells(name), None, None));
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
    window.wait_for_text("Lined up with the stream");
    window.click((-22, -46));
    take_part(&mut window, "eater", &[Key::Y], (-55, -14));
    assert_eq!(endless_paths(&mut window), []);
    window.click((-55, -14));
    window.go_to("2000");
    window.wait_for_text("Period 120 since");
}

#[test]
fn a_snark_warns_of_a_gun_that_is_too_fast_for_it() {
    let mut window = Window::open(Some("gosper-gun"));
    window.act(ViewAction::ZoomOut);
    window.act(ViewAction::Pan(0, 3));
    take_part(&mut window, "snark", &[Key::Y], (46, 32));
    window.wait_for_text("This stream would destroy it");
}

#[test]
fn a_file_is_found_in_a_subfolder_and_stamped() {
    let mut window = Window::open(None);
    std::fs::create_dir_all(window.path("parts/small")).unwrap();
    for (name, text) in
        [("parts/small/hook.rle", "2o$o!"), ("parts/bad.rle", "?"), ("top.rle", "o!")]
    {
        std::fs::write(window.path(name), text).unwrap();
    }
    window.act(FileAction::Browse(window.path("")));
    window.choose_each(&["Pattern library", "Folder"]);
    window.click((9, 9));
    for (search, file, outcome) in
        [("bad", "bad.rle", "cannot stamp"), ("small", "hook.rle", "Click to place")]
    {
        window.0.get_all_by_role(Role::TextInput).next().unwrap().click();
        window.0.run_steps(3);
        window.0.event(Event::Text(search.to_owned()));
        window.wait_for_text(file);
        window.choose("Stamp");
        window.wait_for_text(outcome);
    }
    window.click((1, 1));
    window.wait_for_cells("2o$o8$9bo!", (0, 0));
}

#[test]
fn a_selection_is_kept_as_a_part_for_the_next_launch_and_deleted() {
    let home = tempfile::tempdir().unwrap();
    let launch =
        |pattern| Window::launch(Engine::cpu(), pattern, Some(home.path().join("settings.json")));
    let mut window = launch(Some("wire-clock"));
    window.key(Modifiers::COMMAND, Key::A);
    window.key(Modifiers::NONE, Key::K);
    window.answer("../clock");
    window.wait_for_text("A name cannot");
    window.key(Modifiers::NONE, Key::Escape);
    window.key(Modifiers::NONE, Key::K);
    window.answer("p6.1 clock");
    window.wait_for_text("Kept p6.1 clock");

    let mut window = launch(None);
    window.choose_each(&["Pattern library", "Mine", "p6.1 clock", "Switch to its rule"]);
    window.wait_for_simulation();
    window.click((0, 0));
    window.wait_for(0, 13);
    window.choose_each(&["Delete", "Delete it"]);
    window.wait_for_text("press K to keep them here");
}

#[test]
fn enter_takes_the_best_match_in_the_library() {
    let mut window = Window::open(None);
    window.key(Modifiers::NONE, Key::L);
    window.search_library("snark");
    window.key(Modifiers::NONE, Key::Enter);
    assert_eq!(window.state().editor.paste.as_ref().unwrap().cells, cells("snark"));
    assert!(!window.state().status.is_running);
}

#[test]
fn the_unbounded_board_has_one_name_in_the_dialog_and_the_status_line() {
    let mut window = Window::open(None);
    window.key(Modifiers::COMMAND, Key::N);
    window.choose_each(&["mirror", "Unbounded", "Create"]);
    window.wait(|window| window.state().status.size == Size::OPEN);
    window.wait_for_text("Unbounded");
    assert_eq!(window.state().status.edge, Edge::Torus);
}
