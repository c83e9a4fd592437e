//! The library panel's Folder tab, which browses and searches the user's own pattern files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Button, Key, TextEdit, Ui};

use super::pattern_row;
use crate::app::action::{Actions, EditAction, FileAction};
use crate::app::dialogs::typed_path;
use crate::app::folder::Folder;
use crate::app::state::State;
use crate::platform::file_names::file_name;
use crate::platform::files;
use crate::platform::threads::Task;

#[derive(Default)]
pub struct Browser {
    typed_path: String,
    open: Option<OpenFolder>,
}

struct OpenFolder {
    path: PathBuf,
    /// What `State::file_changes` was when the folder was read.
    file_changes: u64,
    listing: io::Result<Arc<Folder>>,
    search: SubfolderSearch,
}

#[derive(Default)]
struct SubfolderSearch {
    text: String,
    task: Option<Task<Arc<Folder>>>,
    /// The result, once the task has finished.
    found: Option<Arc<Folder>>,
}

impl Browser {
    pub fn show(&mut self, ui: &mut Ui, search: &str, state: &State, actions: &mut Actions) {
        let beside_board =
            || files::absolute(state.status.file.as_ref()?).ok()?.parent().map(Path::to_owned);
        let preferred = state.settings.folder.clone().or_else(beside_board);
        let wanted = preferred.or_else(|| files::absolute(".").ok()).unwrap_or_default();
        self.open.take_if(|it| it.path != wanted || it.file_changes != state.file_changes);
        let open = self.open.get_or_insert_with(|| {
            self.typed_path = wanted.display().to_string();
            let listing = Folder::read(&wanted, state.rule_folders(), ui.ctx().clone());
            let search = SubfolderSearch::default();
            OpenFolder { path: wanted, file_changes: state.file_changes, listing, search }
        });
        ui.horizontal(|ui| {
            let parent = open.path.parent();
            let up = ui.add_enabled(parent.is_some(), Button::new("Up"));
            actions.on_click(up, FileAction::Browse(parent.unwrap_or(&open.path).to_owned()));
            let field =
                ui.add(TextEdit::singleline(&mut self.typed_path).desired_width(f32::INFINITY));
            if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                actions.push(FileAction::Browse(typed_path(&self.typed_path)));
            }
        });
        open.update_search(search.trim(), ui.ctx(), state);
        open.show(ui, search, state, actions);
    }
}

impl OpenFolder {
    fn update_search(&mut self, text: &str, context: &egui::Context, state: &State) {
        let search = &mut self.search;
        if search.text != text {
            (search.text, search.found) = (text.to_owned(), None);
            let (root, text, context) = (self.path.clone(), text.to_owned(), context.clone());
            let rules = state.rule_folders();
            search.task = (!text.is_empty()).then(|| {
                Task::start(move |control| {
                    let rank = |path: &Path| {
                        pattern_row::rank(&text, &file_name(path), &subfolder(path, &root))
                    };
                    Folder::search(root.clone(), rank, rules, context, control)
                })
            });
        }
        search.found = Task::take_result_if_finished(&mut search.task).or(search.found.take());
    }

    fn show(&self, ui: &mut Ui, search: &str, state: &State, actions: &mut Actions) {
        let listing = match &self.listing {
            Ok(listing) => listing,
            Err(error) => {
                ui.colored_label(ui.visuals().error_fg_color, error.to_string());
                return;
            }
        };
        let matches = |path: &Path| pattern_row::rank(search, &file_name(path), "").is_some();
        let subfolders =
            listing.subfolders.iter().filter(|it| matches(it)).map(|path| (path, None));
        // Until the subfolders have been searched, the matches in this folder are shown.
        let files = self.search.found.as_ref().unwrap_or(listing).files.iter();
        let files = files.filter(|it| self.search.found.is_some() || matches(&it.0));
        let rows =
            Vec::from_iter(subfolders.chain(files.map(|(path, preview)| (path, Some(preview)))));
        if self.search.task.is_some() {
            ui.weak("Searching the subfolders…");
            ui.ctx().request_repaint_after_secs(0.05);
        } else if self.search.found.as_ref().is_some_and(|it| it.is_incomplete) {
            ui.weak("There was too much to search, so some subfolders are left out");
        } else if rows.is_empty() {
            ui.weak("No pattern here");
        }
        pattern_row::show_list(ui, rows.len(), &mut |ui, index| {
            let (path, preview) = rows[index];
            let (name, subfolder) = (file_name(path), subfolder(path, &self.path));
            if let Some(preview) = preview {
                let [row, stamp] =
                    pattern_row::show_file(ui, &name, &subfolder, preview, "Stamp", state);
                actions.on_click(row, FileAction::OpenPath(path.clone()));
                actions.on_click(stamp, EditAction::PasteFile(path.clone()));
            } else {
                let row = pattern_row::show(ui, None, &name, "folder", state);
                actions.on_click(row, FileAction::Browse(path.clone()));
            }
        });
    }
}

/// The way from `root` to the folder of the file at `path`, which is empty for a file in `root`.
fn subfolder(path: &Path, root: &Path) -> String {
    let folder = path.strip_prefix(root).ok().and_then(Path::parent);
    folder.unwrap_or(Path::new("")).to_string_lossy().into_owned()
}
