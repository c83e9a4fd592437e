//! The part of `files` that only the window uses.

use std::fs::File;
pub use std::fs::{remove_dir_all, remove_file};
use std::io;
pub use std::path::absolute;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

use super::files::user_folder;

pub fn length(file: &File) -> io::Result<u64> {
    Ok(file.metadata()?.len())
}

/// Does nothing, since files on a disk stay there.
pub fn keep_for_next_launch(_: &[PathBuf]) {}

/// An exclusive lock on a file. It is released when it is dropped, or when the process ends.
pub type Lock = File;

/// Creates the file at `path` and locks it. Fails if another window holds that lock.
pub fn lock(path: &Path) -> io::Result<Lock> {
    let file = File::create(path)?;
    file.try_lock()?;
    Ok(file)
}

pub fn settings_folder() -> Option<PathBuf> {
    user_folder("GPULIFE_CONFIG_DIR", ProjectDirs::config_dir)
}
