//! Computes the population and bounding box of a tree. They are cached for each node, so the work
//! follows the number of distinct nodes, and not the number of cells.

use rustc_hash::FxHashMap;

use super::leaf::{Layer, LeafFormat};
use super::node::Id;
use super::store::Store;
use crate::Rect;
use crate::backend::cpu::square::SquareRows;

/// A node of this level is about the size of a tile.
const TILE_LEVEL: u32 = 8;
/// Only nodes at least this many levels above the leaves are cached. Smaller ones are numerous, and
/// quick to measure again.
const MIN_CACHED_HEIGHT: u32 = 2;
/// The cache is cleared when it has more nodes than this, since most are of earlier generations.
const MAX_CACHED_NODES: usize = 1 << 20;

/// The population and bounding box of one node.
#[derive(Clone, Copy)]
pub struct Measurement {
    pub population: u64,
    /// An estimate of the tiles that these cells would need: the number of squares of `TILE_LEVEL`
    /// that are not empty.
    pub tiles: u64,
    /// The first live column and row, counted from the node's top-left corner.
    start: [u32; 2],
    /// The column and row just past the last live ones.
    end: [u32; 2],
}

impl Measurement {
    const EMPTY: Self = Self { population: 0, tiles: 0, start: [u32::MAX; 2], end: [0; 2] };

    fn of_leaf(rows: SquareRows) -> Self {
        let population = population_of(rows);
        let columns = rows.iter().fold(0, |any, row| any | row);
        let rows: u32 = (0..).zip(rows).map(|(y, row)| u32::from(row != 0) << y).sum();
        Self {
            population,
            tiles: 1,
            start: [columns, rows].map(u32::trailing_zeros),
            end: [columns, rows].map(|bits| u32::BITS - bits.leading_zeros()),
        }
    }

    /// The bounding box of the live cells, relative to the node's top-left corner.
    pub fn bounds(self) -> Option<Rect> {
        let Self { population, start, end, .. } = self;
        let [left, top, right, bottom] = [start[0], start[1], end[0], end[1]].map(i64::from);
        (population > 0).then(|| Rect::from_edges(left, top, right, bottom))
    }

    fn add(&mut self, part: Self, offset: [u32; 2]) {
        if part.population == 0 {
            return;
        }
        self.population += part.population;
        self.tiles += part.tiles;
        for (axis, offset) in offset.into_iter().enumerate() {
            self.start[axis] = self.start[axis].min(part.start[axis] + offset);
            self.end[axis] = self.end[axis].max(part.end[axis] + offset);
        }
    }
}

fn population_of(rows: SquareRows) -> u64 {
    rows.iter().map(|row| u64::from(row.count_ones())).sum()
}

/// The nodes that have been measured, for one `Layer` of cells.
#[derive(Default)]
pub struct MeasurementCache(FxHashMap<Id, Measurement>);

impl MeasurementCache {
    pub fn of_root(&mut self, store: &Store, layer: Layer, root: Id, level: u32) -> Measurement {
        if self.0.len() > MAX_CACHED_NODES && !self.0.contains_key(&root) {
            self.0.clear();
        }
        self.of(store, layer, root, level)
    }

    fn of(&mut self, store: &Store, layer: Layer, node: Id, level: u32) -> Measurement {
        if node == Id::EMPTY {
            return Measurement::EMPTY;
        }
        if node.is_leaf() {
            return Measurement::of_leaf(store.rows(node, layer));
        }
        let is_remembered = level >= store.format.level() + MIN_CACHED_HEIGHT;
        if is_remembered && let Some(&known) = self.0.get(&node) {
            return known;
        }
        let mut whole = Measurement::EMPTY;
        for (index, quarter) in (0..).zip(store.quarters(node)).filter(|it| it.1 != Id::EMPTY) {
            let offset = [index % 2, index / 2].map(|half: u32| half << (level - 1));
            whole.add(self.of(store, layer, quarter, level - 1), offset);
        }
        if level <= TILE_LEVEL {
            whole.tiles = 1;
        }
        if is_remembered {
            self.0.insert(node, whole);
        }
        whole
    }

    /// Reads a population from the cache. The node must be part of a root that has been measured.
    pub fn population(&self, store: &Store, layer: Layer, node: Id, level: u32) -> u64 {
        match level - store.format.level() {
            _ if node == Id::EMPTY => 0,
            0 if let LeafFormat::Bits = store.format => store.leaf(node).population(),
            0 => population_of(store.rows(node, layer)),
            MIN_CACHED_HEIGHT.. => self.0[&node].population,
            _ => store
                .quarters(node)
                .iter()
                .map(|&id| self.population(store, layer, id, level - 1))
                .sum(),
        }
    }
}
