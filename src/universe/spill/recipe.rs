//! A *recipe* describes a board as a list of changes to an empty board. Any part of the board can be
//! built from that list alone.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use super::file::{StoredRun, TileFile};
use crate::backend::Brush;
use crate::universe::tiles::{
    Device, Grid, MAX_TILES_PER_TRANSFER, TileRun, TileSet, TileUniverse,
};
use crate::universe::{Progress, Universe};
use crate::{Edge, Rect, Result, Rule};

#[derive(Clone)]
pub enum Change {
    /// A soup, or an erasure.
    Area(Rect, Brush),
    /// What a sweep stored, or what was pasted.
    Tiles(Arc<TileFile>, Arc<[StoredRun]>, Brush),
    Advance(Range<u64>, Rule),
}

#[derive(Clone)]
pub struct Recipe {
    pub grid: Grid,
    pub edge: Edge,
    /// The rule with which a shard is created. Every later rule has the same number of planes and the
    /// same range.
    pub first_rule: Rule,
    pub changes: Vec<Change>,
}

/// The device on which a shard is made, and what that shard shares with the others.
pub struct ShardContext<'a> {
    pub device: &'a Device,
    /// Locked while a shard steps. A device has two shards, so one of them steps while the other is
    /// read or written.
    pub step_lock: &'a Mutex<()>,
    /// Returns an error once the sweep has been cancelled.
    pub check: &'a (dyn Fn() -> Result<()> + Sync),
}

impl Recipe {
    /// How many cells a change can travel in the recipe's generations. Rims must be this deep.
    pub fn depth(&self) -> u32 {
        let length = |change: &Change| match change {
            Change::Advance(generations, _) => (generations.end - generations.start) as u32,
            _ => 0,
        };
        self.changes.iter().map(length).sum::<u32>() * self.first_rule.range()
    }

    /// The areas in which the recipe puts live cells. They may overlap.
    pub fn sources(&self) -> impl Iterator<Item = Rect> {
        self.changes.iter().flat_map(|change| {
            let (soup, runs) = match change {
                Change::Area(area, Brush::Soup { .. }) => (Some(*area), &[][..]),
                Change::Tiles(_, runs, _) => (None, &runs[..]),
                _ => (None, &[][..]),
            };
            soup.into_iter().chain(runs.iter().map(|stored| stored.run.rect(self.grid)))
        })
    }

    /// The parts of `area` that live cells may have reached by the end of the recipe.
    pub fn reach_in(&self, area: Rect) -> impl Iterator<Item = Rect> {
        let depth = self.depth();
        let reach =
            self.sources().flat_map(move |source| self.grid.of_shard(source, depth).held_areas());
        reach.filter_map(move |part| part.intersection(area))
    }

    /// Builds the shard that owns `area`. Returns it with the `Progress` of the last
    /// `Change::Advance`.
    pub fn build_shard(
        &self,
        area: Rect,
        context: &ShardContext,
    ) -> Result<(TileUniverse, Progress)> {
        let grid = self.grid.of_shard(area, self.depth());
        let mut shard = context.device.universe(grid, self.edge, self.first_rule)?;
        let mut progress = Progress::default();
        for change in &self.changes {
            (context.check)()?;
            match change {
                &Change::Area(area, brush) => {
                    if matches!(brush, Brush::Soup { .. }) {
                        shard.add_tiles_for([area])?;
                    }
                    shard.paint_area(area, brush)?;
                }
                Change::Tiles(file, runs, brush) => load(&mut shard, file, runs, *brush)?,
                Change::Advance(generations, rule) => {
                    shard.set_rule(*rule);
                    let _guard = context.step_lock.lock();
                    progress = shard.advance_fully(generations.clone(), context.check)?;
                    shard.finish()?;
                }
            }
        }
        Ok((shard, progress))
    }
}

fn load(shard: &mut TileUniverse, file: &TileFile, runs: &[StoredRun], brush: Brush) -> Result<()> {
    let grid = shard.grid();
    shard.add_tiles_for(runs.iter().map(|stored| stored.run.rect(grid)))?;
    let mut set = TileSet::default();
    for &stored in runs {
        for part in TileRun::joining(grid.keys_in(stored.run.rect(grid))) {
            file.read(stored, part, &mut set)?;
            if set.keys.len() >= MAX_TILES_PER_TRANSFER {
                shard.paint_tiles(&mem::take(&mut set), brush)?;
            }
        }
    }
    shard.paint_tiles(&set, brush)
}
