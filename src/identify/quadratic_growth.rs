//! Judges whether a population rises with the square of the time.
//!
//! Such a pattern soon gets too large to count at each generation. So a copy of the board runs
//! ahead in long steps, and is counted only each time that its age doubles.

use super::RunSoFar;
use crate::run::Runner;
use crate::{Error, Result};

/// An [`excess_over_linear`] below this many cells may be just the noise of oscillators changing phase.
const MIN_CELLS_OVER_LINEAR: f64 = 500.0;
/// The [`excess_over_linear`] must rise by this factor each time that the age doubles. Quadratic growth
/// gives a factor of 4, and a replicator only 3.
const MIN_EXCESS_RATIO_PER_DOUBLING: f64 = 3.3;
/// The copy stops running ahead once it has gained this many cells.
const MAX_LOOKAHEAD_POPULATION_GAIN: u64 = 1 << 20;

#[derive(Default)]
pub struct QuadraticGrowthCheck {
    /// The age up to which a copy has already run ahead without showing quadratic growth.
    last_age_tried: u64,
}

impl QuadraticGrowthCheck {
    /// If the growth is quadratic, returns the last generation examined and the population there.
    pub(super) fn confirmed_growth(
        &mut self,
        run: RunSoFar,
        limit: u64,
    ) -> Result<Option<(u64, u64)>> {
        let RunSoFar { board, history, control, .. } = run;
        let age = history.age() as u64;
        // Under a B0 rule the background may alternate, so only even ages are compared.
        let recorded = |age: u64| history.populations[age as usize & !1];
        if age <= self.last_age_tried
            || excess_over_linear(&[age / 4, age / 2, age].map(recorded)) < MIN_CELLS_OVER_LINEAR
        {
            return Ok(None);
        }
        let (first, mut ahead, mut populations) = (board.generation() - age, None, Vec::new());
        let mut run_ahead_and_count = |generation| {
            let copy = ahead.take().map_or_else(|| board.try_clone(), Ok)?;
            let ahead = ahead.insert(copy);
            Runner::new(ahead, control).run_to(generation)?;
            super::population_and_bounds(ahead).map(|(population, _)| population)
        };
        for due in (0..u64::BITS).rev().map(|halvings| limit >> halvings & !1) {
            self.last_age_tried = due;
            populations.push(if due <= age {
                recorded(due)
            } else {
                match run_ahead_and_count(first.saturating_add(due)) {
                    Err(Error::OutOfMemory { .. }) => return Ok(None),
                    population => population?,
                }
            });
            let Some(last @ [.., population]) =
                populations.last_chunk::<5>().filter(|_| due + 1 >= age)
            else {
                continue;
            };
            let [oldest, older, latest] = [0, 1, 2].map(|at| excess_over_linear(&last[at..]));
            if due + 1 >= limit || *population >= recorded(0) + MAX_LOOKAHEAD_POPULATION_GAIN {
                let holds = older >= MIN_CELLS_OVER_LINEAR
                    && older >= MIN_EXCESS_RATIO_PER_DOUBLING * oldest
                    && latest >= MIN_EXCESS_RATIO_PER_DOUBLING * older;
                return Ok(holds.then_some((first + due, *population)));
            } else if latest < older.max(0.0) {
                break;
            }
        }
        Ok(None)
    }
}

/// Takes the populations at ages t, 2t and 4t, and returns how far the third lies above the
/// straight line through the first two. It is 0 for linear growth.
fn excess_over_linear(populations: &[u64]) -> f64 {
    let [quarter, half, whole] = [0, 1, 2].map(|at| populations[at] as f64);
    (whole - half) - 2.0 * (half - quarter)
}
