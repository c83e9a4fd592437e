//! The loop that advances a board, one short batch of generations at a time.

use crate::board::repeats::RepeatDetector;
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::{Board, Error, Result};

pub struct Runner<'a> {
    board: &'a mut Board,
    control: Control<'a>,
    repeat_detector: Option<&'a mut dyn RepeatDetector>,
    final_generation: Option<u64>,
}

impl<'a> Runner<'a> {
    /// If `control` says to stop, a run ends with [`Error::Cancelled`], and the board at a whole generation.
    pub fn new(board: &'a mut Board, control: Control<'a>) -> Self {
        Self { board, control, repeat_detector: None, final_generation: None }
    }

    /// Makes a run end early if `detector` suspects a repeat.
    pub fn with_repeat_detector(self, detector: &'a mut dyn RepeatDetector) -> Self {
        Self { repeat_detector: Some(detector), ..self }
    }

    /// Tells `auto` at which generation the board will stop, so that it can judge whether moving to
    /// another engine is worth the time. Without this, `auto` assumes that more runs may follow.
    pub fn ending_at(self, generation: u64) -> Self {
        Self { final_generation: Some(generation), ..self }
    }

    pub fn run_to(&mut self, generation: u64) -> Result<()> {
        self.run(generation, |_| Ok(u64::MAX)).map(drop)
    }

    pub fn run_for(&mut self, generations: u64) -> Result<()> {
        self.run_to(self.board.generation_after(generations)?)
    }

    /// Advances to generation `target`. If the detector suspects a repeat before that, this stops and
    /// returns the number of generations between the two states that matched.
    ///
    /// `between_batches` is called at the start and after each batch. It returns the maximum number
    /// of generations for the next batch.
    pub fn run<E: From<Error>>(
        &mut self,
        target: u64,
        mut between_batches: impl FnMut(&Board) -> Result<u64, E>,
    ) -> Result<Option<u64>, E> {
        loop {
            let max_generations = between_batches(self.board)?;
            let left = target.saturating_sub(self.board.generation());
            if left == 0 {
                return Ok(None);
            }
            if let Some(distance) = self.run_one_batch(max_generations.min(left))? {
                return Ok(Some(distance));
            }
        }
    }

    /// Runs one short batch of up to `max_generations`, and returns the detector's result, as `run`
    /// does. A long step, such as HashLife's, may not finish in one batch. The board then stays at
    /// its generation, and the next batch resumes the step.
    pub fn run_one_batch(&mut self, max_generations: u64) -> Result<Option<u64>> {
        let Self { board, control, repeat_detector, final_generation } = self;
        control.yield_and_check()?;
        board.generation_after(max_generations)?;
        let max_generations = repeat_detector.as_mut().map_or(max_generations, |repeat_detector| {
            max_generations.min(repeat_detector.max_batch(board))
        });
        let started = Instant::now();
        if max_generations > 0 {
            board.advance_batch(max_generations, *final_generation)?;
        }
        repeat_detector.as_mut().map_or(Ok(None), |repeat_detector| {
            repeat_detector.after_batch(board, started.elapsed())
        })
    }
}
