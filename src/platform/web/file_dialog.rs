//! The browser's file picker. Each function waits for the user, and returns `None` if nothing was chosen.

use std::path::{Path, PathBuf};

use super::{host, scheduler};

/// Several files may be picked, such as a pattern and its rule. It returns the pattern.
pub fn open(_: &[&str]) -> Option<PathBuf> {
    scheduler::give_way_until(&host::pick_files()).as_string().map(PathBuf::from)
}

/// A page cannot see a folder, so the user picks the files from it.
pub fn folder() -> Option<PathBuf> {
    open(&[])?.parent().map(Path::to_owned)
}

/// A download has no dialog, so the window asks for its name.
pub fn save(_: &Path, _: &str, _: &[&str]) -> Option<PathBuf> {
    None
}
