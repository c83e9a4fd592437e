//! A `RepeatDetector` that costs the run very little, because it never shortens a batch.
//!
//! It hashes the board wherever a batch happens to end, and only as often as its share of the time
//! allows. By the birthday paradox, about √p such samples are enough for two of them to fall on the
//! same phase of a cycle of period p.

use super::{RepeatDetector, SeenStates};
use crate::platform::clock::{Duration, Instant};
use crate::{Board, Result};

/// A generous estimate of the time that hashing one tile takes.
const HASH_TIME_PER_TILE: Duration = Duration::from_micros(10);
const MIN_TIME_BETWEEN_HASHES: Duration = Duration::from_micros(500);
/// When this many hashes have been kept, they are all forgotten.
const MAX_HASHES: usize = 1 << 20;

#[derive(Default)]
pub struct HashSampler {
    /// Between samples, the board runs this many times as long as a sample takes.
    run_to_hash_time_ratio: u32,
    /// The time spent stepping since the last sample.
    time_since_last_hash: Duration,
    /// The next sample is not considered until `time_since_last_hash` reaches this.
    time_between_hashes: Duration,
    seen_states: SeenStates,
}

impl HashSampler {
    pub fn new(run_to_hash_time_ratio: u32) -> Self {
        let time_between_hashes = MIN_TIME_BETWEEN_HASHES;
        Self { run_to_hash_time_ratio, time_between_hashes, ..Self::default() }
    }
}

impl RepeatDetector for HashSampler {
    fn after_batch(&mut self, board: &Board, time: Duration) -> Result<Option<u64>> {
        self.time_since_last_hash += time;
        if self.time_since_last_hash < self.time_between_hashes {
            return Ok(None);
        }
        let tiles = board.tile_count().try_into().unwrap_or(u32::MAX);
        let min_wait = HASH_TIME_PER_TILE * tiles * self.run_to_hash_time_ratio;
        if self.time_since_last_hash < min_wait {
            self.time_between_hashes = min_wait.min(self.time_since_last_hash * 2);
            return Ok(None);
        }
        board.finish()?;
        let started = Instant::now();
        let hash = board.overview()?.hash;
        (self.time_since_last_hash, self.time_between_hashes) = (
            Duration::ZERO,
            MIN_TIME_BETWEEN_HASHES.max(started.elapsed() * self.run_to_hash_time_ratio),
        );
        if self.seen_states.len() == MAX_HASHES {
            self.seen_states = SeenStates::default();
        }
        Ok(hash
            .and_then(|hash| self.seen_states.insert(hash, board))
            .filter(|&distance| distance > 0))
    }
}
