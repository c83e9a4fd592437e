//! A lock-free hash set that gives each distinct entry a number. Many threads can add to it at
//! once.
//!
//! The entries are in an array, in the order in which they were added, and their keys never change.
//! A separate open-addressed *index* has a slot with each entry's number and some bits of its hash.
//! So most lookups read only the entry that they are looking for.

use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::{Pod, Zeroable};

use super::sync::{AtomicU32, SharedCell};
use crate::backend::cpu::prefetch;
use crate::platform::pages::GrowableArray;
use crate::platform::threads;

const SLOTS_PER_ENTRY: usize = 2;
/// A thread reserves this many entry numbers at a time, so that threads seldom write to the same
/// cache line.
const ENTRIES_RESERVED_AT_ONCE: u32 = 32;
/// When the index is rebuilt, the waits for this many of its slots overlap.
const ENTRIES_INDEXED_AT_ONCE: usize = 64;

pub trait Entry: Zeroable + Sync {
    type Key: Pod + Eq;

    fn new(key: &Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
}

/// The set. Entry number 0 and all unused entries are all zeros, and are not in the index.
pub struct NodeTable<E> {
    entries: GrowableArray<SharedCell<E>>,
    /// An empty slot is 0. Any other has an entry's number in the bits of `number_mask`, and bits of
    /// the entry's hash in the rest.
    index: GrowableArray<AtomicU32>,
    number_mask: u32,
    next_entry_number: AtomicU32,
}

// SAFETY: a shared table writes an entry only through the one `Inserter` that holds its number.
// Other threads learn the number after that, from a store that releases the entry.
unsafe impl<E: Entry> Sync for NodeTable<E> {}

impl<E: Entry> NodeTable<E> {
    pub const BYTES_PER_ENTRY: u64 = (size_of::<E>() + SLOTS_PER_ENTRY * size_of::<u32>()) as u64;

    pub fn new(capacity: usize) -> io::Result<Self> {
        let (entries, index) =
            (GrowableArray::new(capacity)?, GrowableArray::new(capacity * SLOTS_PER_ENTRY)?);
        Ok(Self {
            entries,
            index,
            number_mask: number_mask(capacity),
            next_entry_number: AtomicU32::new(1),
        })
    }

    pub fn capacity(&self) -> usize {
        self.entries.len()
    }

    /// The numbers below this are taken.
    pub fn used_entries(&self) -> usize {
        self.next_entry_number.load(Relaxed) as usize
    }

    /// # Safety
    ///
    /// `number` must be 0, or have come from `insert` or `retain` since the last `retain` began. If it
    /// came from another thread, that must have released it. Any other entry may be half written.
    #[inline(always)]
    pub unsafe fn get(&self, number: u32) -> &E {
        // SAFETY: an entry whose number has been given out is not written while it is shared.
        unsafe { self.entries[number as usize].read() }
    }

    pub fn inserter(&self) -> Inserter<'_, E> {
        Inserter { table: self, reserved_numbers: 0..0 }
    }

    /// Enlarges the table. Entries keep their numbers.
    pub fn grow(&mut self, capacity: usize) -> io::Result<()> {
        // The index may be larger than it needs to be, so it grows first in case the entries cannot.
        let grown =
            self.index.grow(capacity * SLOTS_PER_ENTRY).and_then(|()| self.entries.grow(capacity));
        self.number_mask = number_mask(self.capacity());
        self.rebuild_index();
        grown
    }

    /// Keeps only the entries with these `numbers`, which must be increasing. Each is replaced by
    /// the result of `update`, and they are renumbered from 1.
    pub fn retain(&mut self, numbers: impl Iterator<Item = u32>, update: impl Fn(&E) -> E) {
        let mut next = 1;
        for number in numbers {
            let entry = update(self.entries[number as usize].get_mut());
            *self.entries[next as usize].get_mut() = entry;
            next += 1;
        }
        let freed = next as usize..self.used_entries();
        self.entries[freed].iter_mut().for_each(|entry| *entry.get_mut() = E::zeroed());
        self.next_entry_number.store(next, Relaxed);
        self.rebuild_index();
    }

    /// Starts loading the part of the index where a key with this hash would be.
    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch::whole(&self.index[self.first_probe(hash)]);
    }

    /// Starts loading the entry that is most likely to have this hash.
    #[inline(always)]
    pub fn prefetch_entry(&self, hash: u64) {
        let slot = self.index[self.first_probe(hash)].load(Relaxed);
        prefetch::whole(&self.entries[(slot & self.number_mask) as usize]);
    }

    fn rebuild_index(&mut self) {
        self.index.fill_with(AtomicU32::zeroed);
        let (used, mut batch) = (self.used_entries(), Vec::with_capacity(ENTRIES_INDEXED_AT_ONCE));
        for first in (0..used).step_by(ENTRIES_INDEXED_AT_ONCE) {
            threads::allow_frames_at(first + ENTRIES_INDEXED_AT_ONCE - 1);
            for number in first..used.min(first + ENTRIES_INDEXED_AT_ONCE) {
                let key = *self.entries[number].get_mut().key();
                if key != Zeroable::zeroed() {
                    let hash = hash(&key);
                    self.prefetch(hash);
                    batch.push((hash, number as u32));
                }
            }
            for (hash, number) in batch.drain(..) {
                let mut at = self.first_probe(hash);
                while self.index[at].load(Relaxed) != 0 {
                    at = self.next_probe(at);
                }
                self.index[at].store(self.slot_for(hash, number), Relaxed);
            }
        }
    }

    #[inline(always)]
    fn slot_for(&self, hash: u64, number: u32) -> u32 {
        hash as u32 & !self.number_mask | number
    }

    #[inline(always)]
    fn first_probe(&self, hash: u64) -> usize {
        (((hash >> 32) * self.index.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn next_probe(&self, at: usize) -> usize {
        if at + 1 == self.index.len() { 0 } else { at + 1 }
    }
}

/// The NH hash of UMAC: each pair of words is offset by random numbers, and multiplied. The products
/// do not wait for each other, as those of a general hasher would. `key` is at most 128 bytes.
#[inline(always)]
pub fn hash(key: &impl Pod) -> u64 {
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    const OFFSETS: [u64; 16] = {
        let (mut offsets, mut state, mut at) = ([0; 16], MULTIPLIER, 0);
        while at < offsets.len() {
            state = (state ^ state >> 29).wrapping_mul(MULTIPLIER);
            offsets[at] = state;
            at += 1;
        }
        offsets
    };
    let mut sum = 0u64;
    for (bytes, offset) in bytemuck::bytes_of(key).as_chunks().0.iter().zip(OFFSETS) {
        let pair = u64::from_ne_bytes(*bytes).wrapping_add(offset);
        sum = sum.wrapping_add((pair >> 32) * (pair & u64::from(u32::MAX)));
    }
    (sum ^ sum >> 32).wrapping_mul(MULTIPLIER)
}

fn number_mask(capacity: usize) -> u32 {
    capacity.next_power_of_two() as u32 - 1
}

/// A handle through which one thread adds entries to a table.
pub struct Inserter<'a, E: Entry> {
    table: &'a NodeTable<E>,
    /// Entry numbers that are reserved for this thread, and not yet used.
    reserved_numbers: Range<u32>,
}

impl<E: Entry> Inserter<'_, E> {
    /// The number of the entry with `key`, which is added if it is new. `None` if it does not fit.
    #[inline(always)]
    pub fn insert(&mut self, key: &E::Key, hash: u64) -> Option<u32> {
        let (table, mut at) = (self.table, self.table.first_probe(hash));
        loop {
            let mut slot = table.index[at].load(Acquire);
            if slot == 0 {
                if self.reserved_numbers.is_empty() {
                    self.reserve_numbers()?;
                }
                let number = self.reserved_numbers.start;
                // SAFETY: the number is this inserter's alone, and has not been given out.
                unsafe { table.entries[number as usize].write(E::new(key)) };
                match table.index[at].compare_exchange(
                    0,
                    table.slot_for(hash, number),
                    Release,
                    Acquire,
                ) {
                    Ok(_) => return self.reserved_numbers.next(),
                    Err(other_slot) => {
                        // SAFETY: the number is still this inserter's alone.
                        unsafe { table.entries[number as usize].write(E::zeroed()) };
                        slot = other_slot;
                    }
                }
            }
            let number = slot & table.number_mask;
            // SAFETY: the slot was acquired, and the store that filled it released the entry.
            if slot == table.slot_for(hash, number) && unsafe { table.get(number) }.key() == key {
                return Some(number);
            }
            at = table.next_probe(at);
        }
    }

    #[cold]
    fn reserve_numbers(&mut self) -> Option<()> {
        let capacity = self.table.capacity() as u32;
        let end_from = |start: u32| (start + ENTRIES_RESERVED_AT_ONCE).min(capacity);
        let take = |start| (start < capacity).then(|| end_from(start));
        let start = self.table.next_entry_number.fetch_update(Acquire, Relaxed, take).ok()?;
        self.reserved_numbers = start..end_from(start);
        Some(())
    }
}

/// Gives back the numbers that are left, unless another thread has taken later ones.
impl<E: Entry> Drop for Inserter<'_, E> {
    fn drop(&mut self) {
        let Range { start, end } = self.reserved_numbers;
        _ = self.table.next_entry_number.compare_exchange(end, start, Release, Relaxed);
    }
}
