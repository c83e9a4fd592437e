//! Writes the plot of `--stats FILE.svg`.

use std::path::Path;

use anyhow::{Context, Result};

use crate::Board;
use crate::cli::console::cannot_write_message;
use crate::render::populations::Populations;

pub struct PlotFile<'a> {
    path: &'a Path,
    populations: Populations,
}

impl<'a> PlotFile<'a> {
    /// `earlier` has the generations and populations from before the run was resumed.
    pub fn new(path: &'a Path, earlier: impl Iterator<Item = (u64, u128)>) -> Self {
        let mut populations = Populations::default();
        earlier.for_each(|(generation, population)| populations.add(generation, population));
        Self { path, populations }
    }

    pub fn add_point(&mut self, board: &Board) -> Result<()> {
        self.populations.add(board.generation(), board.overview_without_hash()?.population);
        Ok(())
    }

    pub fn save(&mut self) -> Result<()> {
        // If this plot lacks the start of the run, the old file may be the only record of it.
        let lacks_start = self.populations.0.first().is_none_or(|&(generation, _)| generation > 0);
        let saved = self.populations.draft_plot(self.path, false).and_then(|mut draft| {
            Ok(if lacks_start { draft.commit_with_backup() } else { draft.commit() }?)
        });
        saved.with_context(|| cannot_write_message(self.path))
    }
}
