//! Shows the system's file dialog on another thread, so that the window keeps drawing meanwhile.

use std::path::PathBuf;
use std::sync::mpsc;

use super::action::{FileAction, FilePurpose};
use crate::pattern::{format, listing};
use crate::platform::clock::{Duration, Instant};
use crate::platform::{file_dialog, threads};

/// No user cancels a dialog sooner than this. If the call returns no file so quickly, the system
/// has no file dialog, and the window asks for a typed path instead.
const MIN_TIME_TO_CANCEL: Duration = Duration::from_millis(400);

/// A file dialog that is open. The channel will carry the action to take when it closes.
pub type FileChooser = mpsc::Receiver<Option<FileAction>>;

pub fn open(purpose: FilePurpose, suggestion: PathBuf, context: egui::Context) -> FileChooser {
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
            FilePurpose::Graph => save("A plot or a table", &["svg", "csv"]),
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
    answer
}
