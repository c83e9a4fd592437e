//! Proves that a board on tiles is in a cycle, and from then on skips whole cycles.

use super::{HashSampler, Watch};
use crate::board::Saved;
use crate::platform::clock::Duration;
use crate::{Board, Result};

/// Looking for a cycle takes at most one part in this many of the run.
const OVERHEAD_DIVISOR: u32 = 100;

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
        Self::Looking(HashSampler::new(OVERHEAD_DIVISOR))
    }
}

impl CycleSkipper {
    /// The generations in all the whole cycles that fit in `most`, or 0 if no cycle is proved.
    pub fn generations_to_skip(&self, most: u64) -> u64 {
        if let Self::Proved { period } = self { most / period * period } else { 0 }
    }

    /// A batch must not pass the generation at which a suspected cycle is to be checked.
    pub fn max_batch(&self, board: &Board) -> u64 {
        let Self::Suspected { state, period } = self else { return u64::MAX };
        period - (board.generation() - state.generation())
    }

    /// Gives up a suspicion to free its copy of the board, and says whether there was one.
    pub fn drop_copy(&mut self) -> bool {
        let has_copy = matches!(self, Self::Suspected { .. });
        if has_copy {
            *self = Self::default();
        }
        has_copy
    }

    /// `time` is what the batch took.
    pub fn after_batch(&mut self, board: &Board, time: Duration) -> Result<()> {
        let is_due = self.max_batch(board) == 0;
        match self {
            // HashLife gets through a cycle quickly by itself.
            Self::Looking(sampler) if board.engine().entry.has_tiles => {
                if let Some(period) = sampler.after_batch(board, time)?
                    && let Some(state) = Saved::copy_of(board)?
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
