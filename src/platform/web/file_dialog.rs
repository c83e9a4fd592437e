//! The browser's file picker. Each function waits for the user, and returns `None` if nothing was chosen.

use std::path::{Path, PathBuf};

use super::{host, scheduler};

/// Lets the user pick several files, such as a pattern and its rule file, and returns the path of
/// the pattern.
pub fn open(_: &[&str]) -> Option<PathBuf> {
    scheduler::give_way_until(&host::pick_files()).as_string().map(PathBuf::from)
}

/// A web page cannot open a folder. So the user picks files from one, and this returns the folder
/// that they are stored in.
pub fn folder() -> Option<PathBuf> {
    open(&[])?.parent().map(Path::to_owned)
}

/// Always returns `None`. A browser's download has no dialog, so gpulife's own window asks for the
/// file's name.
pub fn save(_: &Path, _: &str, _: &[&str]) -> Option<PathBuf> {
    None
}
