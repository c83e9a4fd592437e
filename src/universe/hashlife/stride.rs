//! How many generations a step takes.
//!
//! A longer step can reuse more, so it is the faster way to get far. But only at the end of a step
//! is there a board to show or to save. So steps lengthen for as long as they stay a small part of
//! the run so far.

use std::time::Duration;

const FIRST: u64 = 256;
const LONGEST: u64 = 1 << 62;
const MIN_TARGET_TIME: Duration = Duration::from_millis(2);
const MAX_TARGET_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Stride {
    /// A power of two.
    pub generations: u64,
    spent_before: Duration,
    spent_on_step: Duration,
}

impl Default for Stride {
    fn default() -> Self {
        Self { generations: FIRST, spent_before: Duration::ZERO, spent_on_step: Duration::ZERO }
    }
}

impl Stride {
    /// Notes work on a step of `length`, and whether that finished it.
    pub fn note(&mut self, length: u64, time: Duration, is_finished: bool) {
        self.spent_on_step += time;
        let aim = (self.spent_before / 2).clamp(MIN_TARGET_TIME, MAX_TARGET_TIME);
        if is_finished {
            let factor = if self.spent_on_step < aim / 4 { 8 } else { 2 };
            if self.spent_on_step < aim && length > self.generations / 2 {
                self.generations = self.generations.saturating_mul(factor).min(LONGEST);
            }
        } else if self.spent_on_step > aim * 8 && length > FIRST {
            // Little is lost, since a shorter step is made of the same small results.
            self.generations = length.next_power_of_two() / 4;
        } else {
            return;
        }
        self.spent_before += std::mem::take(&mut self.spent_on_step);
    }
}
