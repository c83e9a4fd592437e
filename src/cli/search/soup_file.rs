//! Reads the user's own soups for `--from`, from a file or from standard input.

use std::fs::File;
use std::io;
use std::iter::Peekable;
use std::path::Path;

use anyhow::{Context, Result};

use crate::pattern::sequence::{self, Sequence};
use crate::pattern::soup_start::SoupStart;
use crate::{Rule, invalid};

pub type SoupIterator = Box<dyn Iterator<Item = crate::Result<SoupStart>>>;

pub struct SoupFile {
    /// The file's name, or `standard input`.
    pub name: String,
    patterns: Peekable<Sequence>,
}

impl SoupFile {
    pub fn open(path: &Path) -> Result<Self> {
        let (name, patterns) = if path == "-" {
            ("standard input".to_owned(), sequence::open(io::stdin()))
        } else {
            (
                path.display().to_string(),
                File::open(path).map_err(Into::into).and_then(sequence::open),
            )
        };
        let mut patterns = patterns.context(name.clone())?.peekable();
        patterns.peek().with_context(|| format!("{name} has no patterns"))?;
        Ok(Self { name, patterns })
    }

    /// The rule that the first soup names, if it names one.
    pub fn rule_of_first_soup(&mut self) -> Option<Rule> {
        Some(self.patterns.peek()?.as_ref().ok()?.1?.rule)
    }

    /// The soups from number `first` on. If `rule` is given, a soup that names another rule is an
    /// error. So is a soup that names a bounded board. But if such a soup is among the first `done`,
    /// which a checkpoint has finished, then the search already ignores boards, and goes on doing so.
    pub fn soups_from(self, first: u64, rule: Option<Rule>, done: u64) -> SoupIterator {
        let numbered = (0u64..).zip(self.patterns);
        let wanted = numbered.filter(move |(number, soup)| *number >= first || soup.is_err());
        let mut ignores_boards = false;
        Box::new(wanted.map(move |(number, soup)| {
            let (cells, line) = soup?;
            if let Some((own, rule)) = line.zip(rule) {
                let is_bounded = own.has_bounded_board();
                ignores_boards |= is_bounded && number - first < done;
                if own.rule.without_marks() != rule {
                    return Err(invalid!(
                        "its rule is {}, and the search's is {rule}; --rule runs all under one", own.rule
                    ));
                } else if is_bounded && !ignores_boards {
                    return Err(invalid!(
                        "its rule is {own}, and a search has no bounded board; --rule {rule} runs it in empty space"
                    ));
                }
            }
            SoupStart::centred(&cells)
        }))
    }
}
