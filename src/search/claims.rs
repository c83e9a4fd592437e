//! Shares out a round's soups among the threads that run them.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::pattern::soup_start::SoupStart;
use crate::platform::clock::{Duration, Instant};

/// A part of a search, limited in time. Results are merged after each round.
#[derive(Clone)]
pub struct Round<'a> {
    /// The first soup's number.
    pub first: u64,
    pub count: u64,
    /// No soup that had settled before this generation can be among the longest lived.
    pub old_age: u64,
    /// No more soups are started after this long, or once `stop` is set.
    pub time: Duration,
    pub stop: &'a AtomicBool,
    /// As in `Soups`.
    pub given: Option<(u64, Arc<[SoupStart]>)>,
}

/// Hands out a round's soups. A thread claims more when it is ready, so a faster one takes more.
pub struct Claims<'a> {
    round: &'a Round<'a>,
    started: Instant,
    claimed: Mutex<u64>,
}

impl<'a> Claims<'a> {
    pub fn new(round: &'a Round) -> Self {
        Self { round, started: Instant::now(), claimed: Mutex::default() }
    }

    /// Up to `most` soups, which the caller must then run. `None` once the round is over.
    pub fn take(&self, most: u64) -> Option<RangeInclusive<u64>> {
        let mut claimed = self.claimed.lock().unwrap_or_else(PoisonError::into_inner);
        if self.is_over_after(*claimed) {
            return None;
        }
        let (first, count) =
            (self.round.first + *claimed, most.clamp(1, self.round.count - *claimed));
        *claimed += count;
        Some(first..=first + (count - 1))
    }

    pub fn are_over(&self) -> bool {
        self.is_over_after(*self.claimed.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn is_over_after(&self, claimed: u64) -> bool {
        let Round { count, time, stop, .. } = *self.round;
        claimed == count || self.started.elapsed() > time || stop.load(Ordering::Relaxed)
    }
}
