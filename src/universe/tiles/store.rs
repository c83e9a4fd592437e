//! Tracks which tiles exist and which of the backend's slots they are in, and resizes the backend's
//! storage to fit them.
//!
//! A tile takes consecutive slots, one for each plane. The first of them identifies the tile.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::grid::{Grid, Key};
use crate::backend::{Backend, Job, NO_TILE, Placed, Slot};
use crate::universe::Lease;
use crate::{Error, Rect, Result, Rule};

const MIN_SLOTS: u64 = 16;
/// What the host keeps for each tile: its key, job, activity and place in lists. This counts
/// against the memory limit only for shards, because they are sized to fill that limit.
pub const BOOKKEEPING_BYTES: u64 = 256;

pub struct Tiles {
    pub grid: Grid,
    pub backend: Box<dyn Backend>,
    pub planes: usize,
    /// The rule's range, in cells.
    pub range: u32,
    pub lease: Lease,
    slots: FxHashMap<Key, Slot>,
    /// Each tile's key in order of slot, up to the last one in use. A free place has `None`.
    keys: Vec<Option<Key>>,
    /// The free places in `keys`. The lowest is reused first, so that the storage can shrink.
    gaps: BTreeSet<usize>,
    /// How many tiles the backend has room for.
    capacity: u64,
    /// Increases whenever a tile is added or removed or the storage is resized, which makes the
    /// backend's jobs stale.
    pub version: u64,
}

impl Tiles {
    pub fn new(backend: Box<dyn Backend>, lease: Lease, grid: Grid, rule: Rule) -> Self {
        let (planes, range) = (rule.planes(), rule.range());
        let (slots, keys, gaps) = Default::default();
        Self { grid, backend, planes, range, lease, slots, keys, gaps, capacity: 0, version: 0 }
    }

    pub fn duplicate(&self) -> Result<Self> {
        let lease = self.lease.new_from_same_budget(self.lease.bytes())?;
        let (slots, keys, gaps) = (self.slots.clone(), self.keys.clone(), self.gaps.clone());
        let (backend, version) = (self.backend.duplicate()?, self.version + 1);
        Ok(Self { backend, lease, slots, keys, gaps, version, ..*self })
    }

    pub fn max_pass_length(&self) -> u64 {
        self.grid.max_pass_length().min(self.backend.max_pass_length()).into()
    }

    pub fn count(&self) -> u64 {
        self.slots.len() as u64
    }

    /// One more than the highest slot in use.
    pub fn slot_limit(&self) -> usize {
        self.keys.len() * self.planes
    }

    /// The slots of all the planes of some tiles.
    pub fn with_planes(&self, slots: &[Slot]) -> Vec<Slot> {
        slots.iter().flat_map(|&slot| slot..slot + self.planes as Slot).collect()
    }

    pub fn slot(&self, key: Key) -> Option<Slot> {
        self.slots.get(&key).copied()
    }

    pub fn key(&self, slot: Slot) -> Key {
        self.keys[slot as usize / self.planes].expect("the slot is in use")
    }

    /// The job that steps the tile in `slot`.
    pub fn job(&self, slot: Slot) -> Job {
        self.grid.job(self.key(slot), |key| key.and_then(|key| self.slot(key)).unwrap_or(NO_TILE))
    }

    /// Every tile, in order of slot.
    pub fn all(&self) -> impl Iterator<Item = Placed> {
        let keys = (0..).step_by(self.planes).zip(&self.keys);
        keys.filter_map(|(slot, key)| Some(self.grid.placed((*key)?, slot)))
    }

    /// The tiles that touch an area of the board, in order of slot.
    pub fn within(&self, area: Rect) -> Vec<Placed> {
        if self.grid.count_in(area) >= self.count() {
            return self.all().filter(|tile| tile.rect().intersection(area).is_some()).collect();
        }
        let present =
            self.grid.keys_in(area).filter_map(|key| Some(self.grid.placed(key, self.slot(key)?)));
        let mut tiles: Vec<Placed> = present.collect();
        tiles.sort_unstable_by_key(|tile| tile.slot);
        tiles
    }

    /// Fails if this many tiles could never fit.
    pub fn check_room(&self, tiles: u64) -> Result<()> {
        let needed = self.memory_for(tiles);
        self.lease.check_can_grow_to(needed)?;
        let has_slots = tiles < u64::from(Slot::MAX) / self.planes as u64;
        if has_slots { Ok(()) } else { Err(Error::OutOfMemory { needed, limit: None }) }
    }

    /// Allocates a tile for each of `keys`, which must be distinct and have no tile yet. If this
    /// fails, it has allocated none.
    pub fn add(&mut self, keys: &[Key]) -> Result<()> {
        let needed = self.count() + keys.len() as u64;
        if needed > self.capacity {
            self.grow(needed)?;
        }
        for &key in keys {
            let index = self.gaps.pop_first().unwrap_or(self.keys.len());
            self.keys.resize(self.keys.len().max(index + 1), None);
            self.keys[index] = Some(key);
            self.slots.insert(key, (index * self.planes) as Slot);
            self.version += 1;
        }
        Ok(())
    }

    /// Frees a tile that is empty in both buffers.
    pub fn remove(&mut self, slot: Slot) {
        self.slots.remove(&self.key(slot));
        let index = slot as usize / self.planes;
        self.keys[index] = None;
        self.gaps.insert(index);
        while self.keys.pop_if(|key| key.is_none()).is_some() {
            self.gaps.pop_last();
        }
        self.version += 1;
    }

    pub fn remove_all(&mut self) -> Result<()> {
        (self.slots, self.keys, self.gaps) = Default::default();
        self.resize(0)
    }

    /// Shrinks the storage if at most a quarter of it is in use.
    pub fn trim(&mut self) -> Result<()> {
        let enough = (self.keys.len() as u64 * 2).max(MIN_SLOTS);
        if enough * 2 > self.capacity {
            return Ok(());
        }
        match self.resize(enough) {
            Err(Error::OutOfMemory { .. }) => Ok(()),
            other => other,
        }
    }

    fn memory_for(&self, tiles: u64) -> u64 {
        let is_shard = self.grid.own != self.grid.board();
        self.backend.memory_for(tiles) + if is_shard { tiles * BOOKKEEPING_BYTES } else { 0 }
    }

    /// Makes room for `needed` tiles, and for more if memory allows, so that a growing pattern is
    /// not copied at every step.
    fn grow(&mut self, needed: u64) -> Result<()> {
        self.check_room(needed)?;
        for extra in [self.capacity / 2, self.capacity / 16] {
            let roomy = (self.capacity + extra).max(MIN_SLOTS).min(self.grid.tile_count());
            if roomy > needed && self.resize(roomy).is_ok() {
                return Ok(());
            }
        }
        self.resize(needed)
    }

    fn resize(&mut self, capacity: u64) -> Result<()> {
        let before = self.lease.bytes();
        self.lease.resize(self.memory_for(capacity))?;
        if let Err(error) = self.backend.resize(capacity as u32 * self.planes as u32) {
            self.lease.resize(before)?;
            return Err(error);
        }
        self.capacity = capacity;
        self.version += 1;
        Ok(())
    }
}
