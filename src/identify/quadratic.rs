//! Judges whether a population rises with the square of the time.
//!
//! Such a pattern soon gets too large to count at each generation. So a copy runs ahead in long steps,
//! and is counted each time that its age doubles.

use std::sync::atomic::AtomicBool;

use super::series::Series;
use crate::run::Runner;
use crate::{Board, Error, Result};

/// A smaller curvature may come from the phases of oscillators.
const LEAST_CURVATURE: f64 = 500.0;
/// The curvature of a square is 4 times as large at twice the age, and that of a replicator 3 times.
const LEAST_RATIO: f64 = 3.3;
/// The copy stops once it has gained this many cells.
const ENOUGH_CELLS: u64 = 1 << 20;

#[derive(Default)]
pub struct QuadraticCheck {
    /// The age that the last copy reached in vain.
    tried_until: u64,
}

impl QuadraticCheck {
    /// If the growth is quadratic, it returns the last generation examined, and the population there.
    pub fn verdict(
        &mut self,
        board: &Board,
        series: &Series,
        limit: u64,
        stop: &AtomicBool,
    ) -> Result<Option<(u64, u64)>> {
        let age = series.age() as u64;
        // Under a flashing background, only generations of one parity can be compared.
        let known = |age: u64| series.populations[age as usize & !1];
        if age <= self.tried_until
            || curvature(&[age / 4, age / 2, age].map(known)) < LEAST_CURVATURE
        {
            return Ok(None);
        }
        let (first, mut ahead, mut populations) = (board.generation() - age, None, Vec::new());
        for due in (0..u64::BITS).rev().map(|halvings| limit >> halvings & !1) {
            self.tried_until = due;
            populations.push(if due <= age {
                known(due)
            } else {
                match population_at(first.saturating_add(due), &mut ahead, board, stop) {
                    Err(Error::OutOfMemory { .. }) => return Ok(None),
                    population => population?,
                }
            });
            let Some(last @ [.., population]) =
                populations.last_chunk::<5>().filter(|_| due + 1 >= age)
            else {
                continue;
            };
            let [oldest, older, latest] = [0, 1, 2].map(|at| curvature(&last[at..]));
            if due + 1 >= limit || *population >= known(0) + ENOUGH_CELLS {
                let holds = older >= LEAST_CURVATURE
                    && older >= LEAST_RATIO * oldest
                    && latest >= LEAST_RATIO * older;
                return Ok(holds.then_some((first + due, *population)));
            } else if latest < older.max(0.0) {
                break;
            }
        }
        Ok(None)
    }
}

/// Runs `ahead` on, which is at first a copy of `board`.
fn population_at(
    generation: u64,
    ahead: &mut Option<Board>,
    board: &Board,
    stop: &AtomicBool,
) -> Result<u64> {
    let copy = ahead.take().map_or_else(|| board.try_clone(), Ok)?;
    let ahead = ahead.insert(copy);
    Runner::new(ahead, stop).run_to(generation)?;
    ahead.population()
}

/// Of three populations at ages that double, by how much the last is above the line through the others.
fn curvature(populations: &[u64]) -> f64 {
    let [quarter, half, whole] = [0, 1, 2].map(|at| populations[at] as f64);
    (whole - half) - 2.0 * (half - quarter)
}
