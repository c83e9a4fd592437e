//! Counts soups by their whole outcome, and keeps the best collisions that leave a wanted object.
//! Like all findings, these can be merged in any order with the same result.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::collisions::shape_hash;
use super::collisions::source::CollisionSource;
use super::outcome::{Outcome, objects_in_key};
use super::runner::SoupRunner;
use crate::objects::{self, ApgcodeId};

/// With more outcomes than this, those that have the most objects are no longer listed.
pub const MAX_OUTCOMES: usize = 1 << 18;
/// At most this many of the collisions that leave the wanted objects are kept.
const MAX_FINDS: usize = 1000;

/// The outcomes of a range of soups. Checkpoints store the fields, so their names must not change.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OutcomeTable {
    /// The outcomes of collisions, by the key of each [`Outcome`].
    pub by_key: BTreeMap<String, OutcomeCount>,
    /// Outcomes with this many objects or more are left out of `by_key`.
    min_objects_unlisted: Option<u64>,
    /// The best distinct collisions that leave the wanted objects, with the best first.
    pub finds: Vec<Find>,
    /// How many collisions left the wanted objects.
    pub found_count: u64,
    /// Each soup's number and outcome, if the search lists those.
    #[serde(skip)]
    pub of_each_soup: Vec<(u64, Outcome)>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct OutcomeCount {
    pub count: u64,
    /// The lowest number of a soup that had the outcome.
    pub first_soup: u64,
}

/// A collision that leaves the wanted objects. A better one sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Find {
    other_objects: u64,
    /// The area of the collision's bounding box.
    area: u64,
    /// It is the same for a collision that was drawn twice, or that mirrors another.
    shape_hash: u64,
    pub soup: u64,
}

impl OutcomeCount {
    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.first_soup = self.first_soup.min(other.first_soup);
    }
}

impl OutcomeTable {
    pub fn merge(&mut self, other: Self) {
        for (key, count) in other.by_key {
            if self.min_objects_unlisted.is_none_or(|min| object_count(&key) < min) {
                self.by_key.entry(key).and_modify(|own| own.add(count)).or_insert(count);
            }
        }
        self.finds.extend(other.finds);
        self.keep_best_finds();
        self.found_count += other.found_count;
        self.of_each_soup.extend(other.of_each_soup);
    }

    /// If there are too many outcomes, drops all those that have some number of objects or more. The
    /// counts of the others stay exact, and what is left does not depend on when this was called.
    pub fn limit_size(&mut self, max_outcomes: usize) {
        if self.by_key.len() > max_outcomes {
            let min =
                objects::sorted(self.by_key.keys().map(|key| object_count(key)))[max_outcomes];
            self.by_key.retain(|key, _| object_count(key) < min);
            self.min_objects_unlisted = Some(min);
        }
    }

    fn keep_best_finds(&mut self) {
        self.finds.sort_unstable();
        self.finds.dedup_by_key(|find| (find.other_objects, find.area, find.shape_hash));
        self.finds.truncate(MAX_FINDS);
    }
}

fn object_count(key: &str) -> u64 {
    objects_in_key(key).map(|(_, count)| count).sum()
}

/// Collects one worker's outcomes during a round.
pub struct OutcomeCounter<'a> {
    /// The collisions, or `None` if the outcome of each soup is listed instead.
    collisions: Option<&'a CollisionSource>,
    /// The outcomes so far, by the sorted list of their objects.
    seen: FxHashMap<Vec<ApgcodeId>, SeenOutcome>,
    table: OutcomeTable,
    /// The last of the finds that were kept, once there are as many as can be.
    worst_kept_find: Option<Find>,
}

struct SeenOutcome {
    outcome: Outcome,
    count: OutcomeCount,
    /// How many objects there are besides the wanted ones, if all of those are there.
    other_objects: Option<u64>,
}

impl<'a> OutcomeCounter<'a> {
    pub fn new(collisions: Option<&'a CollisionSource>) -> Self {
        let (seen, table) = Default::default();
        Self { collisions, seen, table, worst_kept_find: None }
    }

    /// Adds the soup with the number `soup`, which `runner` has just finished.
    pub fn add_soup(&mut self, soup: u64, runner: &mut SoupRunner) {
        runner.objects.sort_unstable();
        let seen = match self.seen.get_mut(&runner.objects) {
            Some(seen) => seen,
            None => {
                let outcome = runner.outcome();
                let other_objects =
                    self.collisions.and_then(|it| it.settings.objects_besides_wanted(&outcome));
                let count = OutcomeCount { count: 0, first_soup: soup };
                let seen = SeenOutcome { outcome, count, other_objects };
                self.seen.entry(runner.objects.clone()).or_insert(seen)
            }
        };
        seen.count.add(OutcomeCount { count: 1, first_soup: soup });
        match (self.collisions, seen.other_objects) {
            (None, _) => self.table.of_each_soup.push((soup, seen.outcome.clone())),
            (Some(collisions), Some(others)) => self.add_find(collisions, soup, others),
            (Some(_), None) => {}
        }
    }

    fn add_find(&mut self, collisions: &CollisionSource, soup: u64, other_objects: u64) {
        self.table.found_count += 1;
        let is_beaten = |area| {
            self.worst_kept_find
                .is_some_and(|it| (it.other_objects, it.area) < (other_objects, area))
        };
        if is_beaten(0) {
            return;
        }
        let cells = collisions.cells_before_contact(soup);
        let area = objects::bounds(&cells).area();
        if is_beaten(area) {
            return;
        }
        self.table.finds.push(Find { other_objects, area, shape_hash: shape_hash(&cells), soup });
        if self.table.finds.len() == 2 * MAX_FINDS {
            self.table.keep_best_finds();
            self.worst_kept_find = self.table.finds.get(MAX_FINDS - 1).copied();
        }
    }

    pub fn into_table(mut self) -> OutcomeTable {
        if self.collisions.is_some() {
            let counts = self.seen.into_values().map(|it| (it.outcome.key().to_owned(), it.count));
            self.table.by_key = counts.collect();
        }
        self.table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_table_drops_its_largest_outcomes_whatever_the_order() {
        let part = |keys: &[&str]| {
            let count = OutcomeCount { count: 1, first_soup: 0 };
            let by_key = keys.iter().map(|&key| (key.to_owned(), count)).collect();
            OutcomeTable { by_key, ..OutcomeTable::default() }
        };
        let mut parts = [
            part(&["a*5", "a*1 b*1", "b*4"]),
            part(&["", "b*3", "a*1 b*1", "a*3"]),
            part(&["a*5"]),
        ];
        for _ in 0..parts.len() {
            let mut table = OutcomeTable::default();
            for part in parts.clone() {
                table.merge(part);
                table.limit_size(3);
            }
            let counts = table.by_key.iter().map(|(key, it)| (key.as_str(), it.count));
            assert_eq!(Vec::from_iter(counts), [("", 1), ("a*1 b*1", 2)]);
            parts.rotate_left(1);
        }
    }
}
