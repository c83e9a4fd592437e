//! Notices that a running board is in a state that it has been in before.
//!
//! A [`Watch`] hashes the board between batches, and keeps the hashes in [`SeenStates`]. A hash that
//! comes twice is only a suspicion, which its user then checks cell for cell.

mod hash_sampler;
mod skipper;

use rustc_hash::FxHashMap;

use crate::platform::clock::Duration;
use crate::{Board, Result};
pub use hash_sampler::HashSampler;
pub use skipper::CycleSkipper;

/// Looks at a board between batches, for a state that it has been in before.
pub trait Watch {
    /// The most generations that the next batch may take.
    fn max_batch(&mut self, _: &Board) -> u64 {
        u64::MAX
    }

    /// `time` is what the batch took. If the board seems to have been in this state before, it
    /// says how many generations before. That is only a suspicion, since hashes can collide.
    fn after_batch(&mut self, board: &Board, time: Duration) -> Result<Option<u64>>;
}

/// The states that a run has been in: the latest generation for each hash and background phase.
#[derive(Default)]
pub struct SeenStates(FxHashMap<(u64, u64), u64>);

impl SeenStates {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// How many generations ago the board last had `hash`, which it has now.
    pub fn age_of(&self, hash: u64, board: &Board) -> Option<u64> {
        Some(board.generation() - self.0.get(&key(hash, board))?)
    }

    /// Like `age_of`, but it also records the present state.
    pub fn insert(&mut self, hash: u64, board: &Board) -> Option<u64> {
        Some(board.generation() - self.0.insert(key(hash, board), board.generation())?)
    }
}

fn key(hash: u64, board: &Board) -> (u64, u64) {
    (hash, board.rule().phase_at(board.generation()))
}
