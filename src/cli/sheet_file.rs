//! The file of `--output`, for the commands `search`, `collide` and `survey`. They check it before
//! they start, so that long work does not fail at its end.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{console, usage_error};
use crate::cli::contact_sheet::{self, SheetTile};
use crate::platform::atomic_file;
use crate::platform::file_names::has_extension;

/// A sheet of finds has at most this many pictures.
pub const MAX_FINDS_ON_SHEET: usize = 64;

pub fn check_name(path: &Path) -> Result<()> {
    if has_extension(path, "png") {
        return Ok(());
    }
    Err(usage_error("a contact sheet's name must end in .png"))
}

/// Fails if `path` cannot be written, or is one of the command's `other_files`.
pub fn check_writable(path: &Path, other_files: &[&Option<PathBuf>]) -> Result<()> {
    let full_name = |path: &Path| {
        path.canonicalize().or_else(|_| std::path::absolute(atomic_file::target(path)?)).ok()
    };
    if other_files.iter().copied().flatten().any(|other| full_name(other) == full_name(path)) {
        return Err(usage_error("--output needs a file of its own"));
    }
    console::check_can_write(path)
}

pub fn save(path: &Path, tiles: &[SheetTile]) -> Result<()> {
    console::write_file(path, &|file| Ok(contact_sheet::draw(tiles).write_png(file)?))
}
