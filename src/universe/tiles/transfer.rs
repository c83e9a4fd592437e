//! The extra methods that a *shard*, one part of a split board, needs. They export whole
//! tiles, and allocate memory before a step, so that no shard fails after the others have advanced.

use std::ops::Range;

use super::set::{MAX_TILES_PER_TRANSFER, TileSet};
use super::{Grid, TileUniverse};
use crate::backend::Placed;
use crate::geometry::tile::Row;
use crate::universe::{Progress, Step, Universe};
use crate::{Rect, Result};

/// Shards wait for each other after each *round* of steps, so a round is several batches long.
const BATCHES_PER_ROUND: u32 = 4;

impl TileUniverse {
    pub fn grid(&self) -> Grid {
        self.tiles.grid
    }

    /// The areas of the runs of tiles that touch `area` and may have life in them, in reading order.
    pub fn occupied(&self, area: Rect) -> Vec<Rect> {
        let tiles = self.in_reading_order(area);
        self.tiles.grid.areas_of_runs(tiles.iter().map(|tile| self.tiles.key(tile.slot)))
    }

    /// The tiles that touch `area` and have life in them.
    pub fn export(&self, area: Rect) -> Result<TileSet> {
        let mut set = TileSet::default();
        for tiles in self.in_reading_order(area).chunks(MAX_TILES_PER_TRANSFER) {
            let contents = self.read_tiles(tiles)?;
            for (tile, planes) in tiles.iter().zip(contents.chunks(self.tiles.planes)) {
                if planes[0].iter().any(|row| *row != Row::default()) {
                    set.push(self.tiles.key(tile.slot), planes);
                }
            }
        }
        Ok(set)
    }

    /// Allocates the tiles for a round of up to `max_generations`, and returns the round's length.
    pub fn prepare(&mut self, max_generations: u64) -> Result<u64> {
        let length = max_generations.min(self.tiles.max_pass_length());
        let mut passes = self.schedule.prepare(&mut self.tiles, length as u32, max_generations)?;
        if !self.schedule.awake.is_empty() {
            let batch = self.tiles.backend.passes_per_batch();
            passes = passes.min(batch.saturating_mul(BATCHES_PER_ROUND).into());
        }
        Ok(passes * length)
    }

    /// Runs all of `generations`, unless `between_batches` fails.
    pub fn advance_fully(
        &mut self,
        generations: Range<u64>,
        between_batches: impl Fn() -> Result<()>,
    ) -> Result<Progress> {
        let (mut from, mut total) = (generations.start, Progress::default());
        while from < generations.end {
            between_batches()?;
            let batch = self.advance(Step::new(from, generations.end - from))?;
            from += batch.generations;
            total = total.merged(batch);
        }
        Ok(Progress { generations: generations.end - generations.start, ..total })
    }

    pub(super) fn in_reading_order(&self, area: Rect) -> Vec<Placed> {
        let mut tiles = self.tiles.within(area);
        tiles.sort_unstable_by_key(|tile| (tile.y, tile.x));
        tiles
    }
}
