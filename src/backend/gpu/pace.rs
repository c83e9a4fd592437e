//! Learns how much work to put in one submission to the GPU, so that it takes a few milliseconds.
//!
//! Such short submissions never set off the driver's watchdog timer, and the window can draw its
//! frames between them.

use parking_lot::Mutex;

use crate::platform::clock::{Duration, Instant};

/// The cost of reading and writing one tile, in units of one generation of one tile under Life.
pub const TILE_ACCESS: u32 = 8;

const MIN_WORK: u32 = 32 * TILE_ACCESS;
const MAX_WORK: u32 = 1 << 26;

#[derive(Clone, Copy)]
pub struct Pace {
    pub work_per_submission: u32,
    min_work: u32,
    target: Duration,
}

impl Default for Pace {
    fn default() -> Self {
        Self::new(MIN_WORK, Self::TARGET)
    }
}

impl Pace {
    /// How long a submission of the tile kernels should take.
    pub const TARGET: Duration = Duration::from_millis(8);

    pub fn new(min_work: u32, target: Duration) -> Self {
        Self { work_per_submission: 4 * min_work, min_work, target }
    }

    /// Adjusts `work_per_submission`, given that a submission of `work` took the time `took`. If that
    /// time is overstated, the only harm is that submissions get shorter.
    pub fn observe(&mut self, work: u32, took: Duration) {
        let fits = (f64::from(work) * self.target.div_duration_f64(took)) as u32;
        let current = self.work_per_submission;
        // A small, quick submission is mostly latency, so it is no reason to lower the limit.
        if fits > current || took > self.target {
            self.work_per_submission =
                fits.clamp(current / 4, current * 2).clamp(self.min_work, MAX_WORK);
        }
    }
}

/// Records when the window last waited for the screen to take a frame. During that wait wgpu holds a
/// lock, which a thread that waits for the GPU also needs, so the GPU's work seems to take longer
/// than it did.
#[derive(Default)]
pub struct ScreenWaits(Mutex<Option<ScreenWait>>);

#[derive(Clone, Copy)]
struct ScreenWait {
    start: Instant,
    end: Option<Instant>,
}

impl ScreenWaits {
    #[cfg(feature = "app")]
    pub fn during<T>(&self, wait: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        *self.0.lock() = Some(ScreenWait { start, end: None });
        let result = wait();
        *self.0.lock() = Some(ScreenWait { start, end: Some(Instant::now()) });
        result
    }

    /// Estimates how long the GPU took over work that began at `started` and was seen to be done at
    /// `ended`. If the window waited for the screen meanwhile, the work may have ended at any time in
    /// that wait. The estimate is then the possible time that is nearest to `Pace::TARGET`.
    pub fn work_time(&self, started: Instant, ended: Instant) -> Duration {
        let waited = self.0.lock().map_or(Duration::ZERO, |ScreenWait { start, end }| {
            end.unwrap_or(ended).min(ended).saturating_duration_since(start.max(started))
        });
        let longest = (ended - started).max(Duration::from_micros(1));
        Pace::TARGET.clamp(longest - waited, longest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_for_the_screen_is_not_the_gpus_time() {
        let (origin, milliseconds) = (Instant::now(), Duration::from_millis);
        let at = |time| origin + milliseconds(time);
        let waits = ScreenWaits(Some(ScreenWait { start: at(100), end: Some(at(116)) }).into());
        assert_eq!(waits.work_time(at(98), at(116)), Pace::TARGET);
        assert_eq!(waits.work_time(at(113), at(116)), milliseconds(3));
        assert_eq!(waits.work_time(at(60), at(116)), milliseconds(40));
        assert_eq!(waits.work_time(at(120), at(150)), milliseconds(30));
    }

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
