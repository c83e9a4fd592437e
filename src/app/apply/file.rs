//! Carries out the actions for opening, saving and quitting.

use std::path::{Path, PathBuf};

use crate::Format;
use crate::app::action::{Action, FileAction, FilePurpose};
use crate::app::dialogs::{Dialog, ExportForm, NewBoard, PathForm};
use crate::app::file_chooser;
use crate::app::model::Model;
use crate::app::settings;
use crate::app::simulation::{Command, SavedPart, Status};
use crate::board::setup::Setup;
use crate::platform::atomic_file;
use crate::platform::{files, wording};

pub fn apply(model: &mut Model, action: FileAction) {
    model.pending_path_form = match &action {
        FileAction::UseTypedPath(purpose, path) => Some(PathForm::new(purpose.clone(), path)),
        FileAction::UsePath(..) => model.pending_path_form.take(),
        _ => None,
    };
    let state = &mut model.state;
    match action {
        FileAction::NewBoard => model.dialog = Some(Dialog::NewBoard(NewBoard::new(state))),
        FileAction::OpenPath(path)
        | FileAction::UsePath(FilePurpose::Open, path)
        | FileAction::UseTypedPath(FilePurpose::Open, path) => {
            let pattern = Some(files::absolute(&path).unwrap_or(path));
            let setup = Setup { pattern, rule_finder: state.rule_folders(), ..Setup::default() };
            model.send(Command::Open { setup, run: false });
        }
        FileAction::Browse(path) => match settings::absolute_unicode_path(&path) {
            None => state.show_error(format!("cannot browse {}", path.display())),
            folder => state.settings.folder = folder,
        },
        FileAction::OpenClipboard => {
            model.wants_clipboard = Some(|text| FileAction::OpenText(text).into())
        }
        FileAction::OpenText(text) => {
            let finder = state.rule_finder();
            model.send(Command::OpenText(text, finder));
        }
        FileAction::Save { as_new_file, then } => {
            let own_file =
                state.status.file.clone().filter(|it| !as_new_file && Format::of_path(it).is_ok());
            let saving = |part| {
                let purpose = FilePurpose::Save { part, then: then.clone() };
                match own_file.clone() {
                    Some(path) => FileAction::UsePath(purpose, path),
                    None => FileAction::Choose(purpose),
                }
            };
            let (start, present) = (saving(SavedPart::Start), saving(SavedPart::Present));
            if state.status.start.is_some() || state.status.has_rewound_edits {
                model.dialog =
                    Some(Dialog::StartOrPresent([start, present].map(Action::from).into()));
            } else {
                apply(model, present);
            }
        }
        FileAction::AskToDeletePart(path) => model.dialog = Some(Dialog::DeletePart(path)),
        FileAction::DeletePart(path) => match files::remove_file(&path) {
            Ok(()) => state.file_changes += 1,
            Err(error) => {
                state.show_error(format!("cannot delete {}: {error}", wording::file(&path)))
            }
        },
        FileAction::AskForExport => {
            model.dialog = Some(Dialog::Export(ExportForm::new(state).into()))
        }
        FileAction::PostponeRecovery => state.recoverable.clear(),
        FileAction::Quit => {
            model.send(Command::KeepRecoveryCopy(None));
            model.is_closing = true;
        }

        FileAction::Choose(purpose) => {
            let suggestion = suggested_path(&state.status, &purpose);
            if !model.has_file_dialog {
                apply(model, FileAction::AskForPath(purpose, suggestion));
            } else if model.file_chooser.is_none() {
                model.file_chooser =
                    Some(file_chooser::open(purpose, suggestion, model.context.clone()));
            }
        }
        FileAction::AskForPath(purpose, path) => {
            model.dialog = Some(Dialog::Path(PathForm::new(purpose, &path)));
        }
        FileAction::UseTypedPath(purpose, path)
            if replaces_another(&state.status, &purpose, &path) =>
        {
            model.dialog = Some(Dialog::Replace(path, purpose));
        }
        FileAction::UseTypedPath(purpose, path) => apply(model, FileAction::UsePath(purpose, path)),
        FileAction::UsePath(FilePurpose::Save { part, then }, path) => {
            model.after_saving = then.map(Action::Confirmed);
            model.send(Command::Save(path, part));
        }
        FileAction::UsePath(FilePurpose::RuleFolder, path) => {
            match settings::absolute_unicode_path(&path).filter(|path| files::is_folder(path)) {
                None => fail(model, format!("{} is not a folder", path.display())),
                folder => {
                    state.show_notice(format!(
                        "Rule files are now looked for in {}",
                        path.display()
                    ));
                    state.settings.rule_folder = folder;
                }
            }
        }
        FileAction::UsePath(FilePurpose::Graph, path) => {
            let is_log_scale = state.settings.has_log_scale;
            model.send(Command::ExportGraph { path, is_log_scale })
        }
        FileAction::UsePath(FilePurpose::Export(export), path) => {
            model.send(Command::Export(path, export))
        }
    }
}

/// Shows why a file could not be opened or written. If the user typed its path, the error goes in
/// that dialog, which opens again.
pub fn fail(model: &mut Model, reason: String) {
    model.after_saving = None;
    match model.pending_path_form.take().filter(|_| model.dialog.is_none()) {
        Some(form) => model.dialog = Some(Dialog::Path(PathForm { error: Some(reason), ..form })),
        None => model.state.show_error(reason),
    }
}

/// Whether writing to `path` would overwrite a file. Saving the board to its own file does not
/// count.
fn replaces_another(status: &Status, purpose: &FilePurpose, path: &Path) -> bool {
    let target = |path: &Path| atomic_file::target(path).ok();
    let is_own_file = status.file.as_deref().is_some_and(|own| target(own) == target(path));
    files::is_file(path)
        && *purpose != FilePurpose::RuleFolder
        && !(is_own_file
            && matches!(purpose, FilePurpose::Save { part, .. } if *part != SavedPart::Selection))
}

fn suggested_path(status: &Status, purpose: &FilePurpose) -> PathBuf {
    let file = status.file.as_deref().unwrap_or(Path::new("pattern"));
    match purpose {
        FilePurpose::Open | FilePurpose::RuleFolder => PathBuf::new(),
        FilePurpose::Save { part: SavedPart::Selection, .. } => {
            file.with_file_name("selection.rle")
        }
        FilePurpose::Save { .. } if Format::of_path(file).is_ok() => file.to_owned(),
        FilePurpose::Save { .. } => file.with_extension("rle"),
        FilePurpose::Graph => file.with_extension("svg"),
        FilePurpose::Export(export) => file.with_extension(export.extension()),
    }
}
