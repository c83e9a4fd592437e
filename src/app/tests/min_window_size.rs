//! Checks that no control is cut off when the window has its minimum size.

use egui::{Key, Modifiers, Rect, Role};
use egui_kittest::kittest::{NodeT, Queryable};

use super::driver::Window;
use crate::app::workbench::MIN_WINDOW_SIZE;

fn smallest(pattern: &str) -> Window {
    let mut window = Window::open(Some(pattern));
    window.0.set_size(MIN_WINDOW_SIZE.into());
    window.0.run_steps(3);
    window
}

/// Asserts that every control is inside the window. With `has_list`, controls may run past the
/// bottom, because a list scrolls.
#[track_caller]
fn assert_all_shows(window: &mut Window, has_list: bool) {
    window.0.run_steps(5);
    let mut screen = Rect::from_min_size(egui::Pos2::ZERO, MIN_WINDOW_SIZE.into()).expand(0.5);
    if has_list {
        screen.max.y = f32::INFINITY;
    }
    for role in [Role::Button, Role::Label, Role::Slider, Role::CheckBox, Role::RadioButton] {
        for node in window.0.query_all_by_role(role) {
            let (name, rect) = (node.accesskit_node().label().or(node.value()), node.rect());
            assert!(screen.contains_rect(rect), "{name:?} is at {rect}");
        }
    }
}

#[test]
fn the_bars_and_panels_fit_while_a_period_is_shown() {
    let mut window = smallest("pulsar");
    window.key(Modifiers::COMMAND, Key::A);
    // The selection holds only the pulsar's first phase, so it is identified before the run.
    window.key(Modifiers::NONE, Key::I);
    window.wait_for_text("Copy the apgcode");
    window.key(Modifiers::NONE, Key::Space);
    window.wait_for_text("Period 3 since");
    window.wait_for_text("Period 3: 64 cells");
    window.wait_for_text("42.7");
    assert_all_shows(&mut window, true);
    window.start_paste("x = 3, y = 1, rule = B36/S23\n3o!");
    window.wait_for_text("Switch to its rule");
    assert_all_shows(&mut window, true);
    window.key(Modifiers::NONE, Key::L);
    assert_all_shows(&mut window, true);
}

#[test]
fn the_menus_and_dialogs_fit() {
    let mut window = smallest("pulsar");
    for menu in ["File", "Edit", "Selection", "Control", "View"] {
        window.choose(menu);
        assert_all_shows(&mut window, false);
        window.key(Modifiers::NONE, Key::Escape);
    }
    for (modifiers, key, longest_form) in [
        (Modifiers::COMMAND, Key::N, Some("soup")),
        (Modifiers::COMMAND, Key::E, Some("GIF")),
        (Modifiers::COMMAND, Key::B, None),
        (Modifiers::NONE, Key::U, None),
        (Modifiers::NONE, Key::G, None),
        (Modifiers::NONE, Key::F1, None),
        (Modifiers::NONE, Key::F8, None),
    ] {
        window.key(modifiers, key);
        assert!(window.workbench().model.dialog.is_some());
        longest_form.into_iter().for_each(|choice| window.choose(choice));
        assert_all_shows(&mut window, key == Key::F1);
        window.key(Modifiers::NONE, Key::Escape);
    }
}

#[test]
fn a_pattern_stays_fitted_when_the_window_shrinks_after_launch() {
    let mut window = smallest("classic");
    let board = window.state().status.size.rect();
    assert_eq!(window.state().view.camera.visible_region(board).unwrap().area, board);
}
