//! A board's cells as a quadtree: a root, and the store that holds its nodes.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::collect::Keep;
use super::footprint::Footprint;
use super::leaf::{Layer, LeafFormat};
use super::measure::{Measurement, MeasurementCache};
use super::node::Id;
use super::store::{Store, StoreFull, Writer};
use crate::universe::Lease;
use crate::{Rect, Result, Size};

pub struct Tree {
    pub store: Store,
    pub root: Id,
    pub footprint: Footprint,
    /// The root of an earlier generation. If `root` equals it again, the board has repeated.
    pub earlier_root: Id,
    /// The cached populations and bounding boxes, for each `Layer`.
    measures: [Mutex<MeasurementCache>; Layer::COUNT],
}

impl Tree {
    /// An empty tree, with room for this many branches and leaves.
    pub fn new(lease: Lease, size: Size, format: LeafFormat, counts: [usize; 2]) -> Result<Self> {
        Ok(Self {
            store: Store::new(lease, format, counts)?,
            root: Id::EMPTY,
            footprint: Footprint::of_root(size, format),
            earlier_root: Id::EMPTY,
            measures: Default::default(),
        })
    }

    /// Measures the cells of `layer`. Returns the root's measurement, and the cache that now holds
    /// those of its nodes.
    pub fn measures(&self, layer: Layer) -> (Measurement, MutexGuard<'_, MeasurementCache>) {
        let mut measures =
            self.measures[layer.index()].lock().unwrap_or_else(PoisonError::into_inner);
        (measures.of_root(&self.store, layer, self.root, self.footprint.level), measures)
    }

    pub fn measure(&self, layer: Layer) -> Measurement {
        self.measures(layer).0
    }

    pub fn bounds(&self, layer: Layer) -> Option<Rect> {
        Some(self.measure(layer).bounds()?.moved(self.footprint.x, self.footprint.y))
    }

    /// Calls `make` to build new nodes from `node`. Whenever the store fills up, this makes room
    /// and calls `make` again, with the new id of `node`.
    pub fn build<T>(
        &mut self,
        mut node: Id,
        make: impl Fn(&mut Writer, Id) -> Result<T, StoreFull>,
    ) -> Result<T> {
        let mut has_collected = false;
        loop {
            if let Ok(made) = make(&mut self.store.writer(), node) {
                return Ok(made);
            }
            // A second collection would only free the nodes that `make` has just built, and needs
            // again.
            if has_collected {
                self.store.grow(self.store.max_bytes())?;
            } else {
                has_collected = self.make_room(std::slice::from_mut(&mut node))?;
            }
        }
    }

    /// Calls [`Store::make_room`], and keeps the root, landmark and `pinned`, with their new ids.
    pub fn make_room(&mut self, pinned: &mut [Id]) -> Result<bool> {
        let mut roots = [&[self.root, self.earlier_root], &*pinned].concat();
        let has_collected = self.store.make_room(&mut roots);
        if !matches!(has_collected, Ok(false)) {
            (self.root, self.earlier_root, self.measures) =
                (roots[0], roots[1], Default::default());
            pinned.copy_from_slice(&roots[2..]);
        }
        has_collected
    }

    /// Frees every node but the root's, and forgets all results.
    pub fn forget_results(&mut self) {
        self.store.collect(std::slice::from_mut(&mut self.root), Keep::NoResults);
        (self.earlier_root, self.measures) = (Id::EMPTY, Default::default());
    }

    /// Replaces the cells with those of another tree of the same size.
    pub fn copy_from(&mut self, other: &Self) -> Result<()> {
        self.root = self.build(Id::EMPTY, |writer, _| {
            copy(writer, &other.store, other.root, &mut FxHashMap::default())
        })?;
        Ok(())
    }

    pub fn has_same_cells(&self, other: &Self) -> bool {
        let mut equal_ids = FxHashMap::from_iter([(Id::EMPTY, Id::EMPTY)]);
        are_equal([&self.store, &other.store], [self.root, other.root], &mut equal_ids)
    }
}

fn copy(
    writer: &mut Writer,
    from: &Store,
    node: Id,
    copies: &mut FxHashMap<Id, Id>,
) -> Result<Id, StoreFull> {
    if node == Id::EMPTY || node.is_leaf() {
        return writer.leaf(from.leaf(node));
    }
    if let Some(&copy) = copies.get(&node) {
        return Ok(copy);
    }
    let quarters = from.quarters(node);
    let made = writer.branch_of(|writer, index| copy(writer, from, quarters[index], copies))?;
    copies.insert(node, made);
    Ok(made)
}

/// Whether two nodes in different stores have the same cells. `equal_ids` maps each node of the
/// first store that has been visited to its match in the second.
fn are_equal(
    stores: [&Store; 2],
    [one, other]: [Id; 2],
    equal_ids: &mut FxHashMap<Id, Id>,
) -> bool {
    if one.is_leaf() {
        return stores[0].leaf(one) == stores[1].leaf(other);
    }
    if let Some(&equal_id) = equal_ids.get(&one) {
        return equal_id == other;
    }
    equal_ids.insert(one, other);
    let pairs = stores[0].quarters(one).into_iter().zip(stores[1].quarters(other));
    pairs.into_iter().all(|(one, other)| are_equal(stores, [one, other], equal_ids))
}
