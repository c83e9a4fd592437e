//! A pattern's population at each generation, and what that suggests when its cells never repeat.

use crate::Rect;

/// Growth must have held for this many of its periods.
const FEWEST_PERIODS: usize = 5;
/// A population must have repeated for this many generations before it counts as steady.
const SHORTEST_STEADY: usize = 16;

#[derive(Default)]
pub struct Series {
    pub populations: Vec<u64>,
    /// The bounding box's width plus its height, at each generation.
    spreads: Vec<u64>,
}

/// From `onset` on, each phase of the `period` gains a fixed number of cells in every period.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LinearGrowth {
    pub onset: usize,
    pub period: usize,
}

impl Series {
    pub fn push(&mut self, population: u64, bounds: Rect) {
        self.populations.push(population);
        self.spreads.push(u64::from(bounds.width) + u64::from(bounds.height));
    }

    /// How many generations the last entry is after the first.
    pub fn age(&self) -> usize {
        self.populations.len() - 1
    }

    /// Whether the population has lately been repeating.
    pub fn is_steady(&self) -> bool {
        (1..=self.age()).any(|period| {
            let lately = self.age().checked_sub(period + period.max(SHORTEST_STEADY));
            lately.is_some_and(|since| {
                (since..=self.age() - period).rev().all(|at| self.gain(at, period) == 0)
            })
        })
    }

    /// Growth that has held for at least `wait` generations, while the pattern spread.
    pub fn growth(&self, wait: usize) -> Option<LinearGrowth> {
        let now = self.age();
        (1..=now / FEWEST_PERIODS).find_map(|period| {
            let since = now.checked_sub(wait.max(FEWEST_PERIODS * period))?;
            let holds_at = |at: &usize| self.gain(*at, period) == self.gain(at + period, period);
            let gains = || (since..since + period).map(|at| self.gain(at, period));
            let grows = (since..=now - 2 * period).rev().all(|at| holds_at(&at))
                && gains().all(|gain| gain >= 0)
                && gains().any(|gain| gain > 0)
                && self.spreads_since(since);
            let onset = || since - (0..since).rev().take_while(holds_at).count();
            grows.then(|| LinearGrowth { onset: onset(), period })
        })
    }

    /// How many more cells there are `period` generations after `at`.
    fn gain(&self, at: usize, period: usize) -> i64 {
        self.populations[at + period] as i64 - self.populations[at] as i64
    }

    fn spreads_since(&self, since: usize) -> bool {
        let (earlier, later) = self.spreads[since..].split_at((self.spreads.len() - since) / 2);
        later.iter().max() > earlier.iter().max()
    }
}
