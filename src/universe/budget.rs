//! The memory limit that all of an engine's boards share.
//!
//! A [`Budget`] is the limit, and each board records what it uses in a [`Lease`]. Neither allocates
//! anything: a board first enlarges its lease, and allocates only if that succeeds.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::platform::machine;
use crate::{Error, Result};

/// The limit that stands for "a graphics card of unknown size". wgpu cannot say how much memory a
/// card has, so a board finds out when an allocation fails. This limit only makes hopeless requests
/// fail at once.
const UNKNOWN_GPU_LIMIT_BYTES: u64 = 256 << 30;
/// The memory that any graphics card is assumed to have.
const ASSUMED_MIN_GPU_BYTES: u64 = 2 << 30;

pub struct Budget {
    limit_bytes: u64,
    used_bytes: AtomicU64,
}

impl Budget {
    pub fn new(limit_bytes: u64) -> Arc<Self> {
        Arc::new(Self { limit_bytes, used_bytes: AtomicU64::new(0) })
    }

    /// A budget of three quarters of the main memory that is free now.
    pub fn for_main_memory() -> Arc<Self> {
        Self::new(machine::free_memory() / 4 * 3)
    }

    pub fn for_gpu() -> Arc<Self> {
        Self::new(UNKNOWN_GPU_LIMIT_BYTES)
    }

    /// An equal share for one of `processes` on this host. A card's size is unknown, so its limit
    /// is not divided, and each process finds out for itself when the card is full.
    #[cfg(feature = "mpi")]
    pub fn share_for_one_of(&self, processes: usize) -> Arc<Self> {
        let shares = if self.limit_bytes == UNKNOWN_GPU_LIMIT_BYTES { 1 } else { processes as u64 };
        Self::new(self.limit_bytes / shares)
    }

    /// Whether `bytes` are sure to fit. A card of unknown size is assumed to be a small one.
    pub fn surely_fits(&self, bytes: u64) -> bool {
        bytes
            <= if self.limit_bytes == UNKNOWN_GPU_LIMIT_BYTES {
                ASSUMED_MIN_GPU_BYTES
            } else {
                self.spare_bytes()
            }
    }

    pub fn spare_bytes(&self) -> u64 {
        self.limit_bytes - self.used_bytes.load(Relaxed)
    }
}

/// One board's share of a budget, returned when it is dropped.
pub struct Lease {
    budget: Arc<Budget>,
    bytes: u64,
}

impl Lease {
    pub fn new(budget: Arc<Budget>) -> Self {
        Self { budget, bytes: 0 }
    }

    /// Makes a separate lease of `bytes` from the same budget, as for a copy of the board.
    pub fn new_from_same_budget(&self, bytes: u64) -> Result<Self> {
        let mut lease = Self::new(self.budget.clone());
        lease.resize(bytes)?;
        Ok(lease)
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The bytes of the budget that no lease has taken.
    pub fn spare_bytes(&self) -> u64 {
        self.budget.spare_bytes()
    }

    /// Fails if the lease could not grow to `bytes`.
    pub fn check_can_grow_to(&self, bytes: u64) -> Result<()> {
        self.total_after_resize(self.budget.used_bytes.load(Relaxed), bytes).map(drop)
    }

    pub fn resize(&mut self, bytes: u64) -> Result<()> {
        let update = |used| self.total_after_resize(used, bytes).ok();
        if let Err(used) = self.budget.used_bytes.fetch_update(Relaxed, Relaxed, update) {
            self.total_after_resize(used, bytes)?;
        }
        self.bytes = bytes;
        Ok(())
    }

    /// What the budget's `used` bytes would become if this lease had `bytes`. Fails if that is over
    /// the limit.
    fn total_after_resize(&self, used: u64, bytes: u64) -> Result<u64> {
        let (needed, limit) = ((used - self.bytes).saturating_add(bytes), self.budget.limit_bytes);
        if needed > limit {
            return Err(Error::OutOfMemory { needed, limit: Some(limit) });
        }
        Ok(needed)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.used_bytes.fetch_sub(self.bytes, Relaxed);
    }
}
