//! Asks which file to open or save, without holding up the window.

use std::path::PathBuf;
use std::sync::mpsc;

use super::action::{FileAction, FilePurpose};
use crate::pattern::{format, listing};
use crate::platform::clock::{Duration, Instant};
use crate::platform::{file_dialog, threads};

/// If the dialog closes sooner than this, the desktop has none: nobody cancels so quickly.
const MIN_TIME_TO_CANCEL: Duration = Duration::from_millis(400);

/// The desktop's file dialog, while it is open.
pub struct FileChooser(mpsc::Receiver<Option<FileAction>>);

impl FileChooser {
    pub fn open(purpose: FilePurpose, suggestion: PathBuf, context: egui::Context) -> Self {
        let (sender, answer) = mpsc::channel();
        threads::spawn(move || {
            let started = Instant::now();
            let save =
                |kind: &str, extensions: &[&str]| file_dialog::save(&suggestion, kind, extensions);
            let file = match &purpose {
                FilePurpose::Open => file_dialog::open(&listing::extensions()),
                FilePurpose::RuleFolder => file_dialog::folder(),
                FilePurpose::Save { .. } => {
                    save("Patterns", &Vec::from_iter(format::written_extensions()))
                }
                FilePurpose::Graph => save("CSV", &["csv"]),
                FilePurpose::Export(export) => {
                    save(&export.extension().to_uppercase(), &[export.extension()])
                }
            };
            _ = sender.send(match file {
                Some(file) => Some(FileAction::UsePath(purpose, file)),
                None if started.elapsed() < MIN_TIME_TO_CANCEL => {
                    Some(FileAction::AskForPath(purpose, suggestion))
                }
                None => None,
            });
            context.request_repaint();
        });
        Self(answer)
    }

    /// Closes the chooser if it has been answered, and says what to do next.
    pub fn collect(slot: &mut Option<Self>) -> Option<FileAction> {
        let answer = slot.as_ref()?.0.try_recv().ok()?;
        *slot = None;
        answer
    }
}
