//! An array that grows without moving its items, and returns an error instead of aborting if memory
//! runs out.

use std::collections::TryReserveError;
use std::ops::Index;

use bytemuck::Zeroable;

use crate::backend::Slot;
use crate::platform::threads;

const ITEMS_PER_CHUNK: usize = 256;

pub struct Slab<T> {
    chunks: Vec<Vec<T>>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { chunks: Vec::new() }
    }
}

impl<T: Copy + Zeroable> Slab<T> {
    pub fn len(&self) -> usize {
        self.chunks.iter().map(Vec::len).sum()
    }

    pub fn resize(&mut self, length: usize) -> Result<(), TryReserveError> {
        self.chunks.resize_with(length.div_ceil(ITEMS_PER_CHUNK), Vec::new);
        let wanted = |index: usize| (length - index * ITEMS_PER_CHUNK).min(ITEMS_PER_CHUNK);
        // All the memory is reserved before any is written, so that a request that is too large fails
        // quickly.
        for (index, chunk) in self.chunks.iter_mut().enumerate() {
            threads::allow_frames();
            chunk.try_reserve_exact(wanted(index).saturating_sub(chunk.len()))?;
        }
        for (index, chunk) in self.chunks.iter_mut().enumerate() {
            threads::allow_frames();
            chunk.resize(wanted(index), T::zeroed());
        }
        Ok(())
    }

    pub fn copy_from(&mut self, other: &Self) {
        for (to, from) in self.chunks.iter_mut().zip(&other.chunks) {
            threads::allow_frames();
            to.copy_from_slice(from);
        }
    }

    /// Mutable references to the items in `slots`, which must be in increasing order.
    pub fn get_many_mut(&mut self, slots: impl Iterator<Item = Slot>) -> Vec<&mut T> {
        let mut items = self.chunks.iter_mut().flatten();
        let mut next = 0;
        let pick = |slot: Slot| {
            let skipped = slot - next;
            next = slot + 1;
            items.nth(skipped as usize).expect("the slot exists")
        };
        slots.map(pick).collect()
    }
}

impl<T> Index<Slot> for Slab<T> {
    type Output = T;

    fn index(&self, slot: Slot) -> &T {
        &self.chunks[slot as usize / ITEMS_PER_CHUNK][slot as usize % ITEMS_PER_CHUNK]
    }
}
