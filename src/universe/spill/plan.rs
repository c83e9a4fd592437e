//! Chooses the size of a spilled board's shards and the depth of their rims, to fit the memory.

use std::collections::BTreeSet;

use crate::geometry::tile::TILE;
use crate::universe::tiles::{BOOKKEEPING_BYTES, Device, Grid, Key};
use crate::{Error, Rect, Result, Rule, invalid};

/// Each device holds this many shards, so that one steps while the other is read or written.
pub const SHARDS_PER_DEVICE: u64 = 2;
/// A shard larger than this would have less rim in proportion to its area, but that would save under
/// 4% of the work.
const MAX_SHARD_BYTES: u64 = 2 << 30;
/// The memory set aside for a shard's tiles on their way to and from the disk.
const BUFFER_BYTES: u64 = 16 << 20;
/// The greatest depth of a rim, in tiles. A deeper rim lasts for more generations, so the board is
/// read and written less often.
const MAX_RIM_TILES: u32 = 4;
/// A shard's side is at least this many times the depth of its rim, except that the rim is never
/// thinner than `min_rim`.
const MIN_SIDE_OVER_RIM_DEPTH: u32 = 32;
const MAX_SHARDS: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Plan {
    grid: Grid,
    /// The depth of a shard's rim, in cells. At range 1 it is the most generations in a sweep.
    pub depth: u32,
    /// The most tiles that a shard may hold, counting those of its rim.
    pub max_tiles: u64,
    /// A shard's columns and rows of tiles.
    sides: [u32; 2],
}

impl Plan {
    /// Plans at least `min_shards` shards, if the board has so many tiles.
    pub fn new(grid: Grid, rule: Rule, devices: &[Device], min_shards: u32) -> Result<Self> {
        let mut max_tiles = u64::MAX;
        for device in devices {
            max_tiles = max_tiles.min(tiles_that_fit(device, rule)?);
        }
        let rim = (max_tiles.isqrt() as u32 / MIN_SIDE_OVER_RIM_DEPTH)
            .clamp(min_rim(rule), MAX_RIM_TILES);
        let board = grid.dimensions();
        let mut sides = largest_sides(board, max_tiles, rim);
        let counts = |sides: [u32; 2]| [0, 1].map(|axis| board[axis].div_ceil(sides[axis]));
        while sides != [1, 1] && counts(sides).into_iter().fold(1, u32::saturating_mul) < min_shards
        {
            let longer = usize::from(sides[1] >= sides[0]);
            sides[longer] =
                board[longer].div_ceil(counts(sides)[longer] + 1).min(sides[longer] - 1);
        }
        let even_sides = [0, 1].map(|axis| board[axis].div_ceil(counts(sides)[axis]));
        Ok(Self { grid, depth: rim * TILE, max_tiles, sides: even_sides })
    }

    /// The shards that `areas` touch, in reading order.
    pub fn shards_touching(self, areas: impl Iterator<Item = Rect>) -> Vec<Rect> {
        let mut shards = BTreeSet::new();
        for (first, last) in areas.map(|area| self.corners_of(area)) {
            for row in first.row..=last.row {
                shards.extend((first.column..=last.column).map(|column| Key { row, column }));
            }
        }
        let ([width, height], [columns, rows]) = (self.sides, self.grid.dimensions());
        let cells = |Key { row, column }| {
            let first = Key { row: row * height, column: column * width };
            let (bottom, right) = (rows.min(first.row + height), columns.min(first.column + width));
            self.grid.rect_of(first, Key { row: bottom - 1, column: right - 1 })
        };
        shards.into_iter().map(cells).collect()
    }

    /// Fails if a soup of `area` would have too many shards to list.
    pub fn check_soup(self, area: Rect) -> Result<()> {
        let (first, last) = self.corners_of(area);
        let count = u64::from(last.row - first.row + 1) * u64::from(last.column - first.column + 1);
        if count <= MAX_SHARDS {
            return Ok(());
        }
        Err(invalid!(
            "within this memory limit the soup would be {count} shards, and at most {MAX_SHARDS} can be spilled"
        ))
    }

    /// The row and column of the first shard that `area` touches, and of the last.
    fn corners_of(self, area: Rect) -> (Key, Key) {
        let shard =
            |tile: Key| Key { row: tile.row / self.sides[1], column: tile.column / self.sides[0] };
        let (first, last) = self.grid.corners_of(area);
        (shard(first), shard(last))
    }
}

/// The width and height, in tiles and without the rim, of the largest shard that fits `max_tiles`.
/// The shard is as near square as the board allows. If it spans the whole board in one direction, it
/// needs no rim in that direction.
fn largest_sides(board: [u32; 2], max_tiles: u64, rim: u32) -> [u32; 2] {
    let beside = |other_side: u32| (max_tiles / u64::from(other_side)) as u32;
    let width = beside((max_tiles.isqrt() as u32).min(board[1])).min(board[0]);
    let held = [width, beside(width).min(board[1])];
    // The last two tiles of the board may be narrow, so a rim may need one more.
    [0, 1].map(|axis| held[axis] - if held[axis] == board[axis] { 0 } else { 2 * (rim + 1) })
}

/// The thinnest rim, in tiles, that covers the rule's range and so lasts for one generation.
fn min_rim(rule: Rule) -> u32 {
    rule.range().div_ceil(TILE)
}

fn tiles_that_fit(device: &Device, rule: Rule) -> Result<u64> {
    let bytes_for =
        |tiles: u64| device.processor.memory_for(tiles, rule) + tiles * BOOKKEEPING_BYTES;
    // The smallest shard is a tile and its rim, plus a tile each way in case the rim's are narrow.
    let min_tiles = u64::from(2 * min_rim(rule) + 3).pow(2);
    let spare = device.budget.spare_bytes();
    let share = (spare / SHARDS_PER_DEVICE).min(MAX_SHARD_BYTES);
    let share = share - BUFFER_BYTES.min(share / 8);
    let estimate = share / (bytes_for(1024) / 1024);
    (min_tiles..=estimate).rfind(|&tiles| bytes_for(tiles) <= share).ok_or_else(|| {
        let needed = bytes_for(min_tiles + 1) * SHARDS_PER_DEVICE / 7 * 8;
        Error::OutOfMemory { needed, limit: Some(spare) }
    })
}
