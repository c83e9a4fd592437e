//! The names of the files that the window writes.

use std::path::{Path, PathBuf};

use crate::platform::files;
use crate::{Error, Result, invalid};

/// Adds `extension` to a path that has none. It is an error if that file exists, because the file
/// dialog asked only about replacing the name as it was typed.
pub fn with_default_extension(path: PathBuf, extension: &str) -> Result<PathBuf> {
    if path.extension().is_some() {
        return Ok(path);
    }
    let path = path.with_extension(extension);
    if files::is_file(&path) {
        Err(invalid!("{} exists; type its whole name to replace it", path.display()))
    } else {
        Ok(path)
    }
}

pub fn cannot_write(path: &Path, error: Error) -> Error {
    error.context(format!("cannot write {}", path.display()))
}
