//! Notices a repeat without getting in a run's way: it hashes the board wherever a batch happens to
//! end, as seldom as its share of the time demands. As with birthdays, two of about √p glances fall
//! on the same phase of a cycle of period p.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::Board;
use crate::Result;

/// About the most that a hash takes, for each tile.
const HASH_TIME_PER_TILE: Duration = Duration::from_micros(10);
const SHORTEST_WAIT: Duration = Duration::from_micros(500);
const MOST_KEPT: usize = 1 << 20;

pub struct Glances {
    /// The board runs this many times as long as a glance takes.
    thrift: u32,
    since_last: Duration,
    wait: Duration,
    /// The generation of each glance, by its hash and its parity.
    seen: FxHashMap<(u64, bool), u64>,
}

impl Glances {
    pub fn new(thrift: u32) -> Self {
        Self { thrift, since_last: Duration::ZERO, wait: SHORTEST_WAIT, seen: FxHashMap::default() }
    }

    /// Call it after each batch, with the time that took. If the board seems to have been in this
    /// state before, it says how many generations before.
    pub fn after_batch(&mut self, board: &Board, time: Duration) -> Result<Option<u64>> {
        self.since_last += time;
        if self.since_last < self.wait {
            return Ok(None);
        }
        let tiles = board.tile_count().try_into().unwrap_or(u32::MAX);
        let least_wait = HASH_TIME_PER_TILE * tiles * self.thrift;
        if self.since_last < least_wait {
            self.wait = least_wait.min(self.since_last * 2);
            return Ok(None);
        }
        board.finish()?;
        let (started, now) = (Instant::now(), board.generation());
        let hash = board.overview()?.hash;
        (self.since_last, self.wait) =
            (Duration::ZERO, SHORTEST_WAIT.max(started.elapsed() * self.thrift));
        if self.seen.len() == MOST_KEPT {
            self.seen.clear();
        }
        // Under a flashing background, the same stored cells at the other parity are another state.
        let is_odd = board.rule().alternates() && now % 2 == 1;
        let earlier = hash.and_then(|hash| self.seen.insert((hash, is_odd), now));
        Ok(earlier.map(|earlier| now - earlier).filter(|&distance| distance > 0))
    }
}
