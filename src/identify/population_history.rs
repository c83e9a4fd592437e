//! Records a pattern's population at each generation, and finds steady or linear stretches in it.

use crate::Rect;
use crate::objects::populations::{ends_in_repeat, gain};

/// Linear growth counts only once it has lasted for this many of its periods.
const MIN_GROWTH_PERIODS: usize = 5;
/// A population must have repeated for this many generations before it counts as steady.
const MIN_STEADY_GENERATIONS: usize = 16;
/// A population is level if it swings at least this many times as far as its average drifts.
const MIN_FLUCTUATION_TO_TREND_RATIO: u64 = 8;

#[derive(Default)]
pub struct PopulationHistory {
    /// The population at each age, which is the number of generations since the start.
    pub populations: Vec<u64>,
    /// The bounding box's width plus its height, at each generation.
    width_plus_height_by_age: Vec<u64>,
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
        self.width_plus_height_by_age.push(bounds.width + bounds.height);
    }

    /// How many generations the last entry is after the first.
    pub fn age(&self) -> usize {
        self.populations.len() - 1
    }

    /// Whether the population has been repeating, for at least one whole period up to now.
    pub fn is_repeating(&self) -> bool {
        ends_in_repeat(&self.populations, |period| period.max(MIN_STEADY_GENERATIONS) + 1)
    }

    /// Whether the population has kept the same average over the second half of the run. That of a
    /// set of oscillators does so long before it repeats, and that of a chaotic pattern does not.
    pub fn has_constant_average(&self) -> bool {
        let window = self.populations.len() / 8;
        if window < MIN_STEADY_GENERATIONS {
            return false;
        }
        let recent = &self.populations[self.populations.len() - 4 * window..];
        let range = |values: &[u64]| {
            values.iter().max().zip(values.iter().min()).map_or(0, |(most, least)| most - least)
        };
        let totals = Vec::from_iter(recent.chunks(window).map(|it| it.iter().sum::<u64>()));
        range(&totals) / window as u64 <= range(recent) / MIN_FLUCTUATION_TO_TREND_RATIO
    }

    /// The population that `growth` would give, this many `generations` after the last entry.
    pub fn predicted_population(&self, growth: LinearGrowth, generations: u64) -> u128 {
        let period = growth.period as u64;
        let same_phase = self.age() - (period - generations % period) as usize;
        let gain = gain(&self.populations, same_phase - growth.period, growth.period) as u128;
        u128::from(self.populations[same_phase]) + gain * u128::from(generations / period + 1)
    }

    /// Finds linear growth that has lasted for at least the last `min_duration` generations, during
    /// which the bounding box has grown too.
    pub fn linear_growth(&self, min_duration: usize) -> Option<LinearGrowth> {
        let (now, gain) = (self.age(), |at, span| gain(&self.populations, at, span));
        (1..=now / MIN_GROWTH_PERIODS).find_map(|period| {
            let since = now.checked_sub(min_duration.max(MIN_GROWTH_PERIODS * period))?;
            let holds_at = |at: &usize| gain(*at, period) == gain(at + period, period);
            let gains = || (since..since + period).map(|at| gain(at, period));
            let grows = (since..=now - 2 * period).rev().all(|at| holds_at(&at))
                && gains().all(|gain| gain >= 0)
                && gains().any(|gain| gain > 0)
                && self.bounds_have_grown_since(since);
            let onset = || since - (0..since).rev().take_while(holds_at).count();
            grows.then(|| LinearGrowth { onset: onset(), period })
        })
    }

    /// Whether the bounding box was larger in the second half of the time from `since` than in the
    /// first.
    fn bounds_have_grown_since(&self, since: usize) -> bool {
        let (earlier, later) = self.width_plus_height_by_age[since..]
            .split_at((self.width_plus_height_by_age.len() - since) / 2);
        later.iter().max() > earlier.iter().max()
    }
}
