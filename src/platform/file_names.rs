//! Reads the parts of a file's name.

use std::path::Path;

/// Whether the name ends in a full stop and `extension`, in upper or lower case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The name without its folders, as text for the user.
#[cfg(feature = "workbench")]
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
