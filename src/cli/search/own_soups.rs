//! Reads the user's own soups for `--from`, from a file or from standard input.

use std::fs::File;
use std::io;
use std::iter::Peekable;
use std::path::Path;

use anyhow::{Context, Result};

use crate::pattern::sequence::{self, Sequence};
use crate::pattern::soup_start::SoupStart;
use crate::{Rule, invalid};

pub type Soups = Box<dyn Iterator<Item = crate::Result<SoupStart>>>;

pub struct OwnSoups {
    /// The file's name, or `standard input`.
    pub name: String,
    patterns: Peekable<Sequence>,
}

impl OwnSoups {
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
    pub fn first_rule(&mut self) -> Option<Rule> {
        self.patterns.peek()?.as_ref().ok()?.1
    }

    /// The soups from number `first` on. If `rule` is given, a soup that names another rule is an
    /// error.
    pub fn starting_at(self, first: u64, rule: Option<Rule>) -> Soups {
        let numbered = (0u64..).zip(self.patterns);
        let wanted = numbered.filter(move |(number, soup)| *number >= first || soup.is_err());
        Box::new(wanted.map(move |(_, soup)| match (soup?, rule) {
            ((_, Some(own)), Some(rule)) if own.without_marks() != rule => Err(invalid!(
                "its rule is {own}, and the search's is {rule}; --rule runs all under one"
            )),
            ((cells, _), _) => SoupStart::centred(&cells),
        }))
    }
}
