//! The side panel that tells about the pattern.

use egui::{Align, Layout, RichText, ScrollArea, Ui};

use super::census;
use crate::app::action::{Actions, EditAction, RunAction};
use crate::app::inspection::{Answer, Inspection, Page};
use crate::app::simulation::Status;
use crate::app::state::State;
use crate::platform::numbers;

/// A file may have megabytes of comments, which would take seconds to lay out.
const MOST_CHARACTERS: usize = 20_000;

pub fn show(ui: &mut Ui, page: Page, state: &State, actions: &mut Actions) {
    let Inspection { identity, census, .. } = &state.inspection;
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 5.0;
        for tab in [Page::Identity, Page::Objects, Page::Notes] {
            if ui.selectable_label(tab == page, format!("{tab:?}")).clicked() {
                actions.push(RunAction::ShowPage(tab));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            actions.offer(ui, "Close", RunAction::CloseInspection)
        });
    });
    ui.separator();
    match page {
        Page::Identity => {
            actions.offer(ui, "Identify", RunAction::Identify);
            if let Some((identity, map)) = found(ui, identity, "Looking for a repeat") {
                let area = ScrollArea::vertical().auto_shrink(false);
                area.show(ui, |ui| super::identity::show(ui, identity, map.as_ref()));
            }
        }
        Page::Objects => match found(ui, census, "Counting") {
            Some(list) => census::show(ui, list, state, actions),
            None => _ = actions.offer(ui, "Count", RunAction::Census { settles_first: false }),
        },
        Page::Notes => {
            actions.offer(ui, "Edit…", EditAction::AskForNotes);
            let area = ScrollArea::vertical().auto_shrink(false);
            area.show(ui, |ui| show_notes(ui, &state.status));
        }
    }
}

/// Returns the answer if there is one, and otherwise shows how the work on it is going.
fn found<'a, T>(ui: &mut Ui, answer: &'a Answer<T>, work: &str) -> Option<&'a T> {
    match answer {
        Answer::Found(answer) => return Some(answer),
        Answer::NotAsked => {}
        Answer::UnderWay(0) => _ = ui.label(format!("{work}…")),
        Answer::UnderWay(done) => {
            _ = ui.label(format!("{work}: {} generations so far…", numbers::count(*done)))
        }
        Answer::Failed(error) => {
            _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string())
        }
    }
    None
}

fn show_notes(ui: &mut Ui, Status { name, notes, .. }: &Status) {
    ui.style_mut().interaction.selectable_labels = true;
    let shortened = |lines: &[String]| {
        let mut characters = lines.iter().flat_map(|line| line.chars().chain(['\n']));
        let text = String::from_iter(characters.by_ref().take(MOST_CHARACTERS));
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
