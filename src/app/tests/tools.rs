//! Tests of the tools, selections and pastes.

use egui::{Event, Key, Modifiers};

use egui_kittest::kittest::Queryable;

use super::driver::{Window, left_button};
use crate::Rect;
use crate::app::action::ViewAction;

#[test]
fn the_tools_draw_select_and_pan() {
    let mut window = Window::open(None);
    window.choose("Select tool");
    window.drag(Modifiers::NONE, (0, 0), (3, 1));
    assert_eq!(window.state().editor.selection, Some(Rect { x: 0, y: 0, width: 4, height: 2 }));

    window.choose("Pan tool");
    let (from, to) = (window.point_of((0, 0)), window.point_of((10, 5)));
    let button = |pos, pressed| left_button(pos, pressed, Modifiers::NONE);
    for event in
        [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)]
    {
        window.0.event(event);
        window.0.step();
    }
    assert!(window.point_of((0, 0)).distance(to) < 1.0);

    window.key(Modifiers::NONE, Key::F2);
    window.click((1, 1));
    window.wait_for(0, 1);
}

#[test]
fn a_selection_is_turned_flipped_nudged_and_dragged_in_place() {
    let mut window = Window::open(None);
    window.paste("4o$o!", (2, 1));
    window.drag(Modifiers::SHIFT, (-3, -2), (9, 9));
    window.key(Modifiers::NONE, Key::S);
    window.key(Modifiers::NONE, Key::R);
    window.wait_for_cells("2o$bo$bo$bo!", (1, -1));
    window.key(Modifiers::NONE, Key::Y);
    window.wait_for_cells("bo$bo$bo$2o!", (1, -1));
    // Send three nudges in one frame. Each must still start where the previous one ended.
    for key in [Key::ArrowRight, Key::ArrowRight, Key::ArrowUp] {
        let modifiers = Modifiers::ALT;
        window.0.input_mut().events.push(Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        });
    }
    window.wait_for_cells("bo$bo$bo$2o!", (3, -2));
    window.choose("Select tool");
    window.drag(Modifiers::NONE, (3, -2), (-20, 10));
    window.wait_for_cells("bo$bo$bo$2o!", (-20, 10));
    window.key(Modifiers::COMMAND, Key::Z);
    window.wait_for_cells("bo$bo$bo$2o!", (3, -2));
}

#[test]
fn a_selection_that_would_leave_the_board_stays() {
    let mut window = Window::open(None);
    window.drag(Modifiers::NONE, (37, 0), (39, 0));
    window.drag(Modifiers::SHIFT, (37, 0), (39, 0));
    window.key(Modifiers::ALT, Key::ArrowRight);
    window.wait_for_text("does not fit");
    window.wait_for_cells("3o!", (37, 0));
}

#[test]
fn a_selection_or_a_paste_advances_alone_and_the_outside_is_cleared() {
    let mut window = Window::open(None);
    window.drag(Modifiers::NONE, (-1, 0), (1, 0));
    window.start_paste("3o!");
    window.choose("Advance (A)");
    window.click((4, 0));
    window.wait_for_cells("5bo$3o2bo$5bo!", (-1, -1));
    window.drag(Modifiers::SHIFT, (-1, 0), (1, 0));
    window.key(Modifiers::NONE, Key::A);
    window.wait_for_cells("o3bo$o3bo$o3bo!", (0, -1));
    window.key(Modifiers::SHIFT, Key::Backspace);
    window.wait_for_cells("o$o$o!", (0, -1));
    window.key(Modifiers::COMMAND, Key::Z);
    window.wait_for(0, 6);
}

#[test]
fn a_paste_goes_down_as_or_copy_or_xor() {
    let mut window = Window::open(None);
    window.drag(Modifiers::NONE, (-3, 0), (0, 0));
    for expected in ["5o!", "3obo!", "2ob2o!"] {
        window.paste("obo!", (0, 0));
        window.wait_for_cells(expected, (-3, 0));
        window.key(Modifiers::COMMAND, Key::Z);
        window.wait_for_cells("4o!", (-3, 0));
        window.key(Modifiers::NONE, Key::M);
    }
}

#[test]
fn a_paste_wraps_as_the_surface_does_and_stops_at_a_wall() {
    for (surface, expected, corner) in
        [("T80,60", "o77b2o!", (-40, 5)), ("K80,60*", "o11$78b2o!", (-40, -6))]
    {
        let mut window = Window::open(None);
        window.change_rule(&format!("Life:{surface}"));
        window.paste("3o!", (39, 5));
        window.wait_for_cells(expected, corner);
        window.key(Modifiers::COMMAND, Key::Z);
        window.wait_for(0, 0);

        window.change_rule("Life:P80,60");
        window.paste("3o!", (39, 5));
        window.wait_for_text("does not fit");
        assert!(window.state().editor.paste.is_some());
    }
}

#[test]
fn a_paste_for_another_rule_offers_to_switch() {
    let mut window = Window::open(None);
    window.start_paste("x = 3, y = 1, rule = WireWorld\nABC!");
    window.wait_for_text("This pattern is for WireWorld");
    window.choose("Switch to its rule");
    window.wait_for_text("Draw in state");
    assert!(window.0.query_by_label("Switch to its rule").is_none());
    window.click((0, 0));
    window.wait_for(0, 3);

    window.key(Modifiers::SHIFT, Key::M);
    window.key(Modifiers::NONE, Key::M);
    window.paste("x = 3, y = 1, rule = WireWorld\nACC!", (0, 0));
    window.wait_for_cells("x = 1, y = 1, rule = WireWorld\nC!", (0, 0));
}

#[test]
fn the_clipboard_opens_as_a_new_pattern_once_the_drawing_may_go() {
    let mut window = Window::open(None);
    let open = |window: &mut Window, text: &str| {
        window.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::O);
        let action = window.workbench().model.wants_clipboard.take().unwrap();
        window.act(action(text.to_owned()));
    };
    open(&mut window, "");
    window.wait_for_text("cannot open the clipboard");
    window.click((0, 0));
    open(&mut window, "x = 3, y = 1, rule = HighLife:P20,10\n3o!");
    window.choose("Discard");
    window.wait_for(0, 3);
    window.wait_for_text("20 × 10 dead");
}

#[test]
fn the_size_and_edge_change_with_the_cells_kept_and_are_undone() {
    let mut window = Window::open(Some("acorn"));
    window.key(Modifiers::COMMAND, Key::B);
    window.choose_each(&["256", "mirror", "Change"]);
    window.wait_for_text("256 × 256 mirror");
    window.wait_for(0, 7);
    window.key(Modifiers::COMMAND, Key::Z);
    window.wait(|window| window.state().status.size == crate::Size::OPEN);
    window.wait_for(0, 7);
}

#[test]
fn two_gliders_are_set_to_make_a_block_and_filmed() {
    let mut window = Window::open(None);
    window.paste("bo$2bo$3o!", (-10, -10));
    window.start_paste("bo$2bo$3o!");
    window.choose_each(&["Turn (R)", "Turn (R)", "Advance (A)"]);
    window.click((5, 0));
    window.go_to("60");
    window.wait_for(60, 4);
    window.scrub(0.0);
    window.wait_for(0, 10);

    window.key(Modifiers::COMMAND, Key::E);
    window.choose_each(&["GIF", "the view", "Ink", "grid", "Export"]);
    let path = window.answer_with_path("block.gif");
    window.wait_for_text("Exported");
    let film = gif::Decoder::new(std::fs::File::open(path).unwrap()).unwrap();
    assert_eq!(
        (film.width(), film.height(), &film.global_palette().unwrap()[..3]),
        (800, 600, &[255; 3][..])
    );
    assert_eq!(film.into_iter().count(), 61);
    window.wait_for(0, 10);
}

#[test]
fn a_flight_is_taken_from_the_screen_previewed_and_filmed() {
    let mut window = Window::open(Some("block"));
    let zoom = |window: &mut Window| window.state().view.camera.pixels_per_cell();
    let first = zoom(&mut window);
    window.key(Modifiers::COMMAND, Key::E);
    window.choose("a flight from here");
    (0..2).for_each(|_| window.act(ViewAction::ZoomOut));
    window.choose_each(&["End here", "Preview"]);
    window.wait(|window| (first / 3.0..first / 1.5).contains(&zoom(window)));
    window.choose_each(&["Back", "Export"]);
    let path = window.answer_with_path("flight.gif");
    window.wait_for_text("Exported");
    let film = gif::Decoder::new(std::fs::File::open(path).unwrap()).unwrap();
    let lit =
        |frame: Result<gif::Frame, _>| frame.unwrap().buffer.iter().filter(|&&it| it > 0).count();
    let lit = Vec::from_iter(film.into_iter().map(lit));
    assert!(lit[0] > 8 * lit[lit.len() - 1] && lit[lit.len() - 1] > 0, "{lit:?}");
}

#[test]
fn a_scripts_waypoints_move_the_camera_and_hold_the_board() {
    let mut window = Window::open(None);
    let script = "AUTOSTART STARS ZOOM 2 T 9 ZOOM 8 STEP 2 PAUSE 60 ZOOM 16 T 99";
    window.drop_file("post.rle", format!("#C [[ {script} ]]\nx = 3, y = 1\n3o!"));
    window.wait_for_text("script: STARS");
    window.wait(|window| window.state().view.camera.pixels_per_cell() > 8.01);
    window.wait(|window| window.state().status.generation == 9);
    let state = window.state();
    assert!(state.status.is_running && state.view.camera.pixels_per_cell() < 16.0);
    assert_eq!(state.step_size, 2);
    window.act(ViewAction::ZoomOut);
    assert!(window.state().view.tracking.is_none());
}

#[test]
fn a_selection_passes_over_other_cells_and_leaves_them_as_they_were() {
    let mut window = Window::open(None);
    window.paste("3o2b2o$o4b2o$3bo!", (3, 1));
    window.drag(Modifiers::SHIFT, (0, 0), (2, 1));
    for key in [Key::ArrowRight, Key::ArrowLeft] {
        (0..9).for_each(|_| window.key(Modifiers::ALT, key));
    }
    window.key(Modifiers::ALT, Key::ArrowRight);
    (0..4).for_each(|_| window.key(Modifiers::NONE, Key::R));
    window.key(Modifiers::ALT, Key::ArrowLeft);
    window.wait_for_cells("3o2b2o$o4b2o$3bo!", (0, 0));

    (0..4).for_each(|_| window.key(Modifiers::ALT, Key::ArrowRight));
    assert!(window.copied().ends_with("3o$o!\n"));
    window.key(Modifiers::NONE, Key::Delete);
    window.wait_for_cells("2b2o$2b2o$o!", (3, 0));
}

#[test]
fn the_arrows_nudge_a_paste_rather_than_its_original_and_enter_puts_it_down() {
    let mut window = Window::open(None);
    window.drag(Modifiers::NONE, (0, 0), (2, 0));
    window.drag(Modifiers::SHIFT, (2, 0), (0, 0));
    let text = window.copied();
    window.0.event(Event::Paste(text));
    window.wait_for_text("Click to place");
    for key in [Key::ArrowDown, Key::ArrowDown, Key::ArrowRight] {
        window.key(Modifiers::ALT, key);
    }
    window.key(Modifiers::NONE, Key::Enter);
    window.wait_for_cells("3o2$3o!", (0, 0));
    window.wait_for(0, 6);
}

#[test]
fn a_paste_too_small_to_see_is_not_placed() {
    let mut window = Window::open(Some("block"));
    window.key(Modifiers::SHIFT, Key::F);
    window.paste("3o!", (0, 0));
    window.wait_for_text("Zoom in to edit");
    assert!(window.state().editor.paste.is_some());
}

#[test]
fn a_paste_with_marks_offers_the_rule_that_keeps_them() {
    let (mut window, text) = (Window::open(None), "x = 3, y = 1, rule = LifeHistory\nABC!");
    window.paste(text, (0, 0));
    window.wait_for_cells("obo!", (-1, 0));
    window.key(Modifiers::COMMAND, Key::Z);
    window.start_paste(text);
    window.choose("Switch to its rule");
    window.wait_for_simulation();
    window.click((0, 0));
    window.wait_for_cells(text, (-1, 0));
}

#[test]
fn a_wire_is_named_picked_up_extended_and_erased() {
    let mut window = Window::open(None);
    window.change_rule("WireWorld");
    window.paste("x = 3, y = 1, rule = WireWorld\nABC!", (0, 0));
    window.key(Modifiers::NONE, Key::F5);
    window.click((1, 0));
    window.wait_for_text("1, 0: wire");
    window.wait(|window| window.state().editor.state == 3);
    window.drag(Modifiers::NONE, (1, 0), (5, 0));
    window.click((3, 0));
    window.choose("empty");
    window.click((-1, 0));
    window.wait_for_cells("x = 6, y = 1, rule = WireWorld\nB2C.2C!", (0, 0));
}

#[test]
fn a_paste_shows_in_the_colours_of_its_states() {
    let mut window = Window::open(None);
    window.start_paste("x = 3, y = 1, rule = WireWorld\nABC!");
    window.wait_for_text("Click to place");
    let colours =
        crate::testing::rule("WireWorld").colours().into_iter().map(crate::app::theme::colour);
    let has_colours = |it: &egui::epaint::ClippedShape| match &it.shape {
        egui::Shape::Mesh(mesh) => {
            mesh.vertices.iter().step_by(4).map(|it| it.color).eq(colours.clone().skip(1))
        }
        _ => false,
    };
    assert!(window.0.output().shapes.iter().any(has_colours));
}
