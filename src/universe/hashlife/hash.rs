//! Computes the board's hash, the exclusive-or of its live cells' keys. A key depends on the cell's
//! position, so equal nodes have different hashes, and every live cell must be visited.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::footprint::Footprint;
use super::leaf::Layer;
use super::measure::{Measurement, MeasurementCache};
use super::node::Id;
use super::store::Store;
use super::tree::Tree;
use crate::backend::cpu::CpuBackend;
use crate::geometry::key::HASH_SEED;
use crate::platform::control::{Control, SIGNALLED};
use crate::platform::machine;
use crate::{Error, Result, Rule};

/// A board with more live cells than this is hashed only if the CPU engine could hold it in this
/// machine's memory. A tree can have more cells than could ever be visited.
const MAX_CELLS_ALWAYS_HASHED: u64 = 1 << 30;
/// Hashing more cells than this is slow, so it checks for Ctrl+C as it goes.
const MAX_CELLS_UNINTERRUPTED: u64 = 1 << 27;
/// A part of the tree with no more cells than this is one thread's task.
const MAX_CELLS_PER_TASK: u64 = 1 << 22;
/// A node with at most this many live cells has their positions put in a list, which is then reused
/// wherever that node occurs.
const MAX_LISTED_CELLS: u64 = 2048;
/// A list has 16 bits for each coordinate, so a node above this level cannot have one.
const MAX_LISTED_LEVEL: u32 = 16;
const LANES: usize = 16;

impl Tree {
    /// The exclusive-or of the keys of the cells in `layer`.
    pub fn hash(&self, layer: Layer, rule: Rule, simd: Level) -> Result<u64> {
        let (Measurement { population, tiles, .. }, measures) = self.measures(layer);
        if population > MAX_CELLS_ALWAYS_HASHED
            && CpuBackend::bytes_for(tiles, rule) > machine::total_memory()
        {
            return Err(Error::TooManyToHash { population });
        }
        let mut tasks = Vec::new();
        split(&self.store, layer, &measures, self.root, self.footprint, &mut tasks);
        let (store, measures) = (&self.store, &*measures);
        let hash = |(node, footprint)| {
            if population > MAX_CELLS_UNINTERRUPTED {
                Control::from(&**SIGNALLED).check()?;
            }
            let (lists, cells) = Default::default();
            Ok(TreeHasher { store, layer, measures, simd, lists, cells }.hash(node, footprint))
        };
        match tasks[..] {
            [only] => hash(only),
            _ => tasks.into_par_iter().map(hash).try_reduce(|| 0, |one, other| Ok(one ^ other)),
        }
    }
}

/// Divides the tree into `tasks` for threads, each of at most `MAX_CELLS_PER_TASK` live cells.
fn split(
    store: &Store,
    layer: Layer,
    measures: &MeasurementCache,
    node: Id,
    footprint: Footprint,
    tasks: &mut Vec<(Id, Footprint)>,
) {
    match measures.population(store, layer, node, footprint.level) {
        0 => {}
        1..=MAX_CELLS_PER_TASK => tasks.push((node, footprint)),
        _ => (0..4).zip(store.quarters(node)).for_each(|(index, quarter)| {
            split(store, layer, measures, quarter, footprint.quarter(index), tasks);
        }),
    }
}

struct TreeHasher<'a> {
    store: &'a Store,
    layer: Layer,
    measures: &'a MeasurementCache,
    simd: Level,
    /// For each listed node, where its list starts in `cells`, and the list's length.
    lists: FxHashMap<Id, (usize, usize)>,
    /// All the lists, each padded to a multiple of `LANES`. An entry has a cell's column in its low
    /// 16 bits, and its row in the high 16 bits.
    cells: Vec<u32>,
}

impl TreeHasher<'_> {
    fn hash(&mut self, node: Id, footprint: Footprint) -> u64 {
        if node == Id::EMPTY {
            return 0;
        }
        let population = || self.measures.population(self.store, self.layer, node, footprint.level);
        let (start, count) = match self.lists.get(&node) {
            Some(&list) => list,
            None if footprint.level > MAX_LISTED_LEVEL && population() == 0 => return 0,
            None if footprint.level > MAX_LISTED_LEVEL || population() > MAX_LISTED_CELLS => {
                let quarters = (0..4).zip(self.store.quarters(node));
                return quarters
                    .fold(0, |hash, (at, id)| hash ^ self.hash(id, footprint.quarter(at)));
            }
            None => {
                let start = self.cells.len();
                self.list(node, Footprint { x: 0, y: 0, ..footprint });
                let list = (start, self.cells.len() - start);
                self.cells.resize(self.cells.len().next_multiple_of(LANES), 0);
                *self.lists.entry(node).or_insert(list)
            }
        };
        dispatch!(self.simd, simd => hash_list(simd, &self.cells[start..], count, footprint))
    }

    fn list(&mut self, node: Id, footprint: Footprint) {
        if node.is_leaf() {
            for (y, mut row) in (footprint.y as u32..).zip(self.store.rows(node, self.layer)) {
                while row != 0 {
                    self.cells.push(y << 16 | (footprint.x as u32 + row.trailing_zeros()));
                    row &= row - 1;
                }
            }
        } else if self.measures.population(self.store, self.layer, node, footprint.level) > 0 {
            let quarters = (0..4).zip(self.store.quarters(node));
            quarters.for_each(|(index, quarter)| self.list(quarter, footprint.quarter(index)));
        }
    }
}

#[inline(always)]
fn hash_list<S: Simd>(simd: S, cells: &[u32], count: usize, corner: Footprint) -> u64 {
    let (zero, lanes) = (u32x16::splat(simd, 0), u32x16::from_fn(simd, |lane| lane as u32));
    let mut hash = [zero; 2];
    for first in (0..count).step_by(LANES) {
        let cells = u32x16::from_slice(simd, &cells[first..][..LANES]);
        let (x, y) = ((cells & 0xffff) + corner.x as u32, (cells >> 16) + corner.y as u32);
        let (key, is_cell) = (HASH_SEED.row(y).at(x), lanes.simd_lt((count - first) as u32));
        hash = [hash[0] ^ is_cell.select(key[0], zero), hash[1] ^ is_cell.select(key[1], zero)];
    }
    let [low, high] = hash.map(|half| (0..LANES).fold(0, |all, lane| all ^ half[lane]));
    u64::from(high) << 32 | u64::from(low)
}
