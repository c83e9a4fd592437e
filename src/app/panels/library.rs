//! The built-in patterns, to search and stamp.

use egui::{ScrollArea, TextEdit, Ui};

use super::pattern_row;
use crate::app::action::{Actions, EditAction, FileAction};
use crate::app::state::State;
use crate::pattern::builtin::{self, Builtin};
use crate::setup::Setup;
use crate::{Cells, Edge, Pattern, Rule};

pub struct Library {
    search: String,
    entries: Vec<Entry>,
}

struct Entry {
    builtin: &'static Builtin,
    /// With the top-left of their bounds at the origin.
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
        Self { search: String::new(), entries: builtin::ALL.iter().filter_map(entry).collect() }
    }
}

impl Library {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let Self { search, entries } = self;
        ui.add_space(6.0);
        ui.add(
            TextEdit::singleline(search).hint_text("Search patterns").desired_width(f32::INFINITY),
        );
        let rank = |entry: &&Entry| rank(search, entry.builtin.name, entry.builtin.description);
        let mut found = Vec::from_iter(entries.iter().filter(|entry| rank(entry).is_some()));
        found.sort_by_cached_key(rank);
        let mut chosen = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if found.is_empty() {
                ui.weak("No pattern matches");
            }
            let is_clicked = |Entry { builtin, cells, rule, .. }: &&Entry| {
                pattern_row::show(
                    ui,
                    cells,
                    state.settings.theme.palette().under(*rule),
                    builtin.name,
                    builtin.description,
                )
                .clicked()
            };
            chosen = found.into_iter().filter(is_clicked).last();
        });
        let Some(Entry { builtin, cells, rule, edge }) = chosen else { return };
        // Life's patterns are stamped on any board. The others mean nothing without their own.
        let is_at_home = *rule == state.status.rule || *rule == Rule::default();
        if is_at_home && edge.is_none_or(|edge| edge == state.status.edge) {
            actions.push(EditAction::Stamp(cells.clone(), Some(*rule)));
        } else {
            let setup = Setup { pattern: Some(builtin.name.into()), ..Setup::default() };
            actions.push(FileAction::Replace(setup));
        }
    }
}

/// How well a pattern matches, with the best lowest. `None` if some word of the search is missing.
fn rank(search: &str, name: &str, description: &str) -> Option<usize> {
    let (search, name, description) =
        (search.to_lowercase(), name.to_lowercase(), description.to_lowercase());
    let words = Vec::from_iter(search.split([' ', '-']).filter(|word| !word.is_empty()));
    let whole = words.join("-");
    let from_best_to_worst = [
        name == whole || words.is_empty(),
        name.starts_with(&whole),
        words.iter().all(|word| name.contains(word)),
        words.iter().all(|word| name.contains(word) || description.contains(word)),
    ];
    from_best_to_worst.iter().position(|&is_met| is_met)
}
