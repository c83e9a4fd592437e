//! Asks which file to open or save, without holding up the window.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::action::Action;
use super::dialogs::Dialog;
use super::simulation::Command;
use super::workbench::Workbench;
use crate::{Format, atomic_file};

/// Nobody cancels this quickly: the desktop has no file dialog to show.
const NEVER_SHOWN: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub enum Purpose {
    Open,
    /// `then` was waiting for the drawing to be saved.
    Save {
        then: Option<Action>,
    },
    Export,
}

enum Answer {
    Chosen(PathBuf),
    Cancelled,
    NoDialog,
}

pub struct Chooser {
    purpose: Purpose,
    answer: mpsc::Receiver<Answer>,
}

impl Workbench {
    pub(super) fn choose_file(&mut self, purpose: Purpose) {
        if self.chooser.is_some() {
            return;
        }
        let suggestion = self.suggested_path(&purpose);
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
        let mut dialog = rfd::AsyncFileDialog::new().set_file_name(name);
        if let Some(folder) = suggestion.parent().filter(|folder| folder.is_dir()) {
            dialog = dialog.set_directory(folder);
        }
        let dialog = match purpose {
            // macOS merges all filters into one list of extensions, where "*" matches nothing.
            Purpose::Open if cfg!(target_os = "macos") => dialog,
            Purpose::Open => dialog
                .add_filter(
                    "Patterns",
                    &["rle", "cells", "mc", "lif", "life", "mcl", "gpulife", "gz", "zip", "txt"],
                )
                .add_filter("All files", &["*"]),
            Purpose::Save { .. } => {
                dialog.add_filter("Patterns", &["rle", "cells", "mc", "gpulife", "gz"])
            }
            Purpose::Export => dialog.add_filter("PNG", &["png"]),
        };
        let (opens, context, (sender, answer)) =
            (matches!(purpose, Purpose::Open), self.context.clone(), mpsc::channel());
        thread::spawn(move || {
            let started = Instant::now();
            let file = if opens {
                pollster::block_on(dialog.pick_file())
            } else {
                pollster::block_on(dialog.save_file())
            };
            _ = sender.send(match file {
                Some(file) => Answer::Chosen(file.path().to_owned()),
                None if started.elapsed() < NEVER_SHOWN => Answer::NoDialog,
                None => Answer::Cancelled,
            });
            context.request_repaint();
        });
        self.chooser = Some(Chooser { purpose, answer });
    }

    pub(super) fn collect_chosen_file(&mut self) {
        let Some(answer) = self.chooser.as_ref().and_then(|chooser| chooser.answer.try_recv().ok())
        else {
            return;
        };
        let Some(Chooser { purpose, .. }) = self.chooser.take() else { return };
        match answer {
            Answer::Chosen(path) => self.use_file(purpose, path),
            Answer::NoDialog => self.ask_for_typed_path(purpose),
            Answer::Cancelled => {}
        }
    }

    pub(super) fn ask_for_typed_path(&mut self, purpose: Purpose) {
        let text = self.suggested_path(&purpose).display().to_string();
        self.dialog = Some(Dialog::Path(text, purpose));
    }

    /// Like a desktop's dialog, it asks before it replaces a file, unless that is the board's own.
    pub(super) fn use_typed_path(&mut self, purpose: Purpose, path: PathBuf) {
        let target = |path: &Path| atomic_file::target(path).ok();
        let is_own_file =
            self.status.file.as_deref().is_some_and(|own| target(own) == target(&path));
        match purpose {
            Purpose::Open => self.use_file(purpose, path),
            Purpose::Save { .. } if is_own_file => self.use_file(purpose, path),
            _ if path.exists() => self.dialog = Some(Dialog::Replace(path, purpose)),
            _ => self.use_file(purpose, path),
        }
    }

    pub(super) fn use_file(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.act(Action::OpenPath(path)),
            Purpose::Save { then } => {
                self.after_saving = then;
                self.send(Command::Save(path));
            }
            Purpose::Export => self.send(Command::Export(path, self.palette)),
        }
    }

    fn suggested_path(&self, purpose: &Purpose) -> PathBuf {
        let file = self.status.file.as_deref().unwrap_or(Path::new("pattern"));
        match purpose {
            Purpose::Open => PathBuf::new(),
            Purpose::Save { .. } if Format::of_path(file).is_ok() => file.to_owned(),
            Purpose::Save { .. } => file.with_extension("rle"),
            Purpose::Export => file.with_extension("png"),
        }
    }
}
