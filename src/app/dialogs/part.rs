//! The dialogs that keep the selection as one of the user's own parts, and that delete such a part.

use std::path::Path;

use egui::Ui;

use super::widgets::{choices, confirm_or_cancel, heading_and_field};
use crate::app::action::{Actions, FileAction};
use crate::app::simulation::Command;
use crate::platform::files;

/// A part's name is also its file's name, so it must be one that every system allows.
const MAX_NAME_CHARACTERS: usize = 60;
const FORBIDDEN_SYMBOLS: &str = r#"/\:*?"<>|"#;

/// Asks for the `name` of a new part in `folder`, and returns whether the dialog should close.
pub fn show_keep(ui: &mut Ui, folder: &Path, name: &mut String, actions: &mut Actions) -> bool {
    heading_and_field(ui, "Keep the selection as a part", name);
    let path = checked_name(name).map(|name| folder.join(format!("{name}.rle")));
    let replaces = path.as_deref().is_ok_and(files::is_file);
    if replaces {
        ui.colored_label(ui.visuals().warn_fg_color, "You already have a part with this name.");
    }
    let verb = if replaces { "Replace" } else { "Keep" };
    confirm_or_cancel(ui, verb, path.map(Command::KeepPart), actions)
}

fn checked_name(text: &str) -> Result<&str, String> {
    let name = text.trim();
    if !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
        Err(format!("A name of up to {MAX_NAME_CHARACTERS} characters"))
    } else if name.starts_with('.')
        || name.contains(|it: char| it.is_control() || FORBIDDEN_SYMBOLS.contains(it))
    {
        Err(format!("A name cannot start with a full stop, or have any of {FORBIDDEN_SYMBOLS}"))
    } else {
        Ok(name)
    }
}

/// Asks whether to delete the part at `path`, and returns whether the dialog should close.
pub fn show_delete(ui: &mut Ui, path: &Path, actions: &mut Actions) -> bool {
    ui.heading("Delete the part?");
    ui.label(format!("{} cannot be brought back.", path.file_stem().unwrap_or_default().display()));
    let delete = FileAction::DeletePart(path.to_owned());
    choices(ui, &[("Delete it", Some(delete.into())), ("Cancel", None)], actions)
}
