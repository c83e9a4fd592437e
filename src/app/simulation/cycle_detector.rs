//! Watches the running board for a cycle, and works out its period on another thread.

use std::sync::Arc;

use crate::board::Saved;
use crate::platform::cancel::NEVER;
use crate::platform::threads::Task;
use crate::run::{CloseWatch, HashSampler, Runner, Watch, confirm};
use crate::{Board, Cycle, Result};

/// Sampling the hash takes at most one part in this many of the time.
const OVERHEAD_DIVISOR: u32 = 30;

/// How to look for a repeat.
#[derive(Clone, Copy, PartialEq)]
pub enum DetectionMode {
    /// A repeat is noticed soon, but batches are cut short to look for it.
    Eager,
    /// The board is looked at only where a batch ends anyway.
    Sampled,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Periodicity {
    #[default]
    Unknown,
    /// A hash has repeated. This is the final answer if there is no memory to work out the period.
    Suspected,
    Found(Cycle),
}

#[derive(Default)]
pub struct CycleDetector {
    pub periodicity: Periodicity,
    watch: Option<CloseWatch>,
    sampler: Option<HashSampler>,
    confirmation: Option<Task<Result<Option<Cycle>>>>,
}

impl CycleDetector {
    /// Advances by a batch of at most `max_generations`, and says whether the board was just seen to repeat.
    /// `start` is an earlier state of the same unbroken run.
    pub fn advance(
        &mut self,
        board: &mut Board,
        max_generations: u64,
        mode: DetectionMode,
        start: Option<&Arc<Saved>>,
    ) -> Result<bool> {
        if self.periodicity != Periodicity::Unknown {
            return Runner::new(board, &NEVER).batch(max_generations).map(|_| false);
        }
        let watch: &mut dyn Watch = match (mode, &mut self.watch) {
            (DetectionMode::Eager, Some(watch)) => watch,
            (DetectionMode::Eager, none) => none.insert(CloseWatch::new(board)?),
            (DetectionMode::Sampled, close_watch) => {
                *close_watch = None;
                self.sampler.get_or_insert_with(|| HashSampler::new(OVERHEAD_DIVISOR))
            }
        };
        let suspected = Runner::new(board, &NEVER).watched_by(watch).batch(max_generations)?;
        let Some(distance) = suspected else { return Ok(false) };
        self.periodicity = Periodicity::Suspected;
        if let (Some(start), Ok(mut copy)) = (start.cloned(), board.try_clone()) {
            self.confirmation =
                Some(Task::start(move |stop| confirm(&mut copy, distance, &start, stop)));
        }
        Ok(true)
    }

    pub fn is_busy(&self) -> bool {
        self.confirmation.is_some()
    }

    /// Collects the result of confirming a period, and returns whether there was one.
    pub fn poll(&mut self) -> bool {
        let Some(Ok(cycle)) = Task::collect(&mut self.confirmation) else { return false };
        self.periodicity = cycle.map_or(Periodicity::Unknown, Periodicity::Found);
        true
    }
}
