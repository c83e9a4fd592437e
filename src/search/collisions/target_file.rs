//! Reads the targets of collisions from a file that may hold many.

use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::CollisionSettings;
use crate::pattern::{Header, ReadOptions, Source, named, sequence};
use crate::platform::control::Control;
use crate::platform::files::{self, File};
use crate::{Cells, Pattern, Result, Rule, invalid};

/// The most targets that are allowed take far less than this, in any format.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// Each target's cells, and the rule that it names.
type TargetsAndRules = Box<dyn Iterator<Item = Result<(Cells, Option<Rule>)>>>;

impl CollisionSettings {
    /// Reads the targets that `name` stands for. It may be anything that [`Pattern::open`] takes. A
    /// file may also hold RLE patterns one after another, an apgcode or a name on each line, or a
    /// three-dimensional `.npy` array.
    ///
    /// All the targets get `rule`. If that is `None` they get the first target's, and no other may
    /// name a different one.
    pub fn read_targets(
        name: &Path,
        rule: Option<Rule>,
        stop: &AtomicBool,
    ) -> Result<Vec<Pattern>> {
        // Adding each target to these settings refuses a file past their limits, before all is read.
        let (mut settings, mut patterns) = (Self::new(1, rule.unwrap_or_default()), Vec::new());
        for (index, target) in open(name, rule, stop.into())?.enumerate() {
            let read = || {
                let (cells, own_rule) = target?;
                if let Some(own) = own_rule.filter(|_| rule.is_none()).map(Rule::without_marks) {
                    let first = if index == 0 { own } else { settings.rule };
                    if own != first {
                        return Err(invalid!(
                            "its rule is {own}, and not {first}; name one rule to run them all"
                        ));
                    }
                    settings.rule = own;
                }
                settings.add_target(&cells)?;
                Pattern::from_cells(cells, settings.rule)
            };
            patterns.push(read().map_err(|error| invalid!("target {index}: {error}"))?);
        }
        Ok(patterns)
    }
}

fn open(name: &Path, rule: Option<Rule>, control: Control) -> Result<TargetsAndRules> {
    let options = ReadOptions { rule, ..ReadOptions::default() };
    let with_rule = |pattern: Pattern| (pattern.cells().clone(), pattern.header.rule);
    let only = |pattern| Box::new([Ok(with_rule(pattern))].into_iter()) as TargetsAndRules;
    let input: Box<dyn Read> = match name {
        _ if name == "-" => Box::new(io::stdin()),
        _ if name.exists() && !name.is_dir() => Box::new(File::open(name)?),
        _ => return named::open(name, options, control)?.into_pattern().map(only),
    };
    let mut bytes = Vec::new();
    input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(invalid!("a file of targets has at most 64 MiB"));
    }
    let bytes = Arc::<[u8]>::from(bytes);
    if let Some(patterns) = sequence::open_list_of_names(Cursor::new(bytes.clone()))? {
        return Ok(Box::new(patterns.map(move |pattern| pattern.map(with_rule))));
    }

    let as_sequence = || sequence::open(Cursor::new(bytes.clone()));
    let has_cells = |read: &Result<(Cells, _)>| read.as_ref().is_ok_and(|it| !it.0.is_empty());
    // The comments of a plaintext file read as empty RLE patterns, so those do not count.
    let first_two = as_sequence().map_or(0, |it| it.take(2).take_while(has_cells).count());
    if first_two < 2 {
        let source = match files::is_file(name) {
            true => named::open(name, options, control),
            false => Source::open(&bytes[..], options),
        };
        let has_more = |it: &Source| it.header.warnings.contains(&Header::SECOND_PATTERN_NOTICE);
        // A file of several patterns is read as a sequence even if that fails, so that none is
        // dropped. The error then names the line that is in the way.
        if source.as_ref().map_or(first_two == 0, |source| !has_more(source)) {
            return source?.into_pattern().map(only);
        }
    }
    let patterns = as_sequence()?;
    Ok(Box::new(patterns.map(|read| read.map(|(cells, line)| (cells, line.map(|it| it.rule))))))
}
