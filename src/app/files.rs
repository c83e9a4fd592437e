//! Asks which file to open or save, without holding up the window.

use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::action::Action;
use super::dialogs::Dialog;
use super::simulation::Command;
use super::workbench::Workbench;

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

impl Purpose {
    pub fn suggested_name(&self) -> &'static str {
        match self {
            Self::Open => "",
            Self::Save { .. } => "pattern.rle",
            Self::Export => "pattern.png",
        }
    }
}

impl Workbench {
    pub(super) fn choose_file(&mut self, purpose: Purpose) {
        if self.chooser.is_some() {
            return;
        }
        let dialog = rfd::AsyncFileDialog::new().set_file_name(purpose.suggested_name());
        let dialog = match purpose {
            // macOS merges all filters into one list of extensions, where "*" matches nothing.
            Purpose::Open if cfg!(target_os = "macos") => dialog,
            Purpose::Open => dialog
                .add_filter(
                    "Patterns",
                    &["rle", "cells", "mc", "lif", "life", "gpulife", "gz", "txt"],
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
            Answer::NoDialog => {
                self.dialog = Some(Dialog::Path(purpose.suggested_name().to_owned(), purpose))
            }
            Answer::Cancelled => {}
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
}
