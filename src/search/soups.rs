//! Where a search's soups come from: a root text, the user, or collisions of gliders.

use std::sync::Arc;

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use super::abort_flag::AbortFlag;
use super::collisions::source::CollisionSource;
use super::runner::SoupRunner;
use super::soup_digest::SoupDigest;
use crate::backend::wire;
use crate::pattern::soup_start::SoupStart;
use crate::{Rule, Symmetry};

/// The numbered soups of a search. Soup n is made from the hash of the text `root` followed by n,
/// unless the user supplies the soups, or they are collisions.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SoupSource {
    pub root: String,
    #[serde(with = "wire::text")]
    pub symmetry: Symmetry,
    #[serde(with = "wire::text")]
    pub rule: Rule,
    /// The name of the file that supplies the soups, if `--from` was given.
    #[serde(skip)]
    pub from: Option<String>,
    /// The user's own soups that are in memory now, with the number of the first.
    #[serde(skip)]
    pub(super) user_soups: Option<(u64, Arc<[SoupStart]>)>,
    /// The digest of the user's own soups that are done, if a checkpoint will need it.
    #[serde(skip)]
    pub(super) digest: Option<SoupDigest>,
    /// The collisions, if those are the soups.
    #[serde(skip)]
    pub collisions: Option<Arc<CollisionSource>>,
    /// Whether the findings list the outcome of each soup.
    #[serde(skip)]
    pub(super) lists_each_outcome: bool,
}

impl SoupSource {
    pub(super) fn get(&self, number: u64) -> SoupStart {
        match &self.user_soups {
            Some((first, soups)) => soups[(number - first) as usize].clone(),
            None => self.generated(number),
        }
    }

    /// Notes that `count` soups from number `first` on are done.
    pub(super) fn add_to_digest(&mut self, first: u64, count: u64) {
        if let (Some(digest), Some((start, soups))) = (&mut self.digest, &self.user_soups) {
            let done = &soups[(first - start) as usize..][..count as usize];
            done.iter().for_each(|soup| digest.add(soup));
        }
    }

    /// The collision or the soup of `root` that has this `number`, even in a search of the user's own
    /// soups.
    pub fn generated(&self, number: u64) -> SoupStart {
        match &self.collisions {
            Some(collisions) => SoupStart::Large(collisions.cells(number).into()),
            None => self.symmetry.soup(&format!("{}{number}", self.root)),
        }
    }

    /// Whether the soups are counted by their whole outcomes. Their lifespans are then not kept.
    pub(super) fn counts_outcomes(&self) -> bool {
        self.collisions.is_some() || self.lists_each_outcome
    }

    /// A function that makes runners for these soups, with the CPU's best vector instructions.
    pub(super) fn runner_factory(&self, abort_flag: AbortFlag) -> impl Fn() -> SoupRunner + use<> {
        SoupRunner::factory(Level::new(), self.rule, abort_flag)
    }

    /// The name by which soup `number` can be opened as a pattern, such as `soup:k_abc12`. For a
    /// collision, that is its RLE.
    pub fn pattern_name(&self, number: u64) -> String {
        if let Some(file) = &self.from {
            return format!("soup {number} of {file}");
        } else if let Some(collisions) = &self.collisions {
            return collisions.rle(number).lines().skip(1).collect();
        }
        let is_plain = self.symmetry == Symmetry::default() && !self.root.contains(':');
        let symmetry = if is_plain { String::new() } else { format!("{}:", self.symmetry) };
        format!("soup:{symmetry}{}{number}", self.root)
    }
}
