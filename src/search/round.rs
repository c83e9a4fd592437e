//! A round of a search, and the queue from which threads take its soups.

use std::ops::RangeInclusive;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::pattern::soup_start::SoupStart;
use crate::platform::clock::{Duration, Instant};
use crate::platform::control::Control;

/// A range of soups to run, with a time limit. The search merges the findings after each round.
#[derive(Clone)]
pub struct Round<'a> {
    /// The first soup's number.
    pub first: u64,
    /// The most soups to run. Fewer are run if the time is up first.
    pub count: u64,
    /// A soup that settles before this generation cannot be among the longest lived.
    pub min_lifespan: u64,
    /// No more soups are started after this long, or once `control` says to stop.
    pub time_limit: Duration,
    pub control: Control<'a>,
    /// The user's own soups, if the round runs those, with the number of the first.
    pub user_soups: Option<(u64, Arc<[SoupStart]>)>,
}

/// Hands out a round's soup numbers in order. Each thread claims more whenever it is ready, so a
/// faster thread runs more of them.
pub struct SoupQueue<'a> {
    round: &'a Round<'a>,
    started: Instant,
    /// How many soups have been handed out.
    claimed_soups: Mutex<u64>,
}

impl<'a> SoupQueue<'a> {
    pub fn new(round: &'a Round) -> Self {
        Self { round, started: Instant::now(), claimed_soups: Mutex::default() }
    }

    /// Claims up to `max_count` soups, which the caller must then run. Returns `None` once the
    /// round is over.
    pub fn claim(&self, max_count: u64) -> Option<RangeInclusive<u64>> {
        let mut claimed_soups = self.claimed_soups.lock();
        if self.is_round_over_after(*claimed_soups) {
            return None;
        }
        let (first, count) = (
            self.round.first + *claimed_soups,
            max_count.clamp(1, self.round.count - *claimed_soups),
        );
        *claimed_soups += count;
        Some(first..=first + (count - 1))
    }

    /// Whether the round is over, so that no more soups will be handed out.
    pub fn is_round_over(&self) -> bool {
        self.is_round_over_after(*self.claimed_soups.lock())
    }

    fn is_round_over_after(&self, claimed_soups: u64) -> bool {
        let Round { count, time_limit: time, control, .. } = *self.round;
        claimed_soups == count || self.started.elapsed() > time || control.is_stopped()
    }
}
