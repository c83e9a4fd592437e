//! Lists the pattern files in a folder.

use std::io;
use std::path::{Path, PathBuf};

use super::format;
use crate::platform::files;

/// The extensions of files that may be patterns. They include `txt` and `zip`, since patterns are
/// often shared in those.
pub fn extensions() -> Vec<&'static str> {
    format::read_extensions().chain(["txt", "zip"]).collect()
}

/// Whether `path` ends in one of the [`extensions`], in any case.
pub fn has_known_extension(path: &Path) -> bool {
    path.extension().is_some_and(|own| extensions().iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The subfolders and pattern files of one folder. Both lists are sorted by name, and leave out
/// hidden names, which start with a full stop.
pub struct Listing {
    pub subfolders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

impl Listing {
    pub fn of(folder: &Path) -> io::Result<Self> {
        let mut paths = files::entries(folder)?;
        paths.retain(|path| {
            !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
        });
        paths.sort_by_cached_key(|path| path.as_os_str().to_ascii_lowercase());
        let (subfolders, mut others): (_, Vec<_>) =
            paths.into_iter().partition(|path| files::is_folder(path));
        others.retain(|path| {
            // A broken link is listed, so that the attempt to open it reports the missing file.
            let is_broken_link = || path.is_symlink() && !path.exists();
            has_known_extension(path) && (files::is_file(path) || is_broken_link())
        });
        Ok(Self { subfolders, files: others })
    }
}

/// Replaces each folder in `paths` with the pattern files in it and in its subfolders. A folder that
/// has none is left in the list, so that the attempt to open it says so.
pub fn with_folders_expanded(paths: &[PathBuf]) -> Vec<PathBuf> {
    let files_or_itself = |path: &PathBuf| {
        let files = files_below(path);
        if files.is_empty() { vec![path.clone()] } else { files }
    };
    paths.iter().flat_map(files_or_itself).collect()
}

/// The pattern files in the folder `path` and in its subfolders, without following symbolic links to
/// subfolders. A file, or a folder that cannot be read, gives only itself.
pub fn files_below(path: &Path) -> Vec<PathBuf> {
    let Some(Ok(Listing { subfolders, files })) = files::is_folder(path).then(|| Listing::of(path))
    else {
        return vec![path.to_owned()];
    };
    let deeper = subfolders.iter().filter(|it| !it.is_symlink()).flat_map(|it| files_below(it));
    files.into_iter().chain(deeper).collect()
}
