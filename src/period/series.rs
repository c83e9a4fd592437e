//! What a pattern's population suggests, when its cells never repeat.

use crate::Rect;

/// A trend must have held for this many of its periods.
const FEWEST_PERIODS: usize = 5;

#[derive(Default)]
pub struct Series {
    pub populations: Vec<u64>,
    /// The bounding box's width plus its height.
    spreads: Vec<u64>,
}

/// From `onset` on, the population rises by `growth` every `period` generations.
#[derive(Clone, Copy)]
pub struct Trend {
    pub onset: usize,
    pub period: usize,
    pub growth: u64,
}

impl Series {
    pub fn push(&mut self, population: u64, bounds: Rect) {
        self.populations.push(population);
        self.spreads.push(u64::from(bounds.width) + u64::from(bounds.height));
    }

    /// A trend that has held long enough to believe, while the pattern spread.
    ///
    /// A population also repeats while a glider is on its way to a crash. So unless this is the
    /// `last_chance`, it waits long enough for a slow ship to cross the starting pattern.
    pub fn trend(&self, last_chance: bool) -> Option<Trend> {
        let (populations, now) = (&self.populations, self.populations.len() - 1);
        let wait = if last_chance {
            (now / 8).max(100)
        } else {
            (now / 3).max(8 * self.spreads[0] as usize).max(1024)
        };
        (1..=now / FEWEST_PERIODS).find_map(|period| {
            let growth = populations[now].checked_sub(populations[now - period])?;
            let holds_at = |at: &usize| populations[*at] + growth == populations[at + period];
            let since = now.checked_sub(wait.max(FEWEST_PERIODS * period))?;
            if !(since..now - period).all(|at| holds_at(&at)) || !self.spreads_since(since) {
                return None;
            }
            let onset = since - (0..since).rev().take_while(holds_at).count();
            Some(Trend { onset, period, growth })
        })
    }

    fn spreads_since(&self, since: usize) -> bool {
        let (earlier, later) = self.spreads[since..].split_at((self.spreads.len() - since) / 2);
        later.last() > earlier.iter().max()
    }
}
