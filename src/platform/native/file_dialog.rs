//! The desktop's file dialog. Each function waits for the user, and returns `None` if nothing was chosen.

use std::path::{Path, PathBuf};

use pollster::block_on;
use rfd::AsyncFileDialog;

pub fn open(extensions: &[&str]) -> Option<PathBuf> {
    let mut dialog = AsyncFileDialog::new();
    // macOS merges all filters into one list of extensions, where "*" matches nothing.
    if !cfg!(target_os = "macos") {
        dialog = dialog.add_filter("Patterns", extensions).add_filter("All files", &["*"]);
    }
    Some(block_on(dialog.pick_file())?.path().to_owned())
}

pub fn folder() -> Option<PathBuf> {
    Some(block_on(AsyncFileDialog::new().pick_folder())?.path().to_owned())
}

/// Asks where to save a file, starting from the path `suggestion`. `kind` is the label that the
/// dialog shows for files with these `extensions`.
pub fn save(suggestion: &Path, kind: &str, extensions: &[&str]) -> Option<PathBuf> {
    let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
    let mut dialog = AsyncFileDialog::new().set_file_name(name).add_filter(kind, extensions);
    if let Some(folder) = suggestion.parent().filter(|folder| folder.is_dir()) {
        dialog = dialog.set_directory(folder);
    }
    Some(block_on(dialog.save_file())?.path().to_owned())
}
