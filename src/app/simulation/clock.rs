//! Paces a running board: works out how many generations are due at the user's chosen speed,
//! whatever the frame rate.

use std::fmt;

use crate::geometry::tile::HALO;
use crate::platform::clock::{Duration, Instant};
use crate::platform::numbers;

/// The most generations that one step may have.
pub const MAX_STEP_SIZE: u64 = 1 << 48;
const STEPS_PER_SECOND: [u64; 14] =
    [1, 2, 5, 10, 20, 30, 60, 120, 250, 500, 1000, 5000, 20_000, 100_000];
/// At full speed, the clock asks for this many generations at a time, or for one step if that is
/// more. Only a board with nothing awake gets so far in one batch.
const FULL_SPEED_BATCH: u64 = 1 << 16;
/// The thread wakes at most once in this time. Faster speeds run several steps at each wake.
const MIN_TICK: Duration = Duration::from_millis(15);
/// A board that falls behind makes up at most this many seconds of lost time.
const MAX_BACKLOG_SECONDS: f64 = 0.25;

/// How fast the board runs, as an index into `STEPS_PER_SECOND`. One past the end means full speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed(pub usize);

impl Speed {
    pub const FASTEST: Self = Self(STEPS_PER_SECOND.len());

    /// The slowest speed with at least this many steps a second.
    pub fn at_least(rate: u64) -> Self {
        Self(STEPS_PER_SECOND.partition_point(|&own| own < rate))
    }

    /// The number of steps a second, or `None` at full speed.
    pub fn per_second(self) -> Option<u64> {
        STEPS_PER_SECOND.get(self.0).copied()
    }
}

/// Ten steps a second.
impl Default for Speed {
    fn default() -> Self {
        Self(3)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.per_second() {
            Some(rate) => write!(f, "{} steps/s", numbers::count(rate)),
            None => write!(f, "full speed"),
        }
    }
}

/// Turns elapsed time into generations to run.
pub struct Clock {
    pub speed: Speed,
    /// The number of generations in one step, which is at least one.
    pub step_size: u64,
    /// How many steps are due and have not been run yet.
    steps_due: f64,
    /// If the last batch ended in the middle of a step, the generations that are left of that step.
    rest_of_step: u64,
    last_read: Instant,
}

impl Clock {
    pub fn new(speed: Speed, step_size: u64, now: Instant) -> Self {
        Self { speed, step_size, steps_due: 0.0, rest_of_step: 0, last_read: now }
    }

    pub fn is_mid_step(&self) -> bool {
        self.rest_of_step > 0
    }

    /// Returns how many generations should be run now.
    pub fn due(&mut self, now: Instant) -> u64 {
        if self.is_mid_step() {
            return self.rest_of_step;
        }
        let Some(rate) = self.speed.per_second().map(|rate| rate as f64) else {
            return FULL_SPEED_BATCH.max(self.step_size);
        };
        self.steps_due = (self.steps_due + rate * (now - self.last_read).as_secs_f64())
            .min(1.0 + rate * MAX_BACKLOG_SECONDS);
        self.last_read = now;
        let batch = self.steps_per_batch();
        self.steps_due as u64 / batch * batch * self.step_size
    }

    /// Records that the board has advanced by `generations`.
    pub fn note_done(&mut self, generations: u64) {
        let step = self.step_size;
        self.steps_due = (self.steps_due - generations as f64 / step as f64).max(0.0);
        self.rest_of_step = (self.rest_of_step + step - generations % step) % step;
    }

    /// The time at which `due` will next return more than zero.
    pub fn next_due(&self) -> Instant {
        let rate = self.speed.per_second().filter(|_| !self.is_mid_step());
        let wait = rate.map_or(0.0, |rate| {
            (self.steps_per_batch() as f64 - self.steps_due).max(0.0) / rate as f64
        });
        self.last_read + Duration::from_secs_f64(wait)
    }

    /// How many steps to run at a time. At high speeds this is rounded up to a multiple of `HALO`,
    /// the generations in one pass of the tile engines. Whole passes are the cheapest, and they let
    /// tiles that hold only blinkers sleep.
    fn steps_per_batch(&self) -> u64 {
        let per_tick =
            (self.speed.per_second().unwrap_or(1) as f64 * MIN_TICK.as_secs_f64()).ceil() as u64;
        if per_tick >= u64::from(HALO) { per_tick.next_multiple_of(HALO.into()) } else { per_tick }
    }
}
