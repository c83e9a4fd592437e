//! Holds all the nodes of one tree, in a table of branches and a table of leaves. The tables grow
//! as far as the memory budget allows.

use std::io;

use super::leaf::{CellFilter, LeafFormat};
use super::node::{Branch, NodeId, Quarters};
use super::table::{self, Entry, Inserter, NodeTable};
use crate::backend::cpu::square::{Square, SquareRows};
use crate::universe::Lease;
use crate::{Error, Result};

const MIN_CAPACITY: usize = 256;
/// Growing interrupts a step, so a table with fewer entries than this grows fourfold. A larger
/// table doubles.
const CAPACITY_BELOW_WHICH_TO_QUADRUPLE: usize = 1 << 18;

pub struct NodeStore {
    pub(super) branches: NodeTable<Branch>,
    pub(super) leaves: NodeTable<Square>,
    pub(super) lease: Lease,
    pub(super) format: LeafFormat,
    /// Past this size the store grows only if collecting garbage does not make enough room.
    pub(super) max_cache_bytes: u64,
}

/// The error when a table has no room for a new node. The caller makes room and tries again.
pub struct StoreFull;

impl NodeStore {
    /// An empty store. `counts` are the numbers of branches and of leaves that it must have room
    /// for.
    pub fn new(mut lease: Lease, format: LeafFormat, counts: [usize; 2]) -> Result<Self> {
        let [branches, leaves] = counts.map(|count| count + MIN_CAPACITY);
        let needed = Self::bytes_for(counts);
        lease.resize(needed)?;
        let tables = || io::Result::Ok((NodeTable::new(branches)?, NodeTable::new(leaves)?));
        let (branches, leaves) =
            tables().map_err(|_| Error::OutOfMemory { needed, limit: None })?;
        Ok(Self { branches, leaves, lease, format, max_cache_bytes: u64::MAX })
    }

    /// The bytes that a new store takes, with room for this many branches and leaves.
    pub fn bytes_for(counts: [usize; 2]) -> u64 {
        let [branches, leaves] = counts.map(|count| (count + MIN_CAPACITY) as u64);
        branches * NodeTable::<Branch>::BYTES_PER_ENTRY
            + leaves * NodeTable::<Square>::BYTES_PER_ENTRY
    }

    #[inline(always)]
    pub fn branch(&self, id: NodeId) -> &Branch {
        #[cfg(test)]
        assert!(!id.is_leaf());
        // SAFETY: only a `NodeWriter` and a collection make ids, and a collection renames all that are kept.
        // Threads pass them on only within entries and results, which are released and acquired.
        unsafe { self.branches.get(id.table_index()) }
    }

    #[inline(always)]
    pub fn quarters(&self, id: NodeId) -> Quarters {
        self.branch(id).quarters
    }

    #[inline(always)]
    pub fn leaf(&self, id: NodeId) -> &Square {
        #[cfg(test)]
        assert!(id.is_leaf() || id == NodeId::EMPTY);
        // SAFETY: as for `branch`.
        unsafe { self.leaves.get(id.table_index()) }
    }

    pub fn leaf_rows(&self, leaf: NodeId, filter: CellFilter) -> SquareRows {
        self.format.rows(self.leaf(leaf), filter)
    }

    pub fn writer(&self) -> NodeWriter<'_> {
        NodeWriter {
            store: self,
            branches: self.branches.inserter(),
            leaves: self.leaves.inserter(),
        }
    }

    /// The load factor: the fraction that is in use, of whichever table is fuller.
    pub(super) fn load_factor(&self) -> f64 {
        load_factor(&self.branches).max(load_factor(&self.leaves))
    }

    /// Enlarges the fuller table, if that leaves the store within `max_bytes`.
    pub(super) fn grow(&mut self, max_bytes: u64) -> Result<()> {
        if load_factor(&self.branches) >= load_factor(&self.leaves) {
            grow(&mut self.branches, &mut self.lease, max_bytes)
        } else {
            grow(&mut self.leaves, &mut self.lease, max_bytes)
        }
    }
}

fn load_factor<E: Entry>(table: &NodeTable<E>) -> f64 {
    table.used_entries() as f64 / table.capacity() as f64
}

fn grow<E: Entry>(table: &mut NodeTable<E>, lease: &mut Lease, max_bytes: u64) -> Result<()> {
    let (capacity, before) = (table.capacity(), lease.bytes());
    let wanted = if capacity < CAPACITY_BELOW_WHICH_TO_QUADRUPLE { 3 * capacity } else { capacity };
    let affordable = max_bytes.saturating_sub(before) / NodeTable::<E>::BYTES_PER_ENTRY;
    let more = (affordable as usize).clamp(capacity / 8, wanted);
    let needed = before + more as u64 * NodeTable::<E>::BYTES_PER_ENTRY;
    lease.check_can_grow_to(needed)?;
    let refusal = Error::OutOfMemory { needed, limit: None };
    if needed > max_bytes || capacity + more > NodeId::MAX_ENTRIES {
        return Err(refusal);
    }
    lease.resize(needed)?;
    table.grow(capacity + more).or_else(|_| lease.resize(before).and(Err(refusal)))
}

/// A handle through which one thread makes nodes. If an equal node exists already, each method
/// returns that node's id.
pub struct NodeWriter<'a> {
    pub store: &'a NodeStore,
    branches: Inserter<'a, Branch>,
    leaves: Inserter<'a, Square>,
}

impl NodeWriter<'_> {
    #[inline]
    pub fn make_branch(&mut self, quarters: Quarters) -> Result<NodeId, StoreFull> {
        self.branch_with_hash(&quarters, table::hash(&quarters))
    }

    /// Makes several branches. It is quicker than one at a time, as the waits for memory overlap.
    #[inline(always)]
    pub fn make_branches<const N: usize>(
        &mut self,
        all: [Quarters; N],
    ) -> Result<[NodeId; N], StoreFull> {
        // These are plain loops, since the compiler does not always inline `map` and `for_each`.
        let mut hashes = [0; N];
        for (hash, quarters) in hashes.iter_mut().zip(&all) {
            *hash = table::hash(quarters);
            self.store.branches.prefetch(*hash);
        }
        for hash in hashes {
            self.store.branches.prefetch_entry(hash);
        }
        let mut ids = [NodeId::EMPTY; N];
        for (id, (quarters, hash)) in ids.iter_mut().zip(all.iter().zip(hashes)) {
            *id = self.branch_with_hash(quarters, hash)?;
        }
        Ok(ids)
    }

    pub fn make_leaf(&mut self, square: &Square) -> Result<NodeId, StoreFull> {
        self.leaf_with_hash(square, table::hash(square))
    }

    /// Makes an edited copy of `leaf`. `change` is called with each plane's number and rows.
    pub fn edited_leaf(
        &mut self,
        leaf: NodeId,
        change: impl FnMut(usize, &mut SquareRows),
    ) -> Result<NodeId, StoreFull> {
        self.make_leaf(&self.store.format.with_edited_rows(self.store.leaf(leaf), change))
    }

    #[inline(always)]
    pub fn leaf_with_hash(&mut self, square: &Square, hash: u64) -> Result<NodeId, StoreFull> {
        if *square == Square::default() {
            return Ok(NodeId::EMPTY);
        }
        self.leaves.insert(square, hash).map(NodeId::of_leaf).ok_or(StoreFull)
    }

    #[inline(always)]
    fn branch_with_hash(&mut self, quarters: &Quarters, hash: u64) -> Result<NodeId, StoreFull> {
        if *quarters == [NodeId::EMPTY; 4] {
            return Ok(NodeId::EMPTY);
        }
        let number = self.branches.insert(quarters, hash).ok_or(StoreFull)?;
        Ok(NodeId::of_branch(number, *quarters))
    }

    /// Makes a branch, by calling `quarter` with each index from 0 to 3 to get its quarters.
    pub fn branch_from_fn(
        &mut self,
        mut quarter: impl FnMut(&mut Self, usize) -> Result<NodeId, StoreFull>,
    ) -> Result<NodeId, StoreFull> {
        let quarters = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        self.make_branch(quarters)
    }
}
