//! Proves that a board on a tile engine is in a cycle, and from then on skips whole cycles without
//! computing them.

use super::{HashSampler, RepeatDetector};
use crate::board::Saved;
use crate::platform::clock::Duration;
use crate::{Board, Result};

/// Looking for a cycle may take at most the run's time divided by this.
const RUN_TO_HASH_TIME_RATIO: u32 = 100;

pub enum CycleSkipper {
    /// No hash has come twice yet.
    Looking(HashSampler),
    /// A hash has come twice. The cycle is proved if the cells equal `state` after one more `period`.
    Suspected { state: Saved, period: u64 },
    /// The board repeats with `period`, which may be a multiple of the least period.
    Proved { period: u64 },
}

impl Default for CycleSkipper {
    fn default() -> Self {
        Self::Looking(HashSampler::new(RUN_TO_HASH_TIME_RATIO))
    }
}

impl CycleSkipper {
    /// The length of as many whole cycles as fit in `max_generations`, or 0 if no cycle is proved.
    pub fn generations_to_skip(&self, max_generations: u64) -> u64 {
        if let Self::Proved { period } = self { max_generations / period * period } else { 0 }
    }

    /// A batch must not pass the generation at which a suspected cycle is to be checked.
    pub fn generations_until_check(&self, board: &Board) -> u64 {
        let Self::Suspected { state, period } = self else { return u64::MAX };
        period - (board.generation() - state.generation())
    }

    /// If a suspected cycle is being checked, abandons the check to free its copy of the board.
    /// Returns whether it did so.
    pub fn drop_board_copy(&mut self) -> bool {
        let has_copy = matches!(self, Self::Suspected { .. });
        if has_copy {
            *self = Self::default();
        }
        has_copy
    }

    /// Looks for a cycle, or checks a suspected one, after a batch that took `time`.
    pub fn after_batch(&mut self, board: &Board, time: Duration) -> Result<()> {
        let is_due = self.generations_until_check(board) == 0;
        match self {
            // HashLife gets through a cycle quickly by itself.
            Self::Looking(sampler) if board.engine().table_entry.has_tiles => {
                if let Some(period) = sampler.after_batch(board, time)?
                    && let Some(state) = Saved::copy_if_room(board)?
                {
                    *self = Self::Suspected { state, period };
                }
            }
            &mut Self::Suspected { ref state, period } if is_due => {
                let is_same = state.is_identical_to(board);
                *self = Self::default();
                if is_same? {
                    *self = Self::Proved { period };
                }
            }
            _ => {}
        }
        Ok(())
    }
}
