//! What a search of collisions gives its caller. The command's JSON, and Python, read these types.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::Serialize;

use super::{Collider, CollisionSettings, source_of};
use crate::backend::wire;
use crate::pattern::soup_start::SoupStart;
use crate::search::abort_flag::AbortFlag;
use crate::search::outcome_counter::Find;
use crate::search::runner::SoupRunner;
use crate::{Outcome, Rule, Search};

/// All the collisions that left the same objects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CollisionOutcome {
    /// The objects that each of the collisions left.
    pub objects: Outcome,
    /// How many collisions left them.
    pub count: u64,
    /// The first of the collisions, as RLE.
    pub rle: String,
}

/// A collision that leaves the objects that were looked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FoundCollision {
    /// The collision, as RLE.
    pub rle: String,
    /// All the objects that it leaves.
    pub objects: Outcome,
    /// The generation at which it settles, as [`Board::identify`](crate::Board::identify) defines
    /// it, or `None` if it never does.
    pub generations: Option<u64>,
    /// Which target it has, counted from 0, if there are targets.
    pub target: Option<usize>,
}

#[derive(Serialize)]
pub(crate) struct CollisionResults {
    pub gliders: u32,
    pub targets: usize,
    #[serde(with = "wire::text")]
    pub rule: Rule,
    pub seed: u64,
    within: u64,
    pub collisions: u64,
    pub outcomes: Vec<CollisionOutcome>,
    /// How many collisions have an outcome with too many objects to be listed.
    pub unlisted: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found: Option<Vec<FoundCollision>>,
    /// How many collisions left the wanted objects, with repeats and with those that were not kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found_count: Option<u64>,
}

impl Collider {
    /// Every outcome so far, with the commonest first. If there are more than 262,144, those with
    /// the most objects are left out.
    pub fn outcomes(&self) -> Vec<CollisionOutcome> {
        outcomes(&self.search)
    }

    /// The best thousand distinct collisions that leave the objects given to
    /// [`find`](CollisionSettings::find). Those that leave the fewest other objects come first, and
    /// among those, the ones with the smallest bounding box. This runs them again.
    pub fn found(&self) -> Vec<FoundCollision> {
        found(&self.search)
    }

    /// What was run and what was found, with the keys of `gpulife collide --json`.
    pub fn results(&self) -> impl Serialize + use<> {
        CollisionResults::of(&self.search)
    }
}

impl CollisionResults {
    /// The results of a `search` whose soups are collisions.
    pub fn of(search: &Search) -> Self {
        let CollisionSettings { gliders, rule, seed, within, targets, wanted, .. } =
            &source_of(search).settings;
        let (outcomes, is_finding) = (outcomes(search), !wanted.is_empty());
        let unlisted =
            outcomes.iter().fold(search.soups(), |left, it| left.saturating_sub(it.count));
        Self {
            gliders: *gliders,
            targets: targets.len(),
            rule: *rule,
            seed: *seed,
            within: *within,
            collisions: search.soups(),
            outcomes,
            unlisted,
            found: is_finding.then(|| found(search)),
            found_count: is_finding.then_some(search.findings.outcomes.found_count),
        }
    }
}

fn outcomes(search: &Search) -> Vec<CollisionOutcome> {
    let source = source_of(search);
    let mut counted = Vec::from_iter(&search.findings.outcomes.by_key);
    counted.sort_by_key(|(_, it)| (Reverse(it.count), it.first_soup));
    let entries = counted.into_par_iter().map(|(key, it)| CollisionOutcome {
        objects: Outcome::from_key(key),
        count: it.count,
        rle: source.rle(it.first_soup),
    });
    entries.collect()
}

fn found(search: &Search) -> Vec<FoundCollision> {
    let (source, runners) = (source_of(search), search.soups.runner_factory(AbortFlag::default()));
    let describe = |runner: &mut SoupRunner, find: &Find| {
        let soup = SoupStart::Large(source.cells_before_contact(find.soup).into());
        let generations = runner.lifespan(&soup);
        FoundCollision {
            rle: source.rle(find.soup),
            objects: runner.outcome(),
            generations,
            target: source.target_of(find.soup),
        }
    };
    search.findings.outcomes.finds.par_iter().map_init(runners, describe).collect()
}
