//! The board: everything about Life that is the same on every backend.

mod capacity;
mod edit;
mod engine;
mod moving;
mod open;
mod read;
mod save;
mod saved;
#[cfg(test)]
pub(crate) mod tests;

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::backend::Batch;
use crate::universe::Lease;
use crate::universe::tiles::{grid::Grid, schedule::Schedule, store::Tiles};
use crate::{Edge, Error, Result, Rule, Size, reference};
pub use engine::Engine;
use engine::Kind;
pub use open::Overrides;
pub use read::Summary;
pub use save::Format;
pub(crate) use saved::Saved;

/// A grid of cells that steps under a rule. Only its live and changing parts cost memory and time.
///
/// Coordinates are Golly's: x grows right, y grows down, and (0, 0) is the middle.
pub struct Board {
    engine: Engine,
    size: Size,
    edge: Edge,
    rule: Rule,
    generation: u64,
    cell_updates: u128,
    tiles: Tiles,
    schedule: Schedule,
}

impl Board {
    /// An empty board at generation 0.
    pub fn new(engine: &Engine, size: Size, edge: Edge, rule: Rule) -> Result<Self> {
        let mut tiles =
            Tiles::new(engine.backend()?, Lease::new(engine.budget.clone()), Grid::new(size, edge));
        tiles.backend.set_rule(rule, edge);
        let schedule = Schedule::default();
        Ok(Self {
            engine: engine.clone(),
            size,
            edge,
            rule,
            generation: 0,
            cell_updates: 0,
            tiles,
            schedule,
        })
    }

    /// An independent copy on the same engine.
    pub fn try_clone(&self) -> Result<Self> {
        let tiles = self.tiles.duplicate()?;
        Ok(Self { engine: self.engine.clone(), tiles, schedule: self.schedule.clone(), ..*self })
    }

    /// What it runs on.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// What lies beyond its border.
    pub fn edge(&self) -> Edge {
        self.edge
    }

    /// The rule that it steps under.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The number of the current generation.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The bytes that the cells take on the engine.
    pub fn memory(&self) -> u64 {
        self.tiles.bytes()
    }

    /// How many cells have really been computed so far. Sleeping tiles and halos do not count.
    pub fn cell_updates(&self) -> u128 {
        self.cell_updates
    }

    /// Changes the rule, and keeps the cells.
    pub fn set_rule(&mut self, rule: Rule) {
        self.rule = rule;
        self.tiles.backend.set_rule(rule, self.edge);
        self.schedule.note_new_rule();
    }

    /// Advances by exactly `generations`, and returns when the engine has done so.
    ///
    /// If memory runs out, the board is left whole at the generation that it reached.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        self.advance_to(self.generation_after(generations)?, &AtomicBool::new(false))?;
        self.finish()
    }

    /// Advances by as many of `most` generations as make a short batch, and says how many that
    /// was. Call it in a loop to show progress or to stop early. A GPU may still be at work when it
    /// returns; whatever is asked next waits its turn.
    pub fn advance(&mut self, most: u64) -> Result<u64> {
        self.generation_after(most)?;
        let advanced = match self.engine.kind {
            _ if most == 0 => 0,
            Kind::Reference => self.advance_by_reference()?,
            Kind::Gpu(_) | Kind::Cpu(_) => self.advance_awake_tiles(most)?,
        };
        self.generation += advanced;
        Ok(advanced)
    }

    /// Advances to `generation`, unless `stop` is set on the way.
    pub(crate) fn advance_to(&mut self, generation: u64, stop: &AtomicBool) -> Result<()> {
        while self.generation < generation {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Cancelled);
            }
            self.advance(generation - self.generation)?;
        }
        Ok(())
    }

    /// Waits until the engine has done all that it was asked.
    pub(crate) fn finish(&self) -> Result<()> {
        self.tiles.backend.finish()
    }

    pub(crate) fn generation_after(&self, generations: u64) -> Result<u64> {
        let too_far = || Error::Invalid(format!("generations are counted only up to {}", u64::MAX));
        self.generation.checked_add(generations).ok_or_else(too_far)
    }

    /// The length of the last pass, if it left every cell as it was.
    pub(crate) fn idle_generations(&mut self) -> Result<Option<u64>> {
        self.schedule.idle_generations(&self.tiles)
    }

    pub(crate) fn tile_count(&self) -> u64 {
        self.tiles.count()
    }

    /// Steps every tile that exists from now on, so that a benchmark skips nothing.
    pub(crate) fn never_sleep(&mut self) {
        self.schedule.never_sleeps = true;
    }

    fn advance_awake_tiles(&mut self, most: u64) -> Result<u64> {
        let length = most.min(self.tiles.grid.longest_pass().into()) as u32;
        let mut passes =
            self.schedule.prepare(&mut self.tiles, length)?.min(most / u64::from(length));
        let mut survey = None;
        if self.schedule.awake_cells() > 0 {
            passes = passes.min(self.tiles.backend.passes_per_batch().into());
            survey = self.schedule.survey_ahead(&self.tiles, length, passes)?;
            let batch = Batch {
                passes: passes as u32,
                generations: length,
                first_generation: self.generation,
            };
            self.tiles.backend.step(batch)?;
        }
        self.schedule.note_passes(
            length,
            passes,
            length.is_multiple_of(2) || !self.rule.alternates(),
        );
        let generations = passes * u64::from(length);
        self.cell_updates += u128::from(self.schedule.awake_cells()) * u128::from(generations);
        if let Some(survey) = survey {
            self.schedule.plan_ahead(&mut self.tiles, survey, length, passes)?;
        }
        Ok(generations)
    }

    fn advance_by_reference(&mut self) -> Result<u64> {
        let cells = self.read(self.size.rect())?;
        let next = reference::step(&cells, self.size, self.edge, self.rule, self.generation)?;
        let mut board = Self::new(&self.engine, self.size, self.edge, Rule::default())?;
        board.paste(&next, 0, 0)?;
        self.tiles = board.tiles;
        self.schedule = board.schedule;
        self.cell_updates += u128::from(reference::area(&cells, self.size).area());
        Ok(1)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Board({} {}, {}, generation {})",
            self.size, self.edge, self.rule, self.generation
        )
    }
}
