//! The library panel's Folder tab, which browses the user's own pattern files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Button, Key, ScrollArea, TextEdit, Ui};

use super::pattern_row;
use crate::app::action::{Actions, FileAction};
use crate::app::dialogs::typed_path;
use crate::app::folder::{Folder, Preview};
use crate::app::state::State;
use crate::platform::files;

#[derive(Default)]
pub struct Browser {
    typed_path: String,
    /// The folder that is shown, and its listing or the error from reading it.
    open: Option<(PathBuf, io::Result<Arc<Folder>>)>,
}

impl Browser {
    pub fn show(&mut self, ui: &mut Ui, search: &str, state: &State, actions: &mut Actions) {
        let beside_board =
            || files::absolute(state.status.file.as_ref()?).ok()?.parent().map(Path::to_owned);
        let preferred = state.settings.folder.clone().or_else(beside_board);
        let wanted = preferred.or_else(|| files::absolute(".").ok()).unwrap_or_default();
        self.open.take_if(|(path, _)| *path != wanted);
        let (path, folder) = self.open.get_or_insert_with(|| {
            let context = ui.ctx().clone();
            self.typed_path = wanted.display().to_string();
            let wake = move || context.request_repaint();
            (wanted.clone(), Folder::read(&wanted, state.settings.finder(&state.rules), wake))
        });
        ui.horizontal(|ui| {
            if ui.add_enabled(path.parent().is_some(), Button::new("Up")).clicked() {
                actions.push(FileAction::Browse(path.parent().unwrap_or(path).to_owned()));
            }
            let field =
                ui.add(TextEdit::singleline(&mut self.typed_path).desired_width(f32::INFINITY));
            if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                actions.push(FileAction::Browse(typed_path(&self.typed_path)));
            }
        });
        match folder {
            Ok(folder) => show_folder(ui, folder, search, state, actions),
            Err(error) => _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
        }
    }
}

fn show_folder(ui: &mut Ui, folder: &Folder, search: &str, state: &State, actions: &mut Actions) {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let subfolders = folder.subfolders.iter().map(|path| (path, None));
    let all = subfolders.chain(folder.files.iter().map(|(path, preview)| (path, Some(preview))));
    let rows = pattern_row::search_results(all, search, |(path, _)| (name(path), ""));
    if rows.is_empty() {
        ui.weak("No pattern here");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let (list, blank) = (ScrollArea::vertical().auto_shrink(false), Preview::default());
    list.show_rows(ui, pattern_row::HEIGHT, rows.len(), |ui, visible| {
        for &(path, file) in &rows[visible] {
            let Preview { cells, rule, detail } = file.and_then(|it| it.get()).unwrap_or(&blank);
            let palette = state.appearance.theme.palette().for_rule(*rule);
            let (cells, detail) =
                if file.is_some() { (Some(cells), &**detail) } else { (None, "folder") };
            if pattern_row::show(ui, cells, palette, &name(path), detail).clicked() {
                let action = if file.is_some() { FileAction::OpenPath } else { FileAction::Browse };
                actions.push(action(path.clone()));
            }
        }
    });
}
