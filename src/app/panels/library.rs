//! The library panel: a searchable list of the built-in patterns, of the user's own parts, or of
//! the files in a folder.

use std::mem::discriminant;

use egui::{Align, Key, Layout, ScrollArea, TextEdit, Ui};

use super::browser::Browser;
use super::own_parts::OwnParts;
use super::pattern_row;
use crate::app::action::{Actions, EditAction, ViewAction};
use crate::app::dialogs::select_whole_text;
use crate::app::simulation::Command;
use crate::app::state::State;
use crate::board::setup::Setup;
use crate::pattern::builtin::{self, Builtin};
use crate::{Cells, Edge, Pattern, Rule};

pub struct Library {
    search: String,
    entries: Vec<Entry>,
    tab: Tab,
}

enum Tab {
    BuiltIn,
    OwnParts(OwnParts),
    Folder(Box<Browser>),
}

struct Entry {
    builtin: &'static Builtin,
    /// The pattern's cells, with the top-left of their bounds at the origin.
    cells: Cells,
    rule: Rule,
    edge: Option<Edge>,
}

impl Default for Library {
    fn default() -> Self {
        let entry = |builtin: &'static Builtin| {
            let Pattern { header, cells, .. } = builtin.pattern();
            Some(Entry {
                builtin,
                cells: cells.at_origin().ok()?,
                rule: header.rule.unwrap_or_default(),
                edge: header.edge,
            })
        };
        let entries = builtin::ALL.iter().filter_map(entry).collect();
        Self { search: String::new(), entries, tab: Tab::BuiltIn }
    }
}

impl Library {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let Self { search, entries, tab } = self;
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 5.0);
            let (own_parts, folder) = (Tab::OwnParts(<_>::default()), Tab::Folder(<_>::default()));
            for (label, other) in
                [("Built in", Tab::BuiltIn), ("Mine", own_parts), ("Folder", folder)]
            {
                if ui.selectable_label(discriminant(tab) == discriminant(&other), label).clicked() {
                    *tab = other;
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                actions.button(ui, "Close", ViewAction::ToggleLibrary)
            });
        });
        let takes_best = search_field(ui, search);
        match tab {
            Tab::BuiltIn => {}
            Tab::OwnParts(parts) => return parts.show(ui, search, takes_best, state, actions),
            Tab::Folder(browser) => return browser.show(ui, search, state, actions),
        }
        let found = pattern_row::search_results(entries.iter(), search, |it| {
            (it.builtin.name.to_owned(), it.builtin.description)
        });
        let mut chosen = found.first().copied().filter(|_| takes_best);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if found.is_empty() {
                ui.weak("No pattern matches");
            }
            let is_clicked = |Entry { builtin, cells, rule, .. }: &&Entry| {
                let Builtin { name, description, .. } = builtin;
                pattern_row::show(ui, Some((cells, *rule)), name, description, state).clicked()
            };
            chosen = found.into_iter().filter(is_clicked).last().or(chosen);
        });
        let Some(Entry { builtin, cells, rule, edge }) = chosen else { return };
        // A pattern for Life or for the board's own rule becomes a paste. A pattern that needs
        // another rule or edge opens on a new board instead.
        let is_at_home = *rule == state.status.rule || *rule == Rule::default();
        if is_at_home && edge.is_none_or(|edge| edge == state.status.edge) {
            actions.push(EditAction::StartPaste(cells.clone(), Some(*rule), None));
        } else {
            let setup = Setup { pattern: Some(builtin.name.into()), ..Setup::default() };
            actions.push(Command::Open { setup, run: false });
        }
    }
}

/// Shows the search field, and returns whether the user has just pressed Enter after some text. A
/// click into the field selects its text, so that the next search replaces the last.
fn search_field(ui: &mut Ui, text: &mut String) -> bool {
    let field = TextEdit::singleline(text).hint_text("Search patterns");
    let mut field = field.desired_width(f32::INFINITY).show(ui);
    if field.response.gained_focus() && !field.response.changed() {
        select_whole_text(ui, &mut field, text);
    }
    field.response.lost_focus()
        && ui.input(|input| input.key_pressed(Key::Enter))
        && !text.is_empty()
}
