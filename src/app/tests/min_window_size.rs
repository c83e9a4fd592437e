//! Checks that no control is cut off when the window has its minimum size, or a phone's.

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};

use super::driver::Window;
use crate::app::state::Host;
use crate::app::workbench::MIN_WINDOW_SIZE;

const SIZES: [[f32; 2]; 3] = [MIN_WINDOW_SIZE, [360.0, 640.0], [640.0, 360.0]];

fn of_size(size: [f32; 2], pattern: &str) -> Window {
    let mut window = Window::open(Some(pattern));
    window.0.set_size(size.into());
    window.0.run_steps(3);
    window
}

/// Asserts that every control is inside the window. With `has_list`, controls may run past the
/// bottom, because a list scrolls.
#[track_caller]
fn assert_all_shows(window: &mut Window, has_list: bool) {
    window.0.run_steps(5);
    let mut screen = window.0.ctx.content_rect().expand(0.5);
    if has_list {
        screen.max.y = f32::INFINITY;
    }
    for role in [Role::Button, Role::Label, Role::Slider, Role::CheckBox, Role::RadioButton] {
        for node in window.0.query_all_by_role(role) {
            let (name, rect) = (node.accesskit_node().label().or(node.value()), node.rect());
            assert!(screen.contains_rect(rect), "{name:?} is at {rect}, outside {screen}");
        }
    }
}

#[test]
fn the_bars_and_panels_fit_while_a_period_is_shown() {
    for size in SIZES {
        let mut window = of_size(size, "pulsar");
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
        window.wait_for_text("Built in");
        assert_all_shows(&mut window, true);
    }
}

#[test]
fn the_menus_and_dialogs_fit() {
    for size in SIZES {
        let mut window = of_size(size, "pulsar");
        // In a window that is lower than the minimum, menus and forms scroll.
        let is_low = size[1] < MIN_WINDOW_SIZE[1];
        for menu in ["File", "Edit", "Selection", "Control", "View"] {
            window.choose(menu);
            assert_all_shows(&mut window, is_low);
            window.key(Modifiers::NONE, Key::Escape);
        }
        for (modifiers, key, longest_form) in [
            (Modifiers::COMMAND, Key::N, Some("soup")),
            (Modifiers::COMMAND, Key::E, Some("GIF")),
            (Modifiers::COMMAND, Key::B, None),
            (Modifiers::NONE, Key::U, None),
            (Modifiers::NONE, Key::G, None),
            (Modifiers::COMMAND, Key::G, None),
            (Modifiers::COMMAND | Modifiers::SHIFT, Key::G, None),
            (Modifiers::NONE, Key::F1, None),
            (Modifiers::NONE, Key::F8, None),
        ] {
            window.key(modifiers, key);
            assert!(window.workbench().model.dialog.is_some());
            longest_form.into_iter().for_each(|choice| window.choose(choice));
            assert_all_shows(&mut window, is_low || key == Key::F1);
            window.key(Modifiers::NONE, Key::Escape);
        }
    }
}

#[test]
fn the_speed_slider_leaves_room_for_the_pages_share_button() {
    for pattern in ["pulsar", "wire-clock"] {
        let mut window = of_size(MIN_WINDOW_SIZE, pattern);
        window.state().host = Host::Page;
        assert_all_shows(&mut window, false);
        let share = window.0.get_by_label("Share").rect().expand(3.0);
        assert!(window.0.get_all_by_role(Role::Slider).all(|it| !it.rect().intersects(share)));
    }
}

#[test]
fn a_pattern_stays_fitted_when_the_window_shrinks_after_launch() {
    let mut window = of_size(MIN_WINDOW_SIZE, "classic");
    let board = window.state().status.size.rect();
    assert_eq!(window.state().view.camera.visible_region(board).unwrap().area, board);
}

#[test]
fn the_list_of_states_grows_with_the_rule() {
    let mut window = Window::open(None);
    for (rule, last) in [("/2/3", 2), ("/2/12", 11)] {
        window.change_rule(rule);
        window.wait_for_simulation();
        window.0.run_steps(5);
        // A row that is scrolled out of sight takes no click.
        window.choose(&last.to_string());
        assert_eq!(window.state().editor.state, last);
    }
}
