//! Catches a mistyped command, which clap would take for a pattern to open in the window.

use std::ffi::OsStr;
use std::path::Path;

use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::Pattern;

/// The error to show if the first argument names no pattern, but is close to a command's name.
pub fn for_mistyped_command(mut program: Command, first_argument: &OsStr) -> Option<clap::Error> {
    // clap adds the `help` subcommand only when the command is built.
    program.build();
    let word = first_argument.to_str()?;
    let could_be_command = word.bytes().all(|symbol| symbol.is_ascii_alphabetic());
    let is_pattern = || Pattern::builtin(word).is_some() || Path::new(word).is_file();
    if !could_be_command || program.find_subcommand(word).is_some() || is_pattern() {
        return None;
    }
    let names = program.get_subcommands().filter(|it| !it.is_hide_set()).map(Command::get_name);
    let nearest = closest_command_name(&word.to_ascii_lowercase(), names)?.to_owned();

    let mut error = clap::Error::new(ErrorKind::InvalidSubcommand).with_cmd(&program);
    error.insert(ContextKind::InvalidSubcommand, ContextValue::String(word.to_owned()));
    error.insert(ContextKind::SuggestedSubcommand, ContextValue::String(nearest));
    Some(error)
}

/// The command name that is closest to `word`, if any is close. A name is close if at most about a
/// third of its letters are wrong, or if one of the two is the start of the other, as with `ident`
/// and `benchmark`.
fn closest_command_name<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let edits = |name: &str| strsim::damerau_levenshtein(word, name);
    let shares_start =
        |name: &str| word.len() >= 2 && name.starts_with(word) || word.starts_with(name);
    names
        .filter(|name| edits(name) <= name.len().div_ceil(3) || shares_start(name))
        .min_by_key(|name| edits(name))
}
