//! Opens zip archives, in which Golly's users share patterns together with their rule files.
//!
//! Everything happens in memory. No script is run, and no name in an archive is used as a path.

use std::io::{Cursor, Read};

use bytesize::ByteSize;
use itertools::Itertools;
use zip::ZipArchive;

use super::{ReadOptions, rule_finder};
use crate::platform::escape;
use crate::{Error, Result, invalid};

pub const MAGIC: [u8; 4] = *b"PK\x03\x04";

/// The size limit for the archive, and also for its unpacked pattern.
const MAX_ARCHIVE_BYTES: u64 = 256 << 20;
/// The size limit for all of an archive's rule files together.
const MAX_RULE_BYTES: usize = 64 << 20;
const MAX_NAMES_IN_ERROR: usize = 20;

/// Returns the bytes of the archive's pattern, and warnings for the user. Adds the archive's rule
/// files to `options`, where they take precedence over any others.
pub fn unpack(input: impl Read, options: &mut ReadOptions) -> Result<(Vec<u8>, Vec<&'static str>)> {
    let limit = options.max_bytes.map_or(MAX_ARCHIVE_BYTES, |max| max.min(MAX_ARCHIVE_BYTES));
    let mut zip = ZipArchive::new(Cursor::new(read_within_limit(input, "the zip archive", limit)?))
        .map_err(damaged)?;
    // macOS adds a hidden metadata file for each file.
    let is_hidden =
        |name: &str| name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX");
    let mut names = Vec::new();
    for index in 0..zip.len() {
        let name = zip.by_index_raw(index).map_err(damaged)?.name().map_err(damaged)?.to_string();
        names.extend((!is_hidden(&name)).then_some((index, name)));
    }
    let ending_in = |extensions: &[&str]| {
        let has_one = |name: &str| {
            let own = name.rsplit_once('.').map_or("", |(_, extension)| extension);
            extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
        };
        Vec::from_iter(names.iter().filter(|(_, name)| has_one(name)))
    };

    let mut rule_bytes = 0;
    for &(index, _) in ending_in(&["rule"]) {
        let text =
            rule_finder::read_text(zip.by_index(index).map_err(damaged)?).map_err(damaged)?;
        rule_bytes += text.len();
        if rule_bytes > MAX_RULE_BYTES {
            return Err(too_large_error("the zip archive's rule files", MAX_RULE_BYTES as u64));
        }
        options.finder.rule_texts.insert(0, text);
    }

    let patterns = ending_in(&Vec::from_iter(super::format::read_extensions()));
    let has_scripts = !ending_in(&["lua", "py", "pl"]).is_empty();
    let mut warnings =
        Vec::from_iter(has_scripts.then_some("the zip archive's script was not run"));
    let wanted = match &options.zip_member {
        Some(member) => entries_named(member, &names),
        // As in Golly, a pattern need not be named if it alone lies in the fewest nested folders.
        None => patterns.iter().copied().min_set_by_key(|(_, name)| name.matches('/').count()),
    };
    let &[&(index, _)] = &wanted[..] else {
        return Err(match (&patterns[..], has_scripts) {
            ([], true) => invalid!("the zip archive has only a script, which gpulife does not run"),
            ([], false) => invalid!("the zip archive has no pattern in it"),
            _ => {
                error_listing_patterns(&patterns, options.zip_member.is_some() && wanted.is_empty())
            }
        });
    };
    if options.zip_member.is_none() && patterns.len() > 1 {
        warnings.push("the zip archive has more patterns in its folders; x.zip/NAME opens one");
    }
    let file = zip.by_index(index).map_err(damaged)?;
    Ok((read_within_limit(file, "the zip archive's pattern", limit)?, warnings))
}

/// A file's index in the archive, and its path there.
type Entry = (usize, String);

/// The entry whose whole path is `member`. If there is none, every entry of that name in any
/// folder.
fn entries_named<'a>(member: &str, entries: &'a [Entry]) -> Vec<&'a Entry> {
    match entries.iter().find(|(_, name)| name == member) {
        Some(entry) => vec![entry],
        None => entries.iter().filter(|(_, name)| name.ends_with(&format!("/{member}"))).collect(),
    }
}

/// The error that asks the user to choose one of an archive's patterns. `is_missing` says that the
/// user did name one, but the archive lacks it.
fn error_listing_patterns(patterns: &[&Entry], is_missing: bool) -> Error {
    let problem = match is_missing {
        true => "no file of that name".to_owned(),
        false => format!("{} patterns", patterns.len()),
    };
    let shown = patterns.iter().take(MAX_NAMES_IN_ERROR);
    let list = shown.map(|(_, name)| format!("{:.200}", escape::line(name))).join(", ");
    let more = if patterns.len() > MAX_NAMES_IN_ERROR { ", and more" } else { "" };
    invalid!(
        "the zip archive has {problem}; put a slash and one of these after its name: {list}{more}"
    )
}

fn read_within_limit(input: impl Read, what: &str, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() as u64 > limit { Err(too_large_error(what, limit)) } else { Ok(bytes) }
}

fn too_large_error(what: &str, limit: u64) -> Error {
    invalid!("the limit for {what} is {}; unpack it first", ByteSize(limit))
}

fn damaged(reason: impl std::fmt::Display) -> Error {
    invalid!("cannot read the zip archive: {reason}")
}
