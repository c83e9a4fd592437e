//! Cuts a split or spilled board into *bands* of a few rows of tiles, so that it can be read or saved
//! without much of it in memory at once.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::pattern::snapshot;
use crate::platform::threads;
use crate::universe::Universe;
use crate::universe::tiles::{Grid, Key, MAX_TILES_PER_TRANSFER, TileUniverse};
use crate::{Rect, Result};

/// Cuts `area` into horizontal bands, from the top down, that cover its `occupied` parts. A band
/// has at most `max_tiles` occupied tiles, unless it is a single row of tiles.
pub fn covering(
    grid: Grid,
    area: Rect,
    occupied: impl Iterator<Item = Rect>,
    max_tiles: u64,
) -> Vec<Rect> {
    let mut rows: BTreeMap<u32, u64> = BTreeMap::new();
    for part in occupied.filter_map(|part| part.intersection(area)) {
        let (first, last) = grid.corners_of(part);
        for row in first.row..=last.row {
            *rows.entry(row).or_default() += u64::from(last.column - first.column + 1);
        }
    }
    let mut bands: Vec<(Rect, u64)> = Vec::new();
    for (row, tiles) in rows {
        let key = Key { row, column: 0 };
        let row = Rect { x: area.x, width: area.width, ..grid.rect_of(key, key) };
        match bands.last_mut() {
            Some((band, total)) if *total + tiles <= max_tiles => {
                (*band, *total) = (band.union(row), *total + tiles)
            }
            _ => bands.push((row, tiles)),
        }
    }
    bands.into_iter().filter_map(|(band, _)| band.intersection(area)).collect()
}

/// Bands of a size that is handy to copy, which between them hold all the shard's live cells in
/// `area`.
pub fn of_shard(shard: &TileUniverse, area: Rect) -> Vec<Rect> {
    covering(shard.grid(), area, shard.occupied(area).into_iter(), MAX_TILES_PER_TRANSFER as u64)
}

/// Takes a few of `bands` off the list, and compresses them into frames of a snapshot.
pub fn compress_some(shard: &TileUniverse, bands: &mut Vec<Rect>) -> Result<Vec<u8>> {
    let some = bands.split_off(bands.len().saturating_sub(4 * threads::count()));
    let frames = some
        .into_par_iter()
        .map(|band| snapshot::compressed_frame(shard.rule(), shard.parts(band)));
    Ok(frames.collect::<Result<Vec<_>>>()?.concat())
}
