//! Advances a board and counts its cells in the same pass, on an engine that can.

use super::Board;
use crate::pattern::true_cells;
use crate::universe::tiles::PopulationCounter;
use crate::{Error, Result};

impl Board {
    /// Runs one batch of at most `most` generations, and returns the population after each. The board
    /// must change in no other way while `counter` is in use.
    ///
    /// Returns `None`, having done nothing, if the engine cannot count as it steps. It does so too if
    /// the engine has run out of memory or room, since an ordinary batch can then move the board.
    pub(crate) fn advance_and_count(
        &mut self,
        most: u64,
        counter: &mut PopulationCounter,
    ) -> Result<Option<Vec<u64>>> {
        let counted = self.generations_before_border(most).and_then(|most| {
            let step = self.step_request(most);
            counter.advance(&mut *self.universe, step)
        });
        let (progress, mut populations) = match counted {
            Ok(None) | Err(Error::OutOfMemory { .. } | Error::ReachedBorder) => return Ok(None),
            Ok(Some(counted)) => counted,
            Err(error) => return Err(error),
        };
        for (population, earlier) in
            populations.iter_mut().zip(self.generation..self.generation + progress.generations)
        {
            if true_cells::is_inverted(self.size, self.rule, earlier + 1) {
                *population = self.size.rect().area() - *population;
            }
        }
        self.generation += progress.generations;
        self.cell_updates += progress.cell_updates;
        self.widen_extent_estimate(progress.generations);
        // The chooser has not seen these generations, so what it knows of the run is out of date.
        self.chooser = None;
        Ok(Some(populations))
    }
}
