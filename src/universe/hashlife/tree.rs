//! A board's cells as a quadtree: a root, and the store that holds its nodes.

use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use super::collect::ResultsToKeep;
use super::footprint::NodeFootprint;
use super::leaf::{CellFilter, LeafFormat};
use super::measure::{Measurement, MeasurementCache};
use super::node::NodeId;
use super::store::{NodeStore, NodeWriter, StoreFull};
use crate::universe::Lease;
use crate::{Rect, Result};

pub struct Tree {
    pub store: NodeStore,
    pub root: NodeId,
    pub footprint: NodeFootprint,
    /// The root of an earlier generation. If `root` equals it again, the board has repeated.
    pub earlier_root: NodeId,
    /// The cached populations and bounding boxes, for each `CellFilter`.
    measurement_caches: [Mutex<MeasurementCache>; CellFilter::COUNT],
}

impl Tree {
    /// An empty tree, with room for this many branches and leaves.
    pub fn new(lease: Lease, board: Rect, format: LeafFormat, counts: [usize; 2]) -> Result<Self> {
        Ok(Self {
            store: NodeStore::new(lease, format, counts)?,
            root: NodeId::EMPTY,
            footprint: NodeFootprint::of_root(board, format),
            earlier_root: NodeId::EMPTY,
            measurement_caches: Default::default(),
        })
    }

    /// Measures the cells of `filter`. Returns the root's measurement, and the cache that now holds
    /// those of its nodes.
    pub fn measure_with_cache(
        &self,
        filter: CellFilter,
    ) -> (Measurement, MutexGuard<'_, MeasurementCache>) {
        let mut measures = self.measurement_caches[filter.index()].lock();
        measures.clear_if_too_large(self.root);
        (measures.measure_node(&self.store, filter, self.root, self.footprint.level), measures)
    }

    pub fn measure(&self, filter: CellFilter) -> Measurement {
        self.measure_with_cache(filter).0
    }

    pub fn bounds(&self, filter: CellFilter) -> Option<Rect> {
        Some(self.measure(filter).bounds()?.moved(self.footprint.x, self.footprint.y))
    }

    /// Calls `make` to build new nodes from `node`. Whenever the store fills up, this makes room
    /// and calls `make` again, with the new id of `node`.
    pub fn build_with_retries<T>(
        &mut self,
        mut node: NodeId,
        make: impl Fn(&mut NodeWriter, NodeId) -> Result<T, StoreFull>,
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

    /// Calls [`NodeStore::make_room`], and keeps both roots and `pinned`, with their new ids.
    pub fn make_room(&mut self, pinned: &mut [NodeId]) -> Result<bool> {
        let mut roots = [&[self.root, self.earlier_root], &*pinned].concat();
        let has_collected = self.store.make_room(&mut roots);
        if !matches!(has_collected, Ok(false)) {
            (self.root, self.earlier_root, self.measurement_caches) =
                (roots[0], roots[1], Default::default());
            pinned.copy_from_slice(&roots[2..]);
        }
        has_collected
    }

    /// Frees every node but the root's, and forgets all results.
    pub fn forget_results(&mut self) {
        self.store.collect_garbage(std::slice::from_mut(&mut self.root), ResultsToKeep::None);
        (self.earlier_root, self.measurement_caches) = (NodeId::EMPTY, Default::default());
    }

    /// Replaces the cells with those of another tree of the same size.
    pub fn copy_from(&mut self, other: &Self) -> Result<()> {
        self.root = self.build_with_retries(NodeId::EMPTY, |writer, _| {
            copy_subtree(writer, &other.store, other.root, &mut FxHashMap::default())
        })?;
        Ok(())
    }

    pub fn has_same_cells(&self, other: &Self) -> bool {
        let mut equal_ids = FxHashMap::from_iter([(NodeId::EMPTY, NodeId::EMPTY)]);
        are_subtrees_equal([&self.store, &other.store], [self.root, other.root], &mut equal_ids)
    }
}

fn copy_subtree(
    writer: &mut NodeWriter,
    from: &NodeStore,
    node: NodeId,
    copies: &mut FxHashMap<NodeId, NodeId>,
) -> Result<NodeId, StoreFull> {
    if node == NodeId::EMPTY || node.is_leaf() {
        return writer.make_leaf(from.leaf(node));
    }
    if let Some(&copy) = copies.get(&node) {
        return Ok(copy);
    }
    let quarters = from.quarters(node);
    let made = writer
        .branch_from_fn(|writer, index| copy_subtree(writer, from, quarters[index], copies))?;
    copies.insert(node, made);
    Ok(made)
}

/// Whether two nodes in different stores have the same cells. `equal_ids` maps each node of the
/// first store that has been visited to its match in the second.
fn are_subtrees_equal(
    stores: [&NodeStore; 2],
    [one, other]: [NodeId; 2],
    equal_ids: &mut FxHashMap<NodeId, NodeId>,
) -> bool {
    if one.is_leaf() {
        return stores[0].leaf(one) == stores[1].leaf(other);
    }
    if let Some(&equal_id) = equal_ids.get(&one) {
        return equal_id == other;
    }
    equal_ids.insert(one, other);
    let pairs = stores[0].quarters(one).into_iter().zip(stores[1].quarters(other));
    pairs.into_iter().all(|(one, other)| are_subtrees_equal(stores, [one, other], equal_ids))
}
