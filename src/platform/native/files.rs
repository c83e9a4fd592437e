//! Files, and the user's folders.

pub use std::fs::{File, create_dir_all, remove_dir_all, remove_file};
pub use std::path::absolute;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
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

pub fn modified(path: &Path) -> io::Result<SystemTime> {
    path.metadata()?.modified()
}

/// The files and folders in `folder`.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect())
}

/// It is held until it is dropped, or the process ends.
pub type Lock = File;

/// Fails if another window holds the lock of this name.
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

fn user_folder(variable: &str, usual: fn(&ProjectDirs) -> &Path) -> Option<PathBuf> {
    let usual = || Some(usual(&ProjectDirs::from("", "", "gpulife")?).to_owned());
    env::var_os(variable).map(PathBuf::from).or_else(usual)
}
