//! Chooses the number of generations in the next step.
//!
//! A longer step reuses more results, so it is the faster way to get far. But there is a board to
//! show or to save only at the end of a step. So the length grows only while a step takes less than
//! half of the run's time so far, and less than `MAX_TARGET_STEP_TIME`. It also grows while doing so
//! hardly makes a step slower, as when most of the time goes on visiting a large pattern once.

use std::time::Duration;

const FIRST_STEP_GENERATIONS: u64 = 256;
const MAX_STEP_GENERATIONS: u64 = 1 << 62;
const MIN_TARGET_STEP_TIME: Duration = Duration::from_millis(2);
const MAX_TARGET_STEP_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct StepLengthTuner {
    /// The maximum length of the next step. It is a power of two.
    pub max_generations: u64,
    /// The time spent on all earlier steps.
    time_of_earlier_steps: Duration,
    time_of_this_step: Duration,
    /// The length and time of the last step that finished.
    last_step: Option<(u64, Duration)>,
}

impl Default for StepLengthTuner {
    fn default() -> Self {
        Self {
            max_generations: FIRST_STEP_GENERATIONS,
            time_of_earlier_steps: Duration::ZERO,
            time_of_this_step: Duration::ZERO,
            last_step: None,
        }
    }
}

impl StepLengthTuner {
    /// Records `time` spent on a step of `length` generations, and adjusts the next length.
    pub fn adjust_after_step(&mut self, length: u64, time: Duration, is_finished: bool) {
        self.time_of_this_step += time;
        let target_time =
            (self.time_of_earlier_steps / 2).clamp(MIN_TARGET_STEP_TIME, MAX_TARGET_STEP_TIME);
        if is_finished {
            let time = self.time_of_this_step;
            let factor = match self.last_step.replace((length, time)) {
                _ if time < target_time / 4 => 8,
                _ if time >= MAX_TARGET_STEP_TIME => 1,
                Some((last_length, last_time))
                    if length > last_length && time < last_time * 5 / 4 =>
                {
                    4
                }
                Some(_) if time >= target_time => 1,
                _ => 2,
            };
            if length > self.max_generations / 2 {
                self.max_generations =
                    self.max_generations.saturating_mul(factor).min(MAX_STEP_GENERATIONS);
            }
        } else if self.time_of_this_step > target_time * 8 && length > FIRST_STEP_GENERATIONS {
            // Give up this slow step for a shorter one. Little is lost, because the shorter step
            // needs the same cached results of small nodes.
            self.max_generations = length.next_power_of_two() / 4;
        } else {
            return;
        }
        self.time_of_earlier_steps += std::mem::take(&mut self.time_of_this_step);
    }
}
