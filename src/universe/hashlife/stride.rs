//! Chooses the *stride*: the number of generations in the next step.
//!
//! A longer step reuses more results, so it is the faster way to get far. But there is a board to
//! show or to save only at the end of a step. So the stride grows only while a step takes less than
//! half of the run's time so far, and less than `MAX_TARGET_TIME`.

use std::time::Duration;

const FIRST_LENGTH: u64 = 256;
const MAX_LENGTH: u64 = 1 << 62;
const MIN_TARGET_TIME: Duration = Duration::from_millis(2);
const MAX_TARGET_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Stride {
    /// The maximum length of the next step. It is a power of two.
    pub generations: u64,
    /// The time spent on all earlier steps.
    spent_before: Duration,
    spent_on_step: Duration,
}

impl Default for Stride {
    fn default() -> Self {
        Self {
            generations: FIRST_LENGTH,
            spent_before: Duration::ZERO,
            spent_on_step: Duration::ZERO,
        }
    }
}

impl Stride {
    /// Records `time` spent on a step of `length` generations, and adjusts the stride.
    pub fn note(&mut self, length: u64, time: Duration, is_finished: bool) {
        self.spent_on_step += time;
        let target_time = (self.spent_before / 2).clamp(MIN_TARGET_TIME, MAX_TARGET_TIME);
        if is_finished {
            let factor = if self.spent_on_step < target_time / 4 { 8 } else { 2 };
            if self.spent_on_step < target_time && length > self.generations / 2 {
                self.generations = self.generations.saturating_mul(factor).min(MAX_LENGTH);
            }
        } else if self.spent_on_step > target_time * 8 && length > FIRST_LENGTH {
            // Give up this slow step for a shorter one. Little is lost, because the shorter step
            // needs the same cached results of small nodes.
            self.generations = length.next_power_of_two() / 4;
        } else {
            return;
        }
        self.spent_before += std::mem::take(&mut self.spent_on_step);
    }
}
