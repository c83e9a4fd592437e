//! Reads the rules that a survey covers, and groups them into batches.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::pattern::lines::Lines;
use crate::rule::number;
use crate::{BatchRules, Rule};

const MAX_RULE_LIST_BYTES: usize = 64 << 20;

/// One rule of a survey. A B/S rule is kept as just its number, since a survey may cover all
/// 262,144.
#[derive(Clone, Copy, PartialEq)]
pub enum SurveyRule {
    Numbered(u32),
    Other(Rule),
}

impl SurveyRule {
    pub fn of(rule: Rule) -> Result<Self> {
        ensure!(rule.is_life_like(), "a survey needs two-state rules of range 1, not {rule}");
        Ok(rule.number().map_or(Self::Other(rule), Self::Numbered))
    }

    pub fn number(self) -> Option<u32> {
        if let Self::Numbered(number) = self { Some(number) } else { None }
    }

    pub fn name(self) -> String {
        match self {
            Self::Numbered(it) => number::notation_of_number(it),
            Self::Other(rule) => rule.to_string(),
        }
    }
}

/// Cuts `rules` into slices of at most `max_rules` that can share a batch. Only B/S rules can, so
/// any other rule is alone in its slice.
pub fn split_into_batches(
    rules: &[SurveyRule],
    max_rules: usize,
) -> impl Iterator<Item = &[SurveyRule]> {
    rules
        .chunk_by(|one, next| one.number().and(next.number()).is_some())
        .flat_map(move |run| run.chunks(max_rules))
}

/// The rule of each board in a batch that has `soups` boards for each of `rules`.
pub fn batch_rules(rules: &[SurveyRule], soups: usize) -> BatchRules {
    match rules[0] {
        SurveyRule::Other(rule) => BatchRules::All(rule),
        _ => BatchRules::Each(
            rules.iter().flat_map(|it| std::iter::repeat_n(it.number(), soups)).flatten().collect(),
        ),
    }
}

/// Parses a rule, which must not have a suffix, since all the rules run on the same boards.
pub fn parse(text: &str) -> Result<Rule> {
    ensure!(!text.contains(':'), "a survey's rules take no suffix; use --size and --edge");
    Ok(text.parse()?)
}

/// Reads a file that has a rule on each line. Blank lines, and anything after a `#`, are ignored.
pub fn read_list(path: &Path) -> Result<Vec<SurveyRule>> {
    let text = Lines::new(File::open(path)?).read_to_end(MAX_RULE_LIST_BYTES)?;
    ensure!(text.len() < MAX_RULE_LIST_BYTES, "a list of rules is under 64 MiB");
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let rule = |(number, line): (u64, &str)| {
        parse(line).and_then(SurveyRule::of).with_context(|| format!("line {number}"))
    };
    let rules: Vec<_> =
        (1..).zip(lines).filter(|it| !it.1.is_empty()).map(rule).collect::<Result<_>>()?;
    ensure!(!rules.is_empty(), "there are no rules in it");
    Ok(rules)
}
