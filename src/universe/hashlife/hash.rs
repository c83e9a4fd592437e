//! Computes the board's hash, the exclusive-or of its live cells' keys. A key depends on the cell's
//! position, so equal nodes have different hashes, and every live cell must be visited.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::footprint::NodeFootprint;
use super::leaf::CellFilter;
use super::measure::{Measurement, MeasurementCache};
use super::node::NodeId;
use super::store::NodeStore;
use super::tree::Tree;
use crate::backend::cpu::CpuBackend;
use crate::backend::cpu::chunk::grid::indices_of_set_bits;
use crate::geometry::key::{HASH_SEED, hash_of_unfinished_keys};
use crate::platform::control::{CTRL_C_PRESSED, Control};
use crate::platform::machine;
use crate::{Error, Result, Rule};

/// A board with more live cells than this is hashed only if the CPU engine could hold it in this
/// machine's memory. A tree can have more cells than could ever be visited.
const MAX_CELLS_ALWAYS_HASHED: u128 = 1 << 30;
/// Hashing more cells than this is slow, so it checks for Ctrl+C as it goes.
const MAX_CELLS_WITHOUT_CTRL_C_CHECK: u128 = 1 << 27;
/// A part of the tree with no more cells than this is one thread's task.
const MAX_CELLS_PER_TASK: u128 = 1 << 22;
/// A node with at most this many live cells has their positions put in a list, which is then reused
/// wherever that node occurs.
const MAX_CELLS_IN_CACHED_LIST: u128 = 2048;
/// A list has 16 bits for each coordinate, so a node above this level cannot have one.
const MAX_LEVEL_WITH_CACHED_LIST: u32 = 16;
const LANES: usize = 16;

/// Whether a tree with so many live cells, in so many tiles, gets no hash.
pub fn is_too_large_to_hash(population: u128, tiles: u64, rule: Rule) -> bool {
    population > MAX_CELLS_ALWAYS_HASHED
        && CpuBackend::bytes_for(tiles, rule) > machine::total_memory()
}

impl Tree {
    /// The exclusive-or of the keys of the cells in `filter`.
    pub fn hash(&self, filter: CellFilter, rule: Rule, simd: Level) -> Result<u64> {
        let (Measurement { population, occupied_tiles, .. }, measurements) =
            self.measure_with_cache(filter);
        if is_too_large_to_hash(population, occupied_tiles, rule) {
            return Err(Error::TooManyToHash { population });
        }
        let (store, measurements, mut tasks) = (&self.store, &*measurements, Vec::new());
        self.walk(self.root, self.footprint, self.footprint.rect(), &mut |node, footprint| {
            let cells = measurements.population(store, filter, node, footprint.level);
            if (1..=MAX_CELLS_PER_TASK).contains(&cells) {
                tasks.push((node, footprint));
            }
            cells > MAX_CELLS_PER_TASK
        });
        let hash = |(node, footprint)| {
            if population > MAX_CELLS_WITHOUT_CTRL_C_CHECK {
                Control::from(&**CTRL_C_PRESSED).check()?;
            }
            let (list_range_of_node, listed_cells) = Default::default();
            Ok(TreeHasher { store, filter, measurements, simd, list_range_of_node, listed_cells }
                .hash(node, footprint))
        };
        match tasks[..] {
            [only] => hash(only),
            _ => tasks.into_par_iter().map(hash).try_reduce(|| 0, |one, other| Ok(one ^ other)),
        }
    }
}

struct TreeHasher<'a> {
    store: &'a NodeStore,
    filter: CellFilter,
    measurements: &'a MeasurementCache,
    simd: Level,
    /// For each listed node, where its list starts in `listed_cells`, and the list's length.
    list_range_of_node: FxHashMap<NodeId, (usize, usize)>,
    /// All the lists, each padded to a multiple of `LANES`. An entry has a cell's column in its low
    /// 16 bits, and its row in the high 16 bits.
    listed_cells: Vec<u32>,
}

impl TreeHasher<'_> {
    fn hash(&mut self, node: NodeId, footprint: NodeFootprint) -> u64 {
        if node == NodeId::EMPTY {
            return 0;
        }
        let population =
            || self.measurements.population(self.store, self.filter, node, footprint.level);
        let (start, count) = match self.list_range_of_node.get(&node) {
            Some(&list) => list,
            None if footprint.level > MAX_LEVEL_WITH_CACHED_LIST && population() == 0 => return 0,
            None if footprint.level > MAX_LEVEL_WITH_CACHED_LIST
                || population() > MAX_CELLS_IN_CACHED_LIST =>
            {
                let quarters = (0..4).zip(self.store.quarters(node));
                return quarters
                    .fold(0, |hash, (at, id)| hash ^ self.hash(id, footprint.quarter(at)));
            }
            None => {
                let start = self.listed_cells.len();
                self.list_live_cells(node, NodeFootprint { x: 0, y: 0, ..footprint });
                let list = (start, self.listed_cells.len() - start);
                self.listed_cells.resize(self.listed_cells.len().next_multiple_of(LANES), 0);
                *self.list_range_of_node.entry(node).or_insert(list)
            }
        };
        dispatch!(self.simd, simd => hash_listed_cells(simd, &self.listed_cells[start..], count, footprint))
    }

    fn list_live_cells(&mut self, node: NodeId, footprint: NodeFootprint) {
        if node.is_leaf() {
            for (y, row) in (footprint.y as u32..).zip(self.store.leaf_rows(node, self.filter)) {
                let columns =
                    indices_of_set_bits(row.into()).map(|x| footprint.x as u32 + x as u32);
                self.listed_cells.extend(columns.map(|x| y << 16 | x));
            }
        } else if self.measurements.population(self.store, self.filter, node, footprint.level) > 0 {
            let quarters = (0..4).zip(self.store.quarters(node));
            quarters.for_each(|(index, quarter)| {
                self.list_live_cells(quarter, footprint.quarter(index))
            });
        }
    }
}

#[inline(always)]
fn hash_listed_cells<S: Simd>(simd: S, cells: &[u32], count: usize, corner: NodeFootprint) -> u64 {
    let (zero, lanes) = (u32x16::splat(simd, 0), u32x16::from_fn(simd, |lane| lane as u32));
    let (mut hash, seed) = ([zero; 2], HASH_SEED.for_square_at((corner.x, corner.y)));
    for first in (0..count).step_by(LANES) {
        let cells = u32x16::from_slice(simd, &cells[first..][..LANES]);
        let (x, y) = ((cells & 0xffff) + corner.x as u32, (cells >> 16) + corner.y as u32);
        let key = seed.keys_of_row(y).unfinished_key_at_column(x);
        let is_cell = lanes.simd_lt((count - first) as u32);
        hash = [hash[0] ^ is_cell.select(key[0], zero), hash[1] ^ is_cell.select(key[1], zero)];
    }
    hash_of_unfinished_keys(hash)
}
