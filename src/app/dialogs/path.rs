//! The dialog that asks for a typed path, where the system has no file dialog.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::widgets::{confirm_or_cancel, heading_and_field};
use crate::app::action::{Actions, FileAction, FilePurpose};
use crate::platform::wording;

pub struct PathForm {
    pub text: String,
    pub purpose: FilePurpose,
    /// Why the path did not work when it was last tried.
    pub error: Option<String>,
}

impl PathForm {
    pub fn new(purpose: FilePurpose, path: &Path) -> Self {
        Self { text: wording::file(path).into_owned(), purpose, error: None }
    }

    /// Shows the dialog, and returns whether it should close.
    pub fn show(&mut self, ui: &mut Ui, actions: &mut Actions) -> bool {
        let (heading, verb) = match self.purpose {
            FilePurpose::Open => ("Open a file", "Open"),
            FilePurpose::RuleFolder => ("The folder of rule files", "Choose"),
            _ => ("Save to a file", "Save"),
        };
        heading_and_field(ui, heading, &mut self.text);
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
        let action = match self.text.trim() {
            "" => Err("The path"),
            text => Ok(FileAction::UseTypedPath(self.purpose.clone(), typed_path(text))),
        };
        confirm_or_cancel(ui, verb, action, actions)
    }
}

/// The path that `text` stands for. As in a shell, a leading `~` is the user's home.
pub fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim());
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    in_home.map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
}
