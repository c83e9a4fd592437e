//! Learns how much work makes a submission of a few milliseconds.
//!
//! Submissions that short never trip a driver's watchdog, and let the window's frames in between.

use std::time::Duration;

/// What reading and writing one tile costs. Each generation that it steps adds one.
pub const TILE_ACCESS: u32 = 8;

const LEAST: u32 = 32 * TILE_ACCESS;
const MOST: u32 = 1 << 26;

#[derive(Clone, Copy)]
pub struct Pace {
    pub work_per_submission: u32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { work_per_submission: 4 * LEAST }
    }
}

impl Pace {
    pub const TARGET: Duration = Duration::from_millis(8);

    /// `took` may overstate the time, which errs towards short submissions.
    pub fn observe(&mut self, work: u32, took: Duration) {
        let fits = (f64::from(work) * Self::TARGET.div_duration_f64(took)) as u32;
        let current = self.work_per_submission;
        // A small, quick submission is mostly latency, and says nothing against a larger one.
        if fits > current || took > Self::TARGET {
            self.work_per_submission = fits.clamp(current / 4, current * 2).clamp(LEAST, MOST);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn submissions_settle_at_the_target_on_slow_and_fast_adapters() {
        for work_per_second in [1e5, 1e9] {
            let mut pace = Pace::default();
            let took = |pace: Pace| {
                Duration::from_secs_f64(
                    1e-4 + f64::from(pace.work_per_submission) / work_per_second,
                )
            };
            for _ in 0..30 {
                pace.observe(pace.work_per_submission, took(pace));
                assert!(took(pace) < 2 * Pace::TARGET);
            }
            assert!(took(pace) > Pace::TARGET / 2);
        }
    }
}
