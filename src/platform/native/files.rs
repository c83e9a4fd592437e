//! Access to files, and the locations of the user's folders for caches and settings.

pub use std::fs::{File, create_dir_all, remove_dir_all, remove_file};
pub use std::path::absolute;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use directories::ProjectDirs;
pub use fs4::available_space;
pub use tempfile::{tempdir, tempfile, tempfile_in};

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

pub fn length(file: &File) -> io::Result<u64> {
    Ok(file.metadata()?.len())
}

/// Does nothing, since files on a disk stay there.
#[cfg(feature = "workbench")]
pub fn keep_for_next_launch(_: &[PathBuf]) {}

/// The files and folders in `folder`.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect())
}

/// An exclusive lock on a file. It is released when it is dropped, or when the process ends.
pub type Lock = File;

/// Creates the file at `path` and locks it. Fails if another window holds that lock.
pub fn lock(path: &Path) -> io::Result<Lock> {
    let file = File::create(path)?;
    file.try_lock()?;
    Ok(file)
}

pub fn cache_folder() -> Option<PathBuf> {
    user_folder("GPULIFE_CACHE_DIR", ProjectDirs::cache_dir)
}

pub fn settings_folder() -> Option<PathBuf> {
    user_folder("GPULIFE_CONFIG_DIR", ProjectDirs::config_dir)
}

/// The folder that the environment `variable` names, or else the system's `usual` one for gpulife.
fn user_folder(variable: &str, usual: fn(&ProjectDirs) -> &Path) -> Option<PathBuf> {
    let usual = || Some(usual(&ProjectDirs::from("", "", "gpulife")?).to_owned());
    env::var_os(variable).map(PathBuf::from).or_else(usual)
}
