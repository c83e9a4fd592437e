//! What a checkpoint stores of a search, so that the search can be resumed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::abort_flag::AbortFlag;
use super::findings::{Findings, Occurrences};
use super::outcome_counter::OutcomeTable;
use super::soup_digest::SoupDigest;
use super::soups::SoupSource;
use super::{CollisionSettings, Lifespan, Search};
use crate::pattern::soup_start::SoupStart;
use crate::platform::control::Control;
use crate::{Result, invalid};

/// The keys of a search's checkpoint. They are a stored format, and must not change.
#[derive(Serialize, Deserialize)]
pub struct SearchCheckpoint {
    #[serde(flatten)]
    source: SoupSource,
    /// The file that `--from` named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    /// The `SoupDigest` of that file's soups that are done. Earlier releases did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from_digest: Option<String>,
    first: u64,
    soups: u64,
    objects: BTreeMap<String, Occurrences>,
    growing: Vec<(u64, String)>,
    /// Pairs of a soup's number and its lifespan.
    longest_lived: Vec<(u64, u64)>,
    /// Only a search of collisions has these two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub collisions: Option<CollisionSettings>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    outcomes: Option<OutcomeTable>,
}

impl Search {
    pub(crate) fn checkpoint(&mut self) -> SearchCheckpoint {
        let lifespans = self.longest_lived().iter().map(|it| (it.soup, it.generations));
        SearchCheckpoint {
            longest_lived: lifespans.collect(),
            source: self.soups.clone(),
            from: self.soups.from.clone(),
            from_digest: self.soups.digest.map(|digest| digest.to_string()),
            first: self.first,
            soups: self.findings.soups,
            objects: self.findings.objects.clone(),
            growing: self.findings.growing.clone(),
            collisions: self.soups.collisions.as_ref().map(|it| it.settings.clone()),
            outcomes: self.soups.collisions.as_ref().map(|_| self.findings.outcomes.clone()),
        }
    }

    pub(crate) fn from_checkpoint(stored: SearchCheckpoint) -> Result<Self> {
        let SearchCheckpoint { source, first, soups, objects, growing, .. } = stored;
        if !super::soup_numbers_fit(first, soups) {
            return Err(invalid!("it is damaged: its soups' numbers are too large"));
        }
        let lifespan = |(soup, generations)| Lifespan { soup, generations };
        let mut search = Self::new(&source.root, source.symmetry, source.rule, first)?;
        search.soups.from = stored.from;
        let outcomes = stored.outcomes.unwrap_or_default();
        search.findings = Findings { soups, objects, outcomes, growing, ..Findings::default() };
        search.longest_lived = stored.longest_lived.into_iter().map(lifespan).collect();
        Ok(search)
    }

    /// Reads from `soups` as many as the search has done, and returns whether they are the ones
    /// that it counted. `stored_digest` is its checkpoint's. From now on the search keeps a digest
    /// of the user's soups, so a new search that will be saved must call this too.
    ///
    /// A checkpoint of an earlier release has no digest. Its longest-lived soups are then run
    /// again, and most of them must live as long as it says.
    pub(crate) fn verify_user_soups(
        &mut self,
        mut soups: impl Iterator<Item = Result<SoupStart>>,
        stored_digest: Option<&str>,
        control: Control,
    ) -> Result<bool> {
        let (mut digest, mut other_lifespans) = (SoupDigest::default(), 0);
        let mut runner = self.soups.runner_factory(AbortFlag::default())();
        for number in (0..self.soups()).map(|done| self.first + done) {
            control.check()?;
            let Some(soup) = soups.next() else { return Ok(false) };
            let soup = soup.map_err(|error| error.context(format!("soup {number}")))?;
            digest.add(&soup);
            if stored_digest.is_none()
                && let Some(stored) = self.longest_lived.iter().find(|it| it.soup == number)
            {
                other_lifespans += usize::from(runner.lifespan(&soup) != Some(stored.generations));
            }
        }
        self.soups.digest = Some(digest);
        Ok(match stored_digest {
            Some(stored) => stored == digest.to_string(),
            None => other_lifespans <= self.longest_lived.len().saturating_sub(1) / 2,
        })
    }
}
