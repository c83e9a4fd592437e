//! Computes the population and bounding box of a tree. They are cached for each node, so the work
//! follows the number of distinct nodes, and not the number of cells.

use rustc_hash::FxHashMap;

use super::leaf::{CellFilter, LeafFormat};
use super::node::NodeId;
use super::store::NodeStore;
use crate::Rect;
use crate::backend::cpu::square::SquareRows;

/// A node of this level is about the size of a tile.
pub const LEVEL_OF_TILE_SIZED_NODE: u32 = 8;
/// The count of tiles stops here, far beyond any memory, so that their bytes still fit in a `u64`.
const MAX_TILES_COUNTED: u64 = 1 << 44;
/// Only nodes at least this many levels above the leaves are cached. Smaller ones are numerous, and
/// quick to measure again.
const MIN_CACHED_HEIGHT: u32 = 2;
/// The cache is cleared when it has more nodes than this, since most are of earlier generations.
const MAX_CACHED_NODES: usize = 1 << 20;

/// The population and bounding box of one node.
#[derive(Clone, Copy)]
pub struct Measurement {
    pub population: u128,
    /// An estimate of the tiles that these cells would need: the number of squares of `LEVEL_OF_TILE_SIZED_NODE`
    /// that are not empty.
    pub occupied_tiles: u64,
    /// The first live column and row, counted from the node's top-left corner.
    top_left: [u64; 2],
    /// The column and row just past the last live ones.
    bottom_right: [u64; 2],
}

impl Measurement {
    const EMPTY: Self =
        Self { population: 0, occupied_tiles: 0, top_left: [u64::MAX; 2], bottom_right: [0; 2] };

    fn of_leaf(rows: SquareRows) -> Self {
        let population = population_of(rows);
        let columns = rows.iter().fold(0, |any, row| any | row);
        let rows: u32 = (0..).zip(rows).map(|(y, row)| u32::from(row != 0) << y).sum();
        Self {
            population,
            occupied_tiles: 1,
            top_left: [columns, rows].map(|bits| bits.trailing_zeros().into()),
            bottom_right: [columns, rows].map(|bits| (u32::BITS - bits.leading_zeros()).into()),
        }
    }

    /// The bounding box of the live cells, relative to the node's top-left corner.
    pub fn bounds(self) -> Option<Rect> {
        let Self { population, top_left, bottom_right, .. } = self;
        let [left, top, right, bottom] =
            [top_left[0], top_left[1], bottom_right[0], bottom_right[1]].map(u64::cast_signed);
        (population > 0).then(|| Rect::from_edges(left, top, right, bottom))
    }

    fn include_quarter(&mut self, part: Self, offset: [u64; 2]) {
        if part.population == 0 {
            return;
        }
        self.population += part.population;
        self.occupied_tiles = (self.occupied_tiles + part.occupied_tiles).min(MAX_TILES_COUNTED);
        for (axis, offset) in offset.into_iter().enumerate() {
            self.top_left[axis] = self.top_left[axis].min(part.top_left[axis] + offset);
            self.bottom_right[axis] = self.bottom_right[axis].max(part.bottom_right[axis] + offset);
        }
    }
}

fn population_of(rows: SquareRows) -> u128 {
    rows.iter().map(|row| row.count_ones()).sum::<u32>().into()
}

/// The nodes that have been measured, for one `CellFilter` of cells.
#[derive(Default)]
pub struct MeasurementCache(FxHashMap<NodeId, Measurement>);

impl MeasurementCache {
    /// Clears the cache if it is too large, unless it already has the measurements of `root`.
    pub fn clear_if_too_large(&mut self, root: NodeId) {
        if self.0.len() > MAX_CACHED_NODES && !self.0.contains_key(&root) {
            self.0.clear();
        }
    }

    pub fn measure_node(
        &mut self,
        store: &NodeStore,
        filter: CellFilter,
        node: NodeId,
        level: u32,
    ) -> Measurement {
        if node == NodeId::EMPTY {
            return Measurement::EMPTY;
        }
        if node.is_leaf() {
            return Measurement::of_leaf(store.leaf_rows(node, filter));
        }
        let is_remembered = level >= store.format.level() + MIN_CACHED_HEIGHT;
        if is_remembered && let Some(&known) = self.0.get(&node) {
            return known;
        }
        let mut whole = Measurement::EMPTY;
        for (index, quarter) in (0..).zip(store.quarters(node)).filter(|it| it.1 != NodeId::EMPTY) {
            let offset = [index % 2, index / 2].map(|half: u64| half << (level - 1));
            whole.include_quarter(self.measure_node(store, filter, quarter, level - 1), offset);
        }
        if level <= LEVEL_OF_TILE_SIZED_NODE {
            whole.occupied_tiles = 1;
        }
        if is_remembered {
            self.0.insert(node, whole);
        }
        whole
    }

    /// Reads from the cache how many tiles a node larger than a tile would need. The node must be
    /// part of a root that has been measured.
    pub fn occupied_tiles(&self, node: NodeId) -> u64 {
        self.0[&node].occupied_tiles
    }

    /// Reads a population from the cache. The node must be part of a root that has been measured.
    pub fn population(
        &self,
        store: &NodeStore,
        filter: CellFilter,
        node: NodeId,
        level: u32,
    ) -> u128 {
        match level - store.format.level() {
            _ if node == NodeId::EMPTY => 0,
            0 if let LeafFormat::Bits = store.format => store.leaf(node).population().into(),
            0 => population_of(store.leaf_rows(node, filter)),
            MIN_CACHED_HEIGHT.. => self.0[&node].population,
            _ => store
                .quarters(node)
                .iter()
                .map(|&id| self.population(store, filter, id, level - 1))
                .sum(),
        }
    }
}
