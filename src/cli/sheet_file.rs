//! The file of `--output`, for the commands `search`, `collide` and `survey`. They check it before
//! they start, so that long work does not fail at its end.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::console::cannot_write_message;
use super::usage_error;
use crate::cli::contact_sheet::{self, SheetTile};
use crate::platform::atomic_file::{self, AtomicFile};

/// A sheet of finds has at most this many pictures.
pub const MAX_FINDS_ON_SHEET: usize = 64;

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

pub fn check_name(path: &Path) -> Result<()> {
    if has_extension(path, "png") {
        return Ok(());
    }
    Err(usage_error("a contact sheet's name must end in .png"))
}

/// Fails if `path` cannot be written, or is one of the command's `other_files`.
pub fn check_writable(path: &Path, other_files: [&Option<PathBuf>; 2]) -> Result<()> {
    let full_name = |path: &Path| {
        path.canonicalize().or_else(|_| std::path::absolute(atomic_file::target(path)?)).ok()
    };
    if other_files.into_iter().flatten().any(|other| full_name(other) == full_name(path)) {
        return Err(usage_error("--output needs a file of its own"));
    }
    AtomicFile::create(path).map(drop).with_context(|| cannot_write_message(path))
}

pub fn save(path: &Path, tiles: &[SheetTile]) -> Result<()> {
    save_with(path, |file| contact_sheet::draw(tiles).write_png(file))
}

/// Replaces the file all at once, by what `write` writes.
pub fn save_with(
    path: &Path,
    write: impl FnOnce(&mut AtomicFile) -> crate::Result<()>,
) -> Result<()> {
    let save = || -> crate::Result<()> {
        let mut file = AtomicFile::create(path)?;
        write(&mut file)?;
        Ok(file.commit()?)
    };
    save().with_context(|| cannot_write_message(path))
}
