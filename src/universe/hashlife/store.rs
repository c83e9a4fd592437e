//! Holds all the nodes of one tree, in a table of branches and a table of leaves. The tables grow
//! as far as the memory budget allows.

use std::io;

use super::leaf::{Layer, LeafFormat};
use super::node::{Branch, Id, Quarters};
use super::table::{self, Entry, Inserter, NodeTable};
use crate::backend::cpu::square::{Square, SquareRows};
use crate::universe::Lease;
use crate::{Error, Result};

const MIN_CAPACITY: usize = 256;
/// Growing interrupts a step, so a table with fewer entries than this grows fourfold. A larger
/// table doubles.
const SMALL_CAPACITY: usize = 1 << 18;

pub struct Store {
    pub(super) branches: NodeTable<Branch>,
    pub(super) leaves: NodeTable<Square>,
    pub(super) lease: Lease,
    pub(super) format: LeafFormat,
    /// Past this size the store grows only if collecting garbage does not make enough room.
    pub(super) max_cache_bytes: u64,
}

/// The error when a table has no room for a new node. The caller makes room and tries again.
pub struct StoreFull;

impl Store {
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
    pub fn branch(&self, id: Id) -> &Branch {
        #[cfg(test)]
        assert!(!id.is_leaf());
        // SAFETY: only a `Writer` and a collection make ids, and a collection renames all that are kept.
        // Threads pass them on only within entries and results, which are released and acquired.
        unsafe { self.branches.get(id.number()) }
    }

    #[inline(always)]
    pub fn quarters(&self, id: Id) -> Quarters {
        self.branch(id).quarters
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &Square {
        #[cfg(test)]
        assert!(id.is_leaf() || id == Id::EMPTY);
        // SAFETY: as for `branch`.
        unsafe { self.leaves.get(id.number()) }
    }

    pub fn rows(&self, leaf: Id, layer: Layer) -> SquareRows {
        self.format.rows(self.leaf(leaf), layer)
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer { store: self, branches: self.branches.inserter(), leaves: self.leaves.inserter() }
    }

    /// The load factor: the fraction that is in use, of whichever table is fuller.
    pub(super) fn load(&self) -> f64 {
        load(&self.branches).max(load(&self.leaves))
    }

    /// Enlarges the fuller table, if that leaves the store within `max_bytes`.
    pub(super) fn grow(&mut self, max_bytes: u64) -> Result<()> {
        if load(&self.branches) >= load(&self.leaves) {
            grow(&mut self.branches, &mut self.lease, max_bytes)
        } else {
            grow(&mut self.leaves, &mut self.lease, max_bytes)
        }
    }
}

fn load<E: Entry>(table: &NodeTable<E>) -> f64 {
    table.used() as f64 / table.capacity() as f64
}

fn grow<E: Entry>(table: &mut NodeTable<E>, lease: &mut Lease, max_bytes: u64) -> Result<()> {
    let (capacity, before) = (table.capacity(), lease.bytes());
    let wanted = if capacity < SMALL_CAPACITY { 3 * capacity } else { capacity };
    let affordable = max_bytes.saturating_sub(before) / NodeTable::<E>::BYTES_PER_ENTRY;
    let more = (affordable as usize).clamp(capacity / 8, wanted);
    let needed = before + more as u64 * NodeTable::<E>::BYTES_PER_ENTRY;
    lease.check(needed)?;
    let refusal = Error::OutOfMemory { needed, limit: None };
    if needed > max_bytes || capacity + more > Id::MAX_ENTRIES {
        return Err(refusal);
    }
    lease.resize(needed)?;
    table.grow(capacity + more).or_else(|_| lease.resize(before).and(Err(refusal)))
}

/// A handle through which one thread makes nodes. If an equal node exists already, each method
/// returns that node's id.
pub struct Writer<'a> {
    pub store: &'a Store,
    branches: Inserter<'a, Branch>,
    leaves: Inserter<'a, Square>,
}

impl Writer<'_> {
    pub fn branch(&mut self, quarters: Quarters) -> Result<Id, StoreFull> {
        self.hashed_branch(&quarters, table::hash(&quarters))
    }

    /// Makes several branches. It is quicker than one at a time, as the waits for memory overlap.
    #[inline(always)]
    pub fn branches<const N: usize>(&mut self, all: [Quarters; N]) -> Result<[Id; N], StoreFull> {
        let hashes = all.each_ref().map(table::hash);
        hashes.iter().for_each(|&hash| self.store.branches.prefetch(hash));
        hashes.iter().for_each(|&hash| self.store.branches.prefetch_entry(hash));
        let mut ids = [Id::EMPTY; N];
        for (id, (quarters, hash)) in ids.iter_mut().zip(all.iter().zip(hashes)) {
            *id = self.hashed_branch(quarters, hash)?;
        }
        Ok(ids)
    }

    pub fn leaf(&mut self, square: &Square) -> Result<Id, StoreFull> {
        self.hashed_leaf(square, table::hash(square))
    }

    /// Makes an edited copy of `leaf`. `change` is called with each plane's number and rows.
    pub fn changed_leaf(
        &mut self,
        leaf: Id,
        change: impl FnMut(usize, &mut SquareRows),
    ) -> Result<Id, StoreFull> {
        self.leaf(&self.store.format.changed(self.store.leaf(leaf), change))
    }

    #[inline(always)]
    pub fn hashed_leaf(&mut self, square: &Square, hash: u32) -> Result<Id, StoreFull> {
        if *square == Square::default() {
            return Ok(Id::EMPTY);
        }
        self.leaves.insert(square, hash).map(Id::of_leaf).ok_or(StoreFull)
    }

    #[inline(always)]
    fn hashed_branch(&mut self, quarters: &Quarters, hash: u32) -> Result<Id, StoreFull> {
        if *quarters == [Id::EMPTY; 4] {
            return Ok(Id::EMPTY);
        }
        self.branches.insert(quarters, hash).map(Id::of_branch).ok_or(StoreFull)
    }

    /// Makes a branch, by calling `quarter` with each index from 0 to 3 to get its quarters.
    pub fn branch_of(
        &mut self,
        mut quarter: impl FnMut(&mut Self, usize) -> Result<Id, StoreFull>,
    ) -> Result<Id, StoreFull> {
        let quarters = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        self.branch(quarters)
    }
}
