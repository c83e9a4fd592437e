//! What a checkpoint stores of a search, so that the search can be resumed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::findings::{Findings, Occurrences};
use super::soups::SoupSource;
use super::{Lifespan, Search};
use crate::{Result, invalid};

/// The keys of a search's checkpoint. They are a stored format, and must not change.
#[derive(Serialize, Deserialize)]
pub struct SearchCheckpoint {
    #[serde(flatten)]
    source: SoupSource,
    /// The file that `--from` named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    first: u64,
    soups: u64,
    objects: BTreeMap<String, Occurrences>,
    growing: Vec<(u64, String)>,
    /// Pairs of a soup's number and its lifespan.
    longest_lived: Vec<(u64, u64)>,
}

impl Search {
    pub(crate) fn checkpoint(&mut self) -> SearchCheckpoint {
        let lifespans = self.longest_lived().iter().map(|it| (it.soup, it.generations));
        SearchCheckpoint {
            longest_lived: lifespans.collect(),
            source: self.soups.clone(),
            from: self.soups.from.clone(),
            first: self.first,
            soups: self.findings.soups,
            objects: self.findings.objects.clone(),
            growing: self.findings.growing.clone(),
        }
    }

    pub(crate) fn from_checkpoint(stored: SearchCheckpoint) -> Result<Self> {
        let SearchCheckpoint { source, from, first, soups, objects, growing, longest_lived } =
            stored;
        if !super::soup_numbers_fit(first, soups) {
            return Err(invalid!("it is damaged: its soups' numbers are too large"));
        }
        let lifespan = |(soup, generations)| Lifespan { soup, generations };
        let mut search = Self::new(&source.root, source.symmetry, source.rule, first)?;
        search.soups.from = from;
        search.findings = Findings { soups, objects, growing, ..Findings::default() };
        search.longest_lived = longest_lived.into_iter().map(lifespan).collect();
        Ok(search)
    }
}
