//! The library panel's Mine tab, which lists the selections that the user has kept as parts.

use std::path::Path;
use std::sync::Arc;

use egui::Ui;

use super::pattern_row;
use crate::app::action::{Actions, EditAction, FileAction};
use crate::app::folder::Folder;
use crate::app::state::State;

#[derive(Default)]
pub struct OwnParts {
    /// The parts, and what `State::file_changes` was when they were read.
    listed: Option<(Arc<Folder>, u64)>,
}

impl OwnParts {
    /// With `takes_best`, the best match for `search` starts to float as if it had been clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        search: &str,
        takes_best: bool,
        state: &State,
        actions: &mut Actions,
    ) {
        self.listed.take_if(|(_, file_changes)| *file_changes != state.file_changes);
        let (folder, _) = self.listed.get_or_insert_with(|| {
            let read = |path| Folder::read(path, state.rule_folders(), ui.ctx().clone()).ok();
            (state.parts_folder.as_deref().and_then(read).unwrap_or_default(), state.file_changes)
        });
        let name =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let rows = pattern_row::search_results(folder.files.iter(), search, |it| (name(&it.0), ""));
        if folder.files.is_empty() {
            ui.weak(
                "Select some cells and press K to keep them here, as a part to stamp on any board",
            );
        } else if rows.is_empty() {
            ui.weak("No part matches");
        }
        if let Some((path, _)) = rows.first().filter(|_| takes_best) {
            actions.push(EditAction::PasteFile(path.clone()));
        }
        pattern_row::show_list(ui, rows.len(), &mut |ui, index| {
            let (path, preview) = rows[index];
            let [row, delete] =
                pattern_row::show_file(ui, &name(path), "", preview, "Delete", state);
            actions.on_click(row, EditAction::PasteFile(path.clone()));
            actions.on_click(delete, FileAction::AskToDeletePart(path.clone()));
        });
    }
}
