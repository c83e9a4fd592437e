//! A `Watch` that costs the run very little, because it never shortens a batch.
//!
//! It hashes the board wherever a batch happens to end, and only as often as its share of the time
//! allows. By the birthday paradox, about √p such samples are enough for two of them to fall on the
//! same phase of a cycle of period p.

use super::{SeenStates, Watch};
use crate::platform::clock::{Duration, Instant};
use crate::{Board, Result};

/// A generous estimate of the time that hashing one tile takes.
const HASH_TIME_PER_TILE: Duration = Duration::from_micros(10);
const MIN_WAIT: Duration = Duration::from_micros(500);
/// When this many hashes have been kept, they are all forgotten.
const MAX_HASHES: usize = 1 << 20;

pub struct HashSampler {
    /// Between samples, the board runs this many times as long as a sample takes.
    overhead_divisor: u32,
    /// The time spent stepping since the last sample.
    since_last: Duration,
    /// The next sample is not considered until `since_last` reaches this.
    wait: Duration,
    seen: SeenStates,
}

impl HashSampler {
    pub fn new(overhead_divisor: u32) -> Self {
        let seen = SeenStates::default();
        Self { overhead_divisor, since_last: Duration::ZERO, wait: MIN_WAIT, seen }
    }
}

impl Watch for HashSampler {
    fn after_batch(&mut self, board: &Board, time: Duration) -> Result<Option<u64>> {
        self.since_last += time;
        if self.since_last < self.wait {
            return Ok(None);
        }
        let tiles = board.tile_count().try_into().unwrap_or(u32::MAX);
        let min_wait = HASH_TIME_PER_TILE * tiles * self.overhead_divisor;
        if self.since_last < min_wait {
            self.wait = min_wait.min(self.since_last * 2);
            return Ok(None);
        }
        board.finish()?;
        let started = Instant::now();
        let hash = board.overview()?.hash;
        (self.since_last, self.wait) =
            (Duration::ZERO, MIN_WAIT.max(started.elapsed() * self.overhead_divisor));
        if self.seen.len() == MAX_HASHES {
            self.seen = SeenStates::default();
        }
        Ok(hash.and_then(|hash| self.seen.insert(hash, board)).filter(|&distance| distance > 0))
    }
}
