//! Watches the running board for a cycle, and works out its period on another thread.

use std::sync::Arc;

use crate::board::Saved;
use crate::platform::control::Control;
use crate::platform::threads::Task;
use crate::run::{HashSampler, RepeatDetector, Runner, ScheduledRepeatDetector, confirm_cycle};
use crate::{Board, Cycle, Result};

/// In `Sampled` mode, hashing the board takes at most 1/30 of the running time.
const OVERHEAD_DIVISOR: u32 = 30;

/// How to look for a repeat.
#[derive(Clone, Copy, PartialEq)]
pub enum DetectionMode {
    /// Cut batches short to hash the board, so that a repeat is noticed soon after it happens.
    Eager,
    /// Hash the board only where a batch ends anyway. This is faster, but notices a repeat later.
    Sampled,
}

/// What is known about whether the board repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Periodicity {
    #[default]
    Unknown,
    /// The board's hash has repeated, and the exact period is being worked out. If there is no
    /// memory for the copy of the board which that needs, the result stays `Suspected`.
    Suspected,
    Found(Cycle),
}

#[derive(Default)]
pub struct CycleDetector {
    pub periodicity: Periodicity,
    watch: Option<ScheduledRepeatDetector>,
    sampler: Option<HashSampler>,
    /// The thread that replays a copy of the board to find the exact period and onset.
    confirmation: Option<Task<Result<Option<Cycle>>>>,
}

impl CycleDetector {
    /// Runs one batch of at most `max_generations`, and returns whether that batch found a repeated
    /// hash. `start` is a saved state from earlier in the same run, with no edit since. The search
    /// for the cycle's onset replays from there.
    pub fn advance(
        &mut self,
        board: &mut Board,
        max_generations: u64,
        mode: DetectionMode,
        start: Option<&Arc<Saved>>,
    ) -> Result<bool> {
        if self.periodicity != Periodicity::Unknown {
            return Runner::new(board, Control::NONE).run_one_batch(max_generations).map(|_| false);
        }
        let watch: &mut dyn RepeatDetector = match (mode, &mut self.watch) {
            (DetectionMode::Eager, Some(watch)) => watch,
            (DetectionMode::Eager, none) => none.insert(ScheduledRepeatDetector::new(board)?),
            (DetectionMode::Sampled, close_watch) => {
                *close_watch = None;
                self.sampler.get_or_insert_with(|| HashSampler::new(OVERHEAD_DIVISOR))
            }
        };
        let suspected = Runner::new(board, Control::NONE)
            .with_repeat_detector(watch)
            .run_one_batch(max_generations)?;
        let Some(distance) = suspected else { return Ok(false) };
        self.periodicity = Periodicity::Suspected;
        if let (Some(start), Ok(mut copy)) = (start.cloned(), board.try_clone()) {
            self.confirmation = Some(Task::start(move |control| {
                confirm_cycle(&mut copy, distance, &start, control)
            }));
        }
        Ok(true)
    }

    pub fn is_busy(&self) -> bool {
        self.confirmation.is_some()
    }

    /// Updates `periodicity` if the confirming thread has finished, and returns whether it had.
    pub fn poll(&mut self) -> bool {
        let Some(Ok(cycle)) = Task::take_result_if_finished(&mut self.confirmation) else {
            return false;
        };
        self.periodicity = cycle.map_or(Periodicity::Unknown, Periodicity::Found);
        true
    }
}
