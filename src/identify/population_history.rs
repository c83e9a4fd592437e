//! Records a pattern's population at each generation, and finds steady or linear stretches in it.

use crate::Rect;
use crate::objects::populations::{ends_in_repeat, gain};

/// Linear growth counts only once it has lasted for this many of its periods.
const MIN_GROWTH_PERIODS: usize = 5;
/// A population must have repeated for this many generations before it counts as steady.
const MIN_STEADY_GENERATIONS: usize = 16;

#[derive(Default)]
pub struct PopulationHistory {
    /// The population at each age, which is the number of generations since the start.
    pub populations: Vec<u64>,
    /// The bounding box's width plus its height, at each generation.
    spreads: Vec<u64>,
}

/// Linear growth of a population. From the age `onset` on, the population at each phase of the
/// `period` rises by a fixed number of cells from one period to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LinearGrowth {
    pub onset: usize,
    pub period: usize,
}

impl PopulationHistory {
    pub fn push(&mut self, population: u64, bounds: Rect) {
        self.populations.push(population);
        self.spreads.push(u64::from(bounds.width) + u64::from(bounds.height));
    }

    /// How many generations the last entry is after the first.
    pub fn age(&self) -> usize {
        self.populations.len() - 1
    }

    /// Whether the population has been repeating, for at least one whole period up to now.
    pub fn is_steady(&self) -> bool {
        ends_in_repeat(&self.populations, |period| period.max(MIN_STEADY_GENERATIONS) + 1)
    }

    /// Finds linear growth that has lasted for at least the last `min_duration` generations, during
    /// which the bounding box has grown too.
    pub fn growth(&self, min_duration: usize) -> Option<LinearGrowth> {
        let (now, gain) = (self.age(), |at, span| gain(&self.populations, at, span));
        (1..=now / MIN_GROWTH_PERIODS).find_map(|period| {
            let since = now.checked_sub(min_duration.max(MIN_GROWTH_PERIODS * period))?;
            let holds_at = |at: &usize| gain(*at, period) == gain(at + period, period);
            let gains = || (since..since + period).map(|at| gain(at, period));
            let grows = (since..=now - 2 * period).rev().all(|at| holds_at(&at))
                && gains().all(|gain| gain >= 0)
                && gains().any(|gain| gain > 0)
                && self.has_spread_since(since);
            let onset = || since - (0..since).rev().take_while(holds_at).count();
            grows.then(|| LinearGrowth { onset: onset(), period })
        })
    }

    /// Whether the bounding box was larger in the second half of the time from `since` than in the
    /// first.
    fn has_spread_since(&self, since: usize) -> bool {
        let (earlier, later) = self.spreads[since..].split_at((self.spreads.len() - since) / 2);
        later.iter().max() > earlier.iter().max()
    }
}
