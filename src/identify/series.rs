//! A pattern's population at each generation, and what that suggests when its cells never repeat.

use crate::Rect;
use crate::objects::populations::{ends_in_repeat, gain};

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
        ends_in_repeat(&self.populations, |period| period.max(SHORTEST_STEADY) + 1)
    }

    /// Growth that has held for at least `wait` generations, while the pattern spread.
    pub fn growth(&self, wait: usize) -> Option<LinearGrowth> {
        let (now, gain) = (self.age(), |at, span| gain(&self.populations, at, span));
        (1..=now / FEWEST_PERIODS).find_map(|period| {
            let since = now.checked_sub(wait.max(FEWEST_PERIODS * period))?;
            let holds_at = |at: &usize| gain(*at, period) == gain(at + period, period);
            let gains = || (since..since + period).map(|at| gain(at, period));
            let grows = (since..=now - 2 * period).rev().all(|at| holds_at(&at))
                && gains().all(|gain| gain >= 0)
                && gains().any(|gain| gain > 0)
                && self.spreads_since(since);
            let onset = || since - (0..since).rev().take_while(holds_at).count();
            grows.then(|| LinearGrowth { onset: onset(), period })
        })
    }

    fn spreads_since(&self, since: usize) -> bool {
        let (earlier, later) = self.spreads[since..].split_at((self.spreads.len() - since) / 2);
        later.iter().max() > earlier.iter().max()
    }
}
