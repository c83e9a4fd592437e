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

/// The subfolders and pattern files of one folder. Both lists are sorted by name, and leave out
/// hidden names, which start with a full stop.
pub struct Listing {
    pub subfolders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

impl Listing {
    pub fn of(folder: &Path) -> io::Result<Self> {
        let (mut paths, extensions) = (files::entries(folder)?, extensions());
        paths.retain(|path| {
            !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
        });
        paths.sort_by_cached_key(|path| path.as_os_str().to_ascii_lowercase());
        let (subfolders, mut others): (_, Vec<_>) =
            paths.into_iter().partition(|path| files::is_folder(path));
        others.retain(|path| {
            let is_known =
                |own: &std::ffi::OsStr| extensions.iter().any(|it| own.eq_ignore_ascii_case(it));
            // A broken link is listed, so that the attempt to open it reports the missing file.
            let is_broken_link = || path.is_symlink() && !path.exists();
            path.extension().is_some_and(is_known) && (files::is_file(path) || is_broken_link())
        });
        Ok(Self { subfolders, files: others })
    }
}

/// Replaces each folder in `paths` with the pattern files in it and in its subfolders. A symbolic
/// link to a folder is followed only if it is itself in `paths`. A folder that cannot be read is
/// left in the list, so that the attempt to open it reports the cause.
pub fn with_folders_expanded(paths: &[PathBuf]) -> Vec<PathBuf> {
    let contents = |path: &PathBuf| match files::is_folder(path).then(|| Listing::of(path)) {
        Some(Ok(Listing { mut subfolders, files })) => {
            subfolders.retain(|it| !it.is_symlink());
            [files, with_folders_expanded(&subfolders)].concat()
        }
        _ => vec![path.clone()],
    };
    paths.iter().flat_map(contents).collect()
}
