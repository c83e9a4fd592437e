//! Finds the pattern that a user means by a name. Every command and call that takes a pattern comes
//! here, so they all take the same things.

use std::io;
use std::path::Path;

use super::{Pattern, ReadOptions, Source, apgcode, listing, soup};
use crate::platform::control::{CancellableStream, Control};
use crate::platform::files::{self, File};
use crate::platform::wording;
use crate::{Result, invalid};

/// Opens `name`, which may be `-` for standard input, a file, a built-in name, a search's soup, an
/// apgcode, or the text of a file. If a file has that name, the file wins.
pub fn open<'a>(name: &Path, options: ReadOptions, control: Control<'a>) -> Result<Source<'a>> {
    let text = name.to_string_lossy();
    if text == "-" {
        Source::open(io::stdin(), options)
    } else if files::is_file(name) {
        open_file(name, options, control)
    } else if let Some(pattern) = Pattern::builtin(&text) {
        Ok(pattern.into())
    } else if let Some(soup) = text.strip_prefix(soup::SOUP_NAME_PREFIX) {
        Ok(soup::from_name(soup)?.into())
    } else if is_text_of_file(name) || apgcode::is_apgcode(&text) && name.extension().is_none() {
        Source::open(io::Cursor::new(text.into_owned()), options)
    } else if listing::files_below(name).is_empty() {
        Err(invalid!("there are no pattern files in this folder"))
    } else {
        open_file(name, options, control)
    }
}

/// Whether `name` is the text of a pattern file, such as `bo$2bo$3o!`, and not a path. A mistyped
/// path may have a `$` too, so it is told apart by its folder or its extension.
pub fn is_text_of_file(name: &Path) -> bool {
    let text = name.to_string_lossy();
    let looks_like_path = || text.contains(['/', '\\']) || listing::has_known_extension(name);
    let looks_like_text = text.contains('\n')
        || text.trim_end().ends_with('!')
        || text.contains(['$', '!']) && !looks_like_path();
    looks_like_text && !files::is_file(name) && !files::is_folder(name)
}

fn open_file<'a>(name: &Path, options: ReadOptions, control: Control<'a>) -> Result<Source<'a>> {
    // A path that leads through a file names a pattern in a zip archive.
    let path = name.ancestors().find(|path| files::is_file(path)).unwrap_or(name);
    let inside = name.strip_prefix(path).ok().filter(|_| path != name);
    let zip_member = inside.map(|inside| inside.to_string_lossy().replace('\\', "/"));
    let stream = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::new(error.kind(), wording::NO_SUCH_PATTERN),
        _ => error,
    })?;
    let finder = options.finder.with_folder_of(path);
    Source::open(
        CancellableStream { stream, control },
        ReadOptions { finder, zip_member, ..options },
    )
}
