//! Asks which file to open or save, without holding up the window.

use std::path::PathBuf;
use std::sync::mpsc;

use super::action::{FileAction, Purpose};
use super::folder;
use crate::pattern::format;
use crate::platform::clock::{Duration, Instant};
use crate::platform::threads;

/// If the dialog closes sooner than this, the desktop has none: nobody cancels so quickly.
const NEVER_SHOWN: Duration = Duration::from_millis(400);

/// The desktop's file dialog, while it is open.
pub struct Chooser(mpsc::Receiver<Option<FileAction>>);

impl Chooser {
    pub fn open(purpose: Purpose, suggestion: PathBuf, context: egui::Context) -> Self {
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
        let mut dialog = rfd::AsyncFileDialog::new().set_file_name(name);
        if let Some(folder) = suggestion.parent().filter(|folder| folder.is_dir()) {
            dialog = dialog.set_directory(folder);
        }
        let dialog = match &purpose {
            // macOS merges all filters into one list of extensions, where "*" matches nothing.
            Purpose::Open if cfg!(target_os = "macos") => dialog,
            Purpose::Open => {
                dialog.add_filter("Patterns", &folder::extensions()).add_filter("All files", &["*"])
            }
            Purpose::Save { .. } => {
                dialog.add_filter("Patterns", &Vec::from_iter(format::written_extensions()))
            }
            Purpose::RuleFolder => dialog,
            Purpose::Graph => dialog.add_filter("CSV", &["csv"]),
            Purpose::Export(export) => {
                dialog.add_filter(export.extension().to_uppercase(), &[export.extension()])
            }
        };
        let (sender, answer) = mpsc::channel();
        threads::spawn(move || {
            let started = Instant::now();
            let file = match purpose {
                Purpose::Open => pollster::block_on(dialog.pick_file()),
                Purpose::RuleFolder => pollster::block_on(dialog.pick_folder()),
                _ => pollster::block_on(dialog.save_file()),
            };
            _ = sender.send(match file {
                Some(file) => Some(FileAction::UsePath(purpose, file.path().to_owned())),
                None if started.elapsed() < NEVER_SHOWN => {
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
