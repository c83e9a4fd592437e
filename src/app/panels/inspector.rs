//! The inspector: a side panel with tabs for the pattern's identity, objects and notes.

use egui::{Align, Layout, RichText, ScrollArea, Ui};

use super::census;
use crate::app::action::{Actions, EditAction, RunAction};
use crate::app::inspection::{Analysis, Inspection, InspectorTab};
use crate::app::simulation::Status;
use crate::app::state::State;
use crate::platform::numbers;

/// Only this much of the notes is shown. A file may have megabytes of comments, which would take
/// seconds to lay out.
const MAX_CHARACTERS: usize = 20_000;

pub fn show(ui: &mut Ui, tab: InspectorTab, state: &State, actions: &mut Actions) {
    let Inspection { identity, census, .. } = &state.inspection;
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 5.0;
        for other_tab in [InspectorTab::Identity, InspectorTab::Objects, InspectorTab::Notes] {
            let label = ui.selectable_label(other_tab == tab, format!("{other_tab:?}"));
            actions.on_click(label, RunAction::ShowTab(other_tab));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            actions.button(ui, "Close", RunAction::CloseInspection)
        });
    });
    ui.separator();
    match tab {
        InspectorTab::Identity => {
            actions.button(ui, "Identify", RunAction::Identify);
            if let Some((identity, map)) = result_or_progress(ui, identity, "Looking for a repeat")
            {
                let area = ScrollArea::vertical().auto_shrink(false);
                area.show(ui, |ui| super::identity::show(ui, identity, map.as_ref()));
            }
        }
        InspectorTab::Objects => match result_or_progress(ui, census, "Counting") {
            Some(list) => census::show(ui, list, state, actions),
            None => _ = actions.button(ui, "Count", RunAction::Census { settles_first: false }),
        },
        InspectorTab::Notes => {
            actions.button(ui, "Edit…", EditAction::AskForNotes);
            let area = ScrollArea::vertical().auto_shrink(false);
            area.show(ui, |ui| show_notes(ui, &state.status));
        }
    }
}

/// Returns the analysis's result if there is one. Otherwise it shows the error, or the progress
/// under the label `work`.
fn result_or_progress<'a, T>(ui: &mut Ui, answer: &'a Analysis<T>, work: &str) -> Option<&'a T> {
    match answer {
        Analysis::Found(answer) => return Some(answer),
        Analysis::NotStarted => {}
        Analysis::InProgress(0) => _ = ui.label(format!("{work}…")),
        Analysis::InProgress(done) => {
            _ = ui.label(format!("{work}: {} generations so far…", numbers::count(*done)))
        }
        Analysis::Failed(error) => {
            _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string())
        }
    }
    None
}

fn show_notes(ui: &mut Ui, Status { name, notes, .. }: &Status) {
    ui.style_mut().interaction.selectable_labels = true;
    let shortened = |lines: &[String]| {
        let mut characters = lines.iter().flat_map(|line| line.chars().chain(['\n']));
        let text = String::from_iter(characters.by_ref().take(MAX_CHARACTERS));
        text.trim_end().to_owned() + characters.next().map_or("", |_| "…")
    };
    let title = shortened(&[notes.name.as_ref().unwrap_or(name).clone()]);
    ui.label(RichText::new(title).strong().size(16.0));
    if notes.author.is_some() {
        ui.label(format!("By {}", shortened(notes.author.as_slice())));
    }
    if notes.comments.is_empty() {
        ui.weak("It has no comments");
    } else {
        ui.label(shortened(&notes.comments));
    }
}
