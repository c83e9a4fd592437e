//! The library panel: a searchable list of the built-in patterns, or of those in a folder.

use egui::{Align, Layout, ScrollArea, TextEdit, Ui};

use super::browser::Browser;
use super::pattern_row;
use crate::app::action::{Actions, EditAction, ViewAction};
use crate::app::simulation::Command;
use crate::app::state::State;
use crate::board::setup::Setup;
use crate::pattern::builtin::{self, Builtin};
use crate::{Cells, Edge, Pattern, Rule};

pub struct Library {
    search: String,
    entries: Vec<Entry>,
    /// The folder browser, or `None` while the built-in patterns are shown.
    browser: Option<Browser>,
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
        Self { search: String::new(), entries, browser: None }
    }
}

impl Library {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let Self { search, entries, browser } = self;
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            for (label, browses) in [("Built in", false), ("Folder", true)] {
                if ui.selectable_label(browses == browser.is_some(), label).clicked() {
                    *browser = browses.then(Browser::default);
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                actions.button(ui, "Close", ViewAction::ToggleLibrary)
            });
        });
        let field = TextEdit::singleline(search).hint_text("Search patterns");
        ui.add(field.desired_width(f32::INFINITY));
        if let Some(browser) = browser {
            return browser.show(ui, search, state, actions);
        }
        let found = pattern_row::search_results(entries.iter(), search, |it| {
            (it.builtin.name.to_owned(), it.builtin.description)
        });
        let mut chosen = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if found.is_empty() {
                ui.weak("No pattern matches");
            }
            let is_clicked = |Entry { builtin, cells, rule, .. }: &&Entry| {
                let Builtin { name, description, .. } = builtin;
                let palette = state.appearance.theme.palette().for_rule(*rule);
                pattern_row::show(ui, Some(cells), palette, name, description).clicked()
            };
            chosen = found.into_iter().filter(is_clicked).last();
        });
        let Some(Entry { builtin, cells, rule, edge }) = chosen else { return };
        // A pattern for Life or for the board's own rule becomes a paste. A pattern that needs
        // another rule or edge opens on a new board instead.
        let is_at_home = *rule == state.status.rule || *rule == Rule::default();
        if is_at_home && edge.is_none_or(|edge| edge == state.status.edge) {
            actions.push(EditAction::StartPaste(cells.clone(), Some(*rule)));
        } else {
            let setup = Setup { pattern: Some(builtin.name.into()), ..Setup::default() };
            actions.push(Command::Open { setup, run: false });
        }
    }
}
