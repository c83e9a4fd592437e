//! The menu bar. Most of its items come from the table of shortcuts in `keys`.

use egui::{Button, ScrollArea, Ui};

use crate::app::action::{Actions, FileAction, RunAction, ViewAction};
use crate::app::keys::{self, Binding};
use crate::app::simulation::Command;
use crate::app::state::State;
use crate::board::setup::{Setup, Soup};
use crate::platform::file_names::file_name;
use crate::platform::files;
use crate::render::Theme;
use crate::{Overrides, Size};

/// The items of the New soup submenu: the side of the board, and the label.
const SOUPS: [(u32, &str); 5] = [
    (1024, "A million cells"),
    (4096, "17 million cells"),
    (16_384, "268 million cells"),
    (32_768, "A billion cells"),
    (65_536, "4 billion cells"),
];

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    for (title, groups) in keys::menus(state.host) {
        ui.menu_button(title, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().button_padding.y = 2.0;
            let room = ui.ctx().content_rect().height() - 50.0;
            ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                for (index, group) in groups.into_iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    group.into_iter().for_each(|binding| item(ui, binding, state, actions));
                    match (title, index) {
                        ("File", 0) => recent_files_and_soups(ui, state, actions),
                        ("Control", 3) => pause_when_periodic_checkbox(ui, state, actions),
                        ("View", 2) => _ = ui.menu_button("Theme", |ui| themes(ui, state, actions)),
                        _ => {}
                    }
                }
            });
        });
    }
}

fn item(ui: &mut Ui, binding: Binding, state: &State, actions: &mut Actions) {
    let button = Button::selectable(state.is_switched_on(&binding.action), binding.label)
        .shortcut_text(binding.hints(ui.ctx()).swap_remove(0));
    actions.on_click(ui.add_enabled(state.is_available(&binding.action), button), binding.action);
}

fn recent_files_and_soups(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.add_enabled_ui(!state.settings.recent_files.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in &state.settings.recent_files {
                let button = ui.add_enabled(files::is_file(path), Button::new(file_name(path)));
                let button = button.on_hover_text(path.to_string_lossy());
                actions.on_click(button, FileAction::OpenPath(path.clone()));
            }
        })
    });
    ui.menu_button("New soup", |ui| {
        for (side, cells) in SOUPS {
            if ui.add(Button::new(cells).shortcut_text(format!("{side} × {side}"))).clicked() {
                let size = Size::new(side, side).ok();
                let overrides = Overrides { size, rule: Some(state.status.rule), edge: None };
                let setup = Setup { soup: Some(Soup::random()), overrides, ..Setup::default() };
                actions.push(Command::Open { setup, run: true });
            }
        }
    });
}

fn pause_when_periodic_checkbox(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let is_on = state.settings.pauses_when_periodic;
    actions.checkbox(ui, "Pause when periodic", is_on, RunAction::TogglePauseWhenPeriodic);
}

fn themes(ui: &mut Ui, state: &State, actions: &mut Actions) {
    for theme in Theme::ALL {
        let detail = if theme.palette().heat.is_some() { "age, trails and activity" } else { "" };
        let button = Button::selectable(theme == state.appearance.theme, format!("{theme:?}"));
        actions.on_click(ui.add(button.shortcut_text(detail)), ViewAction::SetTheme(theme));
    }
}
