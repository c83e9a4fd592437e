//! The rules that a survey covers.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::pattern::decoded;
use crate::rule::number;
use crate::{BatchRules, Rule};

const MOST_LIST_BYTES: u64 = 64 << 20;

/// A B/S rule is kept as its number, since a survey may have them all.
#[derive(Clone, Copy, PartialEq)]
pub enum Surveyed {
    Numbered(u32),
    Other(Rule),
}

impl Surveyed {
    pub fn of(rule: Rule) -> Result<Self> {
        ensure!(rule.is_life_like(), "a survey needs two-state rules of range 1, not {rule}");
        Ok(rule.number().map_or(Self::Other(rule), Self::Numbered))
    }

    pub fn number(self) -> Option<u32> {
        if let Self::Numbered(number) = self { Some(number) } else { None }
    }

    pub fn spelled(self) -> String {
        match self {
            Self::Numbered(it) => number::spelled(it),
            Self::Other(rule) => rule.to_string(),
        }
    }
}

/// Cuts `rules` into runs of at most `most` that can share a batch.
pub fn runs(rules: &[Surveyed], most: usize) -> impl Iterator<Item = &[Surveyed]> {
    rules
        .chunk_by(|one, next| one.number().and(next.number()).is_some())
        .flat_map(move |run| run.chunks(most))
}

/// The rules of a batch that has `soups` boards for each rule of a run.
pub fn for_batch(run: &[Surveyed], soups: usize) -> BatchRules {
    match run[0] {
        Surveyed::Other(rule) => BatchRules::All(rule),
        _ => BatchRules::Each(
            run.iter().flat_map(|it| std::iter::repeat_n(it.number(), soups)).flatten().collect(),
        ),
    }
}

/// A rule on each line. Blank lines, and whatever follows a `#`, are passed over.
pub fn read_list(path: &Path) -> Result<Vec<Surveyed>> {
    let mut bytes = Vec::new();
    decoded(File::open(path)?).take(MOST_LIST_BYTES).read_to_end(&mut bytes)?;
    ensure!((bytes.len() as u64) < MOST_LIST_BYTES, "a list of rules is under 64 MiB");
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    let lines = text
        .split(['\n', '\r'])
        .map(|line| line.split(['#', '\x1a']).next().unwrap_or_default().trim());
    let rule = |(number, line): (u64, &str)| {
        line.parse()
            .map_err(Into::into)
            .and_then(Surveyed::of)
            .with_context(|| format!("line {number}"))
    };
    let rules: Vec<_> =
        (1..).zip(lines).filter(|it| !it.1.is_empty()).map(rule).collect::<Result<_>>()?;
    ensure!(!rules.is_empty(), "there are no rules in it");
    Ok(rules)
}
