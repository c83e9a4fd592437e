//! Tests of drawing, running, and opening and saving files.

use std::path::Path;

use egui::{Event, Key, Modifiers, OutputCommand, Theme};
use egui_kittest::kittest::Queryable;

use super::driver::{Window, left_button};
use crate::app::action::{FileAction, FilePurpose, ViewAction};
use crate::app::simulation::{Periodicity, SavedPart};
use crate::app::state::State;
use crate::app::view::View;
use crate::render::palette;
use crate::testing::rule;
use crate::{Engine, Pattern, Rect};

#[test]
fn a_click_flips_only_the_cell_under_the_pointer() {
    let mut window = Window::open(None);
    for (factor, cell) in [(1.7, (-7, -5)), (0.3, (-31, 12)), (0.2, (-40, -30))] {
        let pivot = [333.0, 217.0];
        window.act(ViewAction::Zoom { pivot, factor });
        window.click(cell);
        window.wait_for(0, 1);
        assert_eq!(window.state().status.bounds, Some(Rect::of_cell(cell)));
        window.click(cell);
        window.wait_for(0, 0);
    }
}

#[test]
fn a_stroke_paints_or_erases_and_is_one_step_to_undo() {
    let mut window = Window::open(None);
    window.drag(Modifiers::NONE, (-10, 0), (9, 0));
    window.wait_for(0, 20);
    window.drag(Modifiers::NONE, (5, 0), (15, 0));
    window.wait_for(0, 15);
    window.key(Modifiers::COMMAND, Key::Z);
    window.wait_for(0, 20);
    window.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    window.wait_for(0, 15);
}

#[test]
fn keys_and_clicks_that_arrive_in_one_frame_keep_their_order() {
    let (mut window, modifiers) = (Window::open(None), Modifiers::COMMAND);
    let undo =
        Event::Key { key: Key::Z, physical_key: None, pressed: true, repeat: false, modifiers };
    for x in 0..2 {
        // The second of each two clicks is undone.
        for point in [0, 5].map(|y| window.point_of((x, y))) {
            let click = [true, false].map(|pressed| left_button(point, pressed, Modifiers::NONE));
            window.0.input_mut().events.extend(click);
        }
        window.0.input_mut().events.push(undo.clone());
    }
    window.0.run_steps(3);
    window.wait_for_cells("2o!", (0, 0));
}

#[test]
fn the_board_steps_goes_back_and_resets() {
    let mut window = Window::open(Some("r-pentomino"));
    window.choose("Step once");
    window.wait_for(1, 6);
    window.go_to("1,103");
    window.wait_for(1103, 116);
    window.go_to("+2^4");
    window.wait_for(1119, 116);
    window.go_to("1.103e3");
    window.wait_for(1103, 116);
    window.key(Modifiers::NONE, Key::Tab);
    window.wait_for(1104, 116);
    window.choose("Step back");
    window.wait_for(1103, 116);
    window.key(Modifiers::COMMAND, Key::R);
    window.wait_for(0, 5);
}

#[test]
fn a_selection_is_cut_as_rle_and_pasted_turned() {
    let mut window = Window::open(None);
    window.drag(Modifiers::NONE, (0, 0), (2, 0));
    window.drag(Modifiers::SHIFT, (0, 0), (3, 1));
    window.0.event(Event::Cut);
    let expected = OutputCommand::CopyText("x = 4, y = 2, rule = B3/S23\n3o!\n".to_owned());
    window.wait(|window| window.0.output().platform_output.commands.contains(&expected));
    window.wait_for(0, 0);

    window.start_paste("x=3,y=1\n3o");
    window.choose("Turn (R)");
    window.click((-20, -20));
    window.wait_for(0, 3);
    assert_eq!(window.state().status.bounds, Some(Rect { x: -20, y: -21, width: 1, height: 3 }));
}

#[test]
fn a_bad_paste_or_file_shows_its_error_and_leaves_the_board() {
    let mut window = Window::open(Some("classic"));
    window.start_paste("hello");
    window.wait_for_text("cannot paste: line 1, column 1");

    window.drop_file("bad.rle", "x = 3, y = 1\n2o?o!");
    window.wait_for_text("bad.rle: line 2, column 3");
    window.wait_for(0, 14);

    window.drop_file("bad.rle", "x = 3, y = 1\n3o!");
    window.wait_for(0, 3);
}

#[test]
fn unsaved_drawing_is_not_discarded_without_asking() {
    let mut window = Window::open(None);
    window.click((1, 1));
    window.key(Modifiers::COMMAND, Key::Q);
    window.choose("Cancel");
    assert!(!window.workbench().model.is_closing);

    let path = window.path("drawing.rle");
    window.act(FileAction::UsePath(
        FilePurpose::Save { part: SavedPart::Present, then: None },
        path.clone(),
    ));
    window.wait_for_text("Saved");
    assert_eq!(Pattern::read(std::fs::File::open(path).unwrap()).unwrap().cells.population(), 1);
    window.key(Modifiers::COMMAND, Key::Q);
    assert!(window.workbench().model.is_closing);
}

#[test]
fn a_typed_path_starts_as_the_open_file_and_replaces_no_other_unasked() {
    let mut window = Window::open(Some("glider"));
    let text_of = |path: &Path| std::fs::read_to_string(path).unwrap();
    let start_saving = |window: &mut Window| {
        window.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        window.wait_for_text("Save to a file");
    };
    start_saving(&mut window);
    let first = window.answer_with_path("pattern.rle");
    window.wait_for_text("Saved");
    let glider = text_of(&first);

    let two = window.drop_file("two.rle", "2o!");
    window.wait_for(0, 2);
    start_saving(&mut window);
    window.key(Modifiers::NONE, Key::Enter);
    window.wait(|_| text_of(&two).starts_with("#CXRLE"));

    start_saving(&mut window);
    window.answer(first.to_str().unwrap());
    window.wait_for_text("already exists");
    window.choose("Cancel");
    window.wait_for_text("Save to a file");
    assert_eq!(text_of(&first), glider);

    window.key(Modifiers::NONE, Key::Enter);
    window.wait_for_text("already exists");
    window.key(Modifiers::NONE, Key::Enter);
    window.wait(|_| text_of(&first) == text_of(&two));
}

#[test]
fn a_typed_path_asks_before_a_picture_replaces_another() {
    let mut window = Window::open(None);
    std::fs::write(window.path("two.png"), "old").unwrap();
    window.drop_file("two.rle", "2o!");
    window.wait_for(0, 2);
    window.act(FileAction::Choose(FilePurpose::Export(Default::default())));
    window.wait_for_text("Save to a file");
    window.key(Modifiers::NONE, Key::Enter);
    window.wait_for_text("two.png already exists");
}

#[test]
fn the_library_is_searched_and_stamped() {
    let mut window = Window::open(None);
    window.choose("Pattern library");
    window.search_library("gun");
    assert!(window.0.query_by_label("block").is_none());
    window.choose("gosper-gun");
    window.click((0, 0));
    window.wait_for(0, 36);
}

#[test]
fn a_new_board_is_made_in_a_dialog_and_its_rule_changed_in_place() {
    let mut window = Window::open(Some("classic"));
    window.key(Modifiers::COMMAND, Key::N);
    window.choose_each(&["Million", "soup"]);
    window.wait_for_text("out of memory");
    window.choose_each(&["256", "empty", "dead", "Create"]);
    window.wait_for_text("256 × 256 dead");

    window.click((0, 0));
    window.change_rule("seeds");
    window.wait(|window| window.state().status.rule == rule("B2/S"));
    window.wait_for(0, 1);
}

#[test]
fn a_suffix_in_the_rule_dialog_changes_the_board_if_the_cells_fit() {
    let mut window = Window::open(Some("acorn"));
    window.change_rule("B3/S23:P80,60");
    window.wait_for_text("80 × 60 dead");
    window.wait_for(0, 7);

    window.change_rule("HighLifeHistory:T5");
    window.wait_for_text("needs 7x3");
    assert_eq!(window.state().status.rule, rule("Life"));
}

#[test]
fn a_rule_with_states_is_drawn_in_any_of_them_and_undone() {
    let mut window = Window::open(None);
    window.change_rule("WireWorld");
    window.wait_for_text("Draw in state");
    window.choose("3");
    window.drag(Modifiers::NONE, (0, 0), (4, 0));
    window.wait_for(0, 5);
    window.key(Modifiers::NONE, Key::Num1);
    window.click((1, 0));
    window.click((2, 0));
    window.key(Modifiers::COMMAND, Key::Z);
    window.key(Modifiers::NONE, Key::Tab);
    window.wait_for(1, 5);
    window.key(Modifiers::COMMAND, Key::A);
    assert!(window.copied().ends_with("rule = WireWorld\nABA2C!\n"));

    window.change_rule("Life");
    window.wait(|window| window.state().status.rule == rule("Life"));
    window.key(Modifiers::COMMAND, Key::Z);
    window.wait_for_text("Draw in state");
    assert!(window.copied().ends_with("ABA2C!\n"));
}

#[test]
fn a_library_pattern_for_another_rule_opens_on_its_own_board() {
    let mut window = Window::open(None);
    window.key(Modifiers::NONE, Key::L);
    window.search_library("brian");
    window.choose("brain-wheel");
    window.wait_for(0, 8);
    assert_eq!(window.state().status.rule, rule("Brian's Brain"));
    window.choose("brain-ship");
    assert_eq!(window.state().editor.paste.as_ref().unwrap().cells.highest_state(), 2);
}

#[test]
fn the_census_settles_the_board_and_a_click_flies_to_an_object() {
    let mut window = Window::open(Some("r-pentomino"));
    window.key(Modifiers::NONE, Key::C);
    window.wait_for_text("1 × still changing");
    window.choose("Settle and count");
    window.wait_for_text("8 × block");
    window.wait(|window| {
        window.state().status.population == 116 && window.state().status.target.is_none()
    });
    window.choose("6 × glider");
    window.wait(|window| window.state().view.glide.is_none());
    let glider = window.copied().parse::<Pattern>().unwrap().cells;
    assert_eq!(glider.population(), 5);
    let State { view: View { camera, .. }, editor, .. } = window.state();
    let middle = camera.cell_at(camera.viewport.map(|length| length / 2.0));
    assert!(editor.selection.unwrap().contains(Rect::of_cell(middle)));

    let first = window.state().editor.selection;
    window.choose("Next");
    window.wait_for_text("2 of 6");
    assert_ne!(window.state().editor.selection, first);

    window.key(Modifiers::NONE, Key::I);
    window.wait_for_text("Spaceship");
    window.choose("Objects");
    window.choose("Rarest first");
    let top = |label| window.0.get_by_label(label).rect().top();
    assert!(top("1 × loaf") < top("6 × glider") && top("6 × glider") < top("8 × block"));
}

#[test]
fn a_period_is_announced_pauses_the_run_and_is_forgotten_on_a_clear() {
    let mut window = Window::open(Some("pulsar"));
    window.choose("Control");
    window.choose("Pause when periodic");
    window.key(Modifiers::NONE, Key::Escape);
    window.key(Modifiers::NONE, Key::Space);
    window.wait_for_text("Period 3 since generation 0");
    assert!(!window.state().status.is_running);

    window.key(Modifiers::COMMAND, Key::Delete);
    window.wait_for(0, 0);
    assert_eq!(window.state().status.periodicity, Periodicity::Unknown);
}

#[test]
fn a_selection_is_identified_on_its_own() {
    let mut window = Window::open(Some("classic"));
    window.drag(Modifiers::SHIFT, (-38, -28), (-30, -20));
    window.choose("Identify the board or selection");
    window.wait_for_text("Spaceship, c/4 diagonal");
    window.wait_for_text("xq4_153");
    // The board is neither covered nor blocked.
    window.key(Modifiers::NONE, Key::N);
    window.wait_for(1, 14);
    window.wait_for_text("Glider");
}

#[test]
fn a_selection_keeps_its_parity_under_a_flashing_background() {
    let mut window = Window::open(None);
    window.drop_file("flashing.rle", "x = 2, y = 2, rule = B02a8/S012ae4:T80,60\n2o$o!");
    window.wait_for(0, 3);
    window.choose("Step once");
    window.wait_for(1, 8);
    window.drag(Modifiers::SHIFT, (-9, -9), (9, 9));
    window.choose("Identify the board or selection");
    window.wait_for_text("Grows with period 2");
}

#[test]
fn the_theme_changes_and_the_keys_are_listed() {
    let mut window = Window::open(None);

    window.key(Modifiers::NONE, Key::T);
    assert!(window.state().palette() == palette::LIGHT && window.0.ctx.theme() == Theme::Light);
    window.key(Modifiers::SHIFT, Key::Questionmark);
    window.wait_for_text("Run or pause");
}

#[test]
fn hashlife_takes_long_steps_both_ways_and_its_cells_can_be_edited() {
    let mut window = Window::launch(Engine::hashlife(), Some("glider"), None);
    window.wait_for_text("HashLife");
    (0..25).for_each(|_| window.key(Modifiers::NONE, Key::D));
    window.key(Modifiers::NONE, Key::H);
    (0..2).for_each(|_| window.key(Modifiers::NONE, Key::N));
    window.wait_for(1 << 25, 5);
    window.key(Modifiers::NONE, Key::B);
    window.wait_for(1 << 24, 5);
    window.click((1, 1));
    window.wait_for(1 << 24, 6);
    window.key(Modifiers::COMMAND, Key::Z);
    window.wait_for(1 << 24, 5);

    window.go_to("1.8e19");
    window.wait_for_text("border of the unbounded board");
}
