//! Copies or moves a board's cells from one engine to another.

use std::io::{BufReader, Seek};
use std::mem;

use super::{Board, Engine};
use crate::pattern::{Content, ReadOptions, Source};
use crate::universe::{self, Edit, Universe};
use crate::{Error, Result};

impl Board {
    /// A copy on `engine`, which must be able to hold the cells. Its count of cell updates starts at 0.
    pub(super) fn copy_on(&self, engine: &Engine) -> Result<Self> {
        let mut universe = engine.new_universe(self.size, self.edge, self.rule)?;
        universe.copy_from(&*self.universe, self.held_rect())?;
        let copy =
            Self { engine: engine.clone(), universe, cell_updates: 0, chooser: None, ..*self };
        copy.finish().map(|()| copy)
    }

    /// Gives this board the cells and the generation of `other`. If this board is on HashLife, its
    /// cached results are kept.
    pub(super) fn copy_state_from(&mut self, other: &Self) -> Result<()> {
        self.universe.edit(Edit::Erase(self.held_rect()))?;
        (self.generation, self.extent_estimate) = (other.generation, other.extent_estimate);
        self.universe.copy_from(&*other.universe, other.held_rect())
    }

    /// Replaces this board with `copy`, which may be on another engine, and returns the old board.
    pub(super) fn replace_with(&mut self, mut copy: Self) -> Self {
        mem::swap(self, &mut copy);
        self.cell_updates += mem::take(&mut copy.cell_updates);
        log::info!("generation {}: moved to {}", self.generation, self.engine.name());
        copy
    }

    /// Moves the cells to `engine`. If that fails, nothing changes.
    #[cfg(test)]
    pub(super) fn move_to(&mut self, engine: &Engine) -> Result<()> {
        self.copy_on(engine).map(|copy| drop(self.replace_with(copy)))
    }

    /// Moves the cells to `engine` by way of a temporary file, so that the two engines never hold
    /// them at once. Returns false if they did not fit there, or the file could not be written.
    pub(super) fn move_through_file(&mut self, engine: &Engine) -> Result<bool> {
        let Ok(file) = self.write_temporary_snapshot() else { return Ok(false) };
        let read = |board: &Self, engine: &Engine| -> Result<Box<dyn Universe>> {
            let (mut input, mut universe) =
                (BufReader::new(&file), engine.new_universe(board.size, board.edge, board.rule)?);
            input.rewind()?;
            match Source::open(input, ReadOptions::default())?.content {
                Content::Parts(parts) => universe::paste_all(&mut *universe, parts)?,
                Content::Tree(tree) => universe.add_tree(&tree)?,
            }
            Ok(universe)
        };
        self.universe = Engine::reference().new_universe(self.size, self.edge, self.rule)?;
        if let Ok(universe) = read(self, engine) {
            (self.universe, self.engine) = (universe, engine.clone());
            log::info!("generation {}: moved to {} through a file", self.generation, engine.name());
            return Ok(true);
        }
        // Put the cells back on their old engine. If they no longer fit its memory limit, ignore
        // the limit rather than lose them.
        let unlimited = || self.engine.without_memory_limit();
        let universe = read(self, &self.engine).or_else(|_| read(self, &unlimited()));
        let generation = self.generation;
        self.universe =
            universe.map_err(|cause| Error::BoardLost { generation, cause: cause.into() })?;
        Ok(false)
    }
}
