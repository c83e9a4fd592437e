//! Groups cells, or larger items, that lie close together.

use rustc_hash::FxHashMap;

use super::{Point, touching_offsets};
use crate::Rect;

/// The sets of cells that are joined by chains of touching cells.
pub fn clusters(cells: impl Iterator<Item = Point>) -> Vec<Vec<Point>> {
    let cells: Vec<Point> = cells.collect();
    let indices: FxHashMap<Point, usize> = cells.iter().copied().zip(0..).collect();
    // Half of the offsets are enough, since joining a to b also joins b to a.
    let offsets = Vec::from_iter(touching_offsets().filter(|&to| to > (0, 0)));
    let mut sets = DisjointSets::new(cells.len());
    for (index, (x, y)) in cells.iter().enumerate() {
        for &other in offsets.iter().filter_map(|(dx, dy)| indices.get(&(x + dx, y + dy))) {
            sets.join(index, other);
        }
    }
    sets.split_into_sets(cells)
}

/// Groups `items` by joining each pair for which `belong_together` is true. That is called only for
/// pairs whose `extent`s are at most `gap` cells apart.
pub fn group_nearby_items<T>(
    items: Vec<T>,
    gap: i64,
    extent: impl Fn(&T) -> Rect,
    belong_together: impl Fn(&T, &T) -> bool,
) -> Vec<Vec<T>> {
    let mut from_left: Vec<(Rect, usize)> = items.iter().map(extent).zip(0..).collect();
    from_left.sort_unstable_by_key(|(extent, _)| extent.x);
    let mut sets = DisjointSets::new(items.len());
    for (place, &(extent, index)) in from_left.iter().enumerate() {
        let reach = extent.grown(gap);
        let in_line =
            from_left[place + 1..].iter().take_while(|(other, _)| other.x < reach.right());
        for &(_, other) in in_line.filter(|(other, _)| reach.intersection(*other).is_some()) {
            if belong_together(&items[index], &items[other]) {
                sets.join(index, other);
            }
        }
    }
    sets.split_into_sets(items)
}

/// Union-find, over the indices of a list.
pub(super) struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    pub fn new(length: usize) -> Self {
        Self { parents: (0..length).collect() }
    }

    fn root_of_set(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }

    pub fn join(&mut self, one: usize, another: usize) {
        let (one, another) = (self.root_of_set(one), self.root_of_set(another));
        self.parents[one.max(another)] = one.min(another);
    }

    /// Splits `items`, which has one item for each index, into the sets that have been joined.
    pub fn split_into_sets<T>(mut self, items: Vec<T>) -> Vec<Vec<T>> {
        let mut sets: Vec<Vec<T>> = items.iter().map(|_| Vec::new()).collect();
        for (index, item) in items.into_iter().enumerate() {
            sets[self.root_of_set(index)].push(item);
        }
        sets.retain(|set| !set.is_empty());
        sets
    }
}
