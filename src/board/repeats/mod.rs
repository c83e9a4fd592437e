//! Notices when a running board returns to an earlier state.
//!
//! A [`RepeatDetector`] hashes the board between batches of generations, and keeps the hashes in
//! [`SeenStates`]. Hashes can collide, so when one comes twice, the caller still has to compare the
//! cells. [`CycleSkipper`] does that for `auto`, and then skips whole cycles.

mod hash_sampler;
mod skipper;

use rustc_hash::FxHashMap;

use crate::platform::clock::Duration;
use crate::{Board, Result};
pub use hash_sampler::HashSampler;
pub use skipper::CycleSkipper;

/// Looks at a board between batches, for a state that it has been in before.
pub trait RepeatDetector {
    /// The maximum number of generations for the next batch.
    fn max_batch(&mut self, _: &Board) -> u64 {
        u64::MAX
    }

    /// Looks at the board after a batch that took `time`. If the board seems to have been in this
    /// state before, returns how many generations ago that was.
    fn after_batch(&mut self, board: &Board, time: Duration) -> Result<Option<u64>>;
}

/// The hashes that a run has had, each with the latest generation at which it occurred. Under a B0
/// rule whose background alternates, odd and even generations are kept apart.
#[derive(Default)]
pub struct SeenStates(FxHashMap<(u64, u64), u64>);

impl SeenStates {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Given the board's present `hash`, returns how many generations ago it last had that hash.
    pub fn generations_since_seen(&self, hash: u64, board: &Board) -> Option<u64> {
        Some(board.generation() - self.0.get(&hash_and_phase(hash, board))?)
    }

    /// Like `generations_since_seen`, but it also records the present state.
    pub fn insert(&mut self, hash: u64, board: &Board) -> Option<u64> {
        Some(board.generation() - self.0.insert(hash_and_phase(hash, board), board.generation())?)
    }
}

fn hash_and_phase(hash: u64, board: &Board) -> (u64, u64) {
    (hash, board.rule().phase_at(board.generation()))
}
