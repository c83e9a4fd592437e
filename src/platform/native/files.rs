//! Access to files, and the locations of the user's folders for caches and settings.

pub use std::fs::{File, create_dir_all};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use directories::ProjectDirs;
pub use fs4::available_space;
pub use tempfile::{tempfile, tempfile_in};

#[cfg(feature = "workbench")]
pub use super::window_files::*;

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// The files and folders in `folder`.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect())
}

pub fn cache_folder() -> Option<PathBuf> {
    user_folder("GPULIFE_CACHE_DIR", ProjectDirs::cache_dir)
}

/// The folder that the environment `variable` names, or else the system's `usual` one for gpulife.
pub(super) fn user_folder(variable: &str, usual: fn(&ProjectDirs) -> &Path) -> Option<PathBuf> {
    let usual = || Some(usual(&ProjectDirs::from("", "", "gpulife")?).to_owned());
    env::var_os(variable).map(PathBuf::from).or_else(usual)
}
