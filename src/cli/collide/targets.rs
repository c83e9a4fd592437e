//! Reads the patterns that `gpulife collide` is given.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::cli::interrupt;
use crate::pattern::{ReadOptions, apgcode, named, sequence};
use crate::{Cells, CollisionSettings, Pattern, Rule};

/// The most targets that are allowed take far less than this, in any format.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// A target's cells, and the rule that it names.
type TargetAndRule = crate::Result<(Cells, Option<Rule>)>;

/// Adds each pattern that `name` stands for to the targets. Unless the user has given a `rule`, the
/// first pattern's rule is used, and no other may name a different one.
pub fn add_to(settings: &mut CollisionSettings, name: &Path, rule: Option<Rule>) -> Result<()> {
    for (index, target) in patterns(name, rule)?.enumerate() {
        let add = || {
            let (cells, own_rule) = target?;
            if let Some(own) = own_rule.filter(|_| rule.is_none()).map(Rule::without_marks) {
                let first = if index == 0 { own } else { settings.rule };
                ensure!(
                    own == first,
                    "its rule is {own}, and not {first}; --rule runs all under one"
                );
                settings.rule = own;
            }
            Ok(settings.add_target(&cells)?)
        };
        add().with_context(|| format!("target {index}"))?;
    }
    Ok(())
}

/// The one pattern that `name` stands for.
pub fn one_pattern(name: &Path, rule: Option<Rule>) -> crate::Result<Pattern> {
    let options = ReadOptions { rule, ..ReadOptions::default() };
    named::open(name, options, interrupt::signal_control())?.into_pattern()
}

/// A file may hold RLE patterns one after another, an apgcode on each line, a three-dimensional
/// `.npy` array, or one pattern in any format.
fn patterns(name: &Path, rule: Option<Rule>) -> Result<Box<dyn Iterator<Item = TargetAndRule>>> {
    let with_rule = |pattern: Pattern| (pattern.cells().clone(), pattern.header.rule);
    let input: Box<dyn Read> = match name {
        _ if name == "-" => Box::new(io::stdin()),
        _ if name.exists() && !name.is_dir() => Box::new(File::open(name)?),
        _ => return Ok(Box::new([Ok(with_rule(one_pattern(name, rule)?))].into_iter())),
    };
    let mut bytes = Vec::new();
    input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "a file of targets has at most 64 MiB");

    let text = str::from_utf8(&bytes).unwrap_or_default();
    if text.split_whitespace().next().is_some_and(apgcode::is_apgcode) {
        let lines = text.lines().filter_map(|line| line.split_whitespace().next());
        let codes = Vec::from_iter(lines.map(str::to_owned));
        return Ok(Box::new(codes.into_iter().map(move |code| code.parse().map(with_rule))));
    }
    let as_sequence = || sequence::open(Cursor::new(bytes.clone()));
    let has_cells =
        |read: &crate::Result<(Cells, _)>| read.as_ref().is_ok_and(|it| !it.0.is_empty());
    // The comments of a plaintext file read as empty RLE patterns, so those do not count.
    let first_two = as_sequence().map_or(0, |it| it.take(2).take_while(has_cells).count());
    if first_two < 2 {
        let single =
            if name.is_file() { one_pattern(name, rule) } else { Pattern::read(&bytes[..]) };
        if single.is_ok() || first_two == 0 {
            return Ok(Box::new([Ok(with_rule(single?))].into_iter()));
        }
    }
    Ok(Box::new(
        as_sequence()?.map(|read| read.map(|(cells, line)| (cells, line.map(|it| it.rule)))),
    ))
}
