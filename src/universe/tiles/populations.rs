//! Finds the population of every generation, while the tiles still run whole passes and still sleep.
//!
//! The backend counts each awake tile as it steps it. A sleeping tile would only repeat its last pass,
//! so the populations of that pass are kept. They need not be equal, since it may hold an oscillator.

use std::any::Any;

use rustc_hash::FxHashMap;

use super::TileUniverse;
use super::grid::Key;
use crate::Result;
use crate::backend::{PassPopulations, Passes};
use crate::geometry::tile::HALO;
use crate::universe::{Progress, Step, Universe};

/// The most passes in a batch. Only a board on which every tile sleeps comes near it.
const MAX_PASSES: u64 = 1 << 16;

/// Advances one universe, which nothing else may change in the meantime.
#[derive(Default)]
pub struct PopulationCounter {
    /// The populations in each tile's last pass, unless they are all 0. A tile that has been freed may
    /// be among them, because an oscillator can reach into it in the middle of a pass.
    by_tile: FxHashMap<Key, PassPopulations>,
    /// The sums of `by_tile`.
    totals: [u64; HALO as usize],
    /// The number of generations in those passes.
    pass_length: u32,
}

impl PopulationCounter {
    /// Runs one batch, as `Universe::advance` does, and returns the population after each generation.
    /// Returns `None`, having done nothing, if this universe cannot count as it steps.
    pub fn advance(
        &mut self,
        universe: &mut dyn Universe,
        step: Step,
    ) -> Result<Option<(Progress, Vec<u64>)>> {
        let Some(TileUniverse { rule, tiles, schedule }) = (universe as &mut dyn Any)
            .downcast_mut::<TileUniverse>()
            .filter(|it| it.tiles.backend.can_count_while_stepping())
        else {
            return Ok(None);
        };
        let length = step.max_generations.min(tiles.max_pass_length()) as u32;
        if length != self.pass_length {
            *self = Self { pass_length: length, ..Self::default() };
            schedule.wake_all_life();
        }
        let mut passes = schedule.prepare(tiles, length, step.max_generations)?.min(MAX_PASSES);
        let awake = Vec::from_iter(schedule.awake.iter().map(|&slot| tiles.key(slot)));
        let mut counted = Vec::new();
        if !awake.is_empty() {
            passes = passes.min(tiles.backend.passes_per_batch().into());
            counted = tiles.backend.step_and_count(Passes {
                pass_count: passes as u32,
                generations_per_pass: length,
                first_generation: step.first_generation,
            })?;
        }
        schedule.note_passes(length, passes, rule.phase_at(length.into()) == 0);
        let populations = self.add_passes(&awake, &counted, passes as usize);
        let generations = populations.len() as u64;
        let cell_updates = u128::from(schedule.awake_cells) * u128::from(generations);
        Ok(Some((Progress { generations, cell_updates, ..Progress::default() }, populations)))
    }

    /// Takes in what `passes` passes have `counted` in the `awake` tiles. Returns the whole board's
    /// population after each of their generations.
    fn add_passes(
        &mut self,
        awake: &[Key],
        counted: &[PassPopulations],
        passes: usize,
    ) -> Vec<u64> {
        let (length, mut asleep, mut populations) =
            (self.pass_length as usize, self.totals, Vec::new());
        for old in awake.iter().filter_map(|key| self.by_tile.remove(key)) {
            asleep.iter_mut().zip(old).for_each(|(total, count)| *total -= u64::from(count));
        }
        for pass in 0..passes {
            self.totals = asleep;
            for &tile in &counted[pass * awake.len()..][..awake.len()] {
                self.totals
                    .iter_mut()
                    .zip(tile)
                    .for_each(|(total, count)| *total += u64::from(count));
            }
            populations.extend(&self.totals[..length]);
        }
        let last_pass =
            awake.iter().copied().zip(counted[counted.len() - awake.len()..].iter().copied());
        self.by_tile.extend(last_pass.filter(|(_, counts)| *counts != PassPopulations::default()));
        populations
    }
}
