//! A `TileSet` holds some tiles in main memory, on their way to or from a backend, another shard or
//! a disk. This file also converts between tiles and `Cells`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::{array, mem};

use rayon::prelude::*;

use super::grid::{Grid, Key};
use crate::backend::Placed;
use crate::geometry::tile::{self, HALO, ReadingOrderRow, Row, TILE, TileRows};
use crate::{Cells, Rect, Result};

/// The maximum number of tiles in one transfer, which keeps it to a few megabytes.
pub const MAX_TILES_PER_TRANSFER: usize = 512;

/// A tile's planes while cells are drawn into them, before their rows are interleaved.
type Canvas = Vec<[ReadingOrderRow; TILE as usize]>;

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct TileSet {
    pub keys: Vec<Key>,
    /// The planes of each tile in turn. Every tile has the same number of planes.
    #[serde(with = "crate::backend::wire::words")]
    pub tiles: Vec<TileRows>,
}

/// A run of adjacent tiles in one row of the grid.
#[derive(Clone, Copy)]
pub struct TileRun {
    pub first: Key,
    pub length: u32,
}

impl TileRun {
    /// Joins consecutive `keys` into runs.
    pub fn joining(keys: impl Iterator<Item = Key>) -> Vec<Self> {
        let mut runs: Vec<Self> = Vec::new();
        for key in keys {
            match runs.last_mut() {
                Some(run) if run.key(run.length) == key => run.length += 1,
                _ => runs.push(Self { first: key, length: 1 }),
            }
        }
        runs
    }

    pub fn key(self, index: u32) -> Key {
        Key { column: self.first.column + index, ..self.first }
    }

    pub fn rect(self, grid: Grid) -> Rect {
        grid.rect_of(self.first, self.key(self.length - 1))
    }
}

impl Grid {
    /// The area of each run of consecutive `keys`.
    pub fn areas_of_runs(self, keys: impl Iterator<Item = Key>) -> Vec<Rect> {
        TileRun::joining(keys).into_iter().map(|run| run.rect(self)).collect()
    }
}

impl TileSet {
    /// Converts `cells`, moved by `dx` and `dy`, into tiles. It calls `take` with at most
    /// `MAX_TILES_PER_TRANSFER` tiles at a time.
    pub fn draw(
        grid: Grid,
        cells: &Cells,
        (dx, dy): (i64, i64),
        take: &mut dyn FnMut(Self) -> Result<()>,
    ) -> Result<()> {
        let mut canvases: BTreeMap<Key, Canvas> = BTreeMap::new();
        let mut indices = 0..0;
        for (left, y, words) in cells.strips() {
            indices = indices.end..indices.end + words.len();
            let (left, y) = (left + dx, y + dy);
            // Finding a tile costs more than drawing its row, so a strip is drawn a tile at a time.
            let mut end = 0;
            while let Some(start) = first_cell_from(words, end) {
                let key = grid.key_at(left + start as i64, y);
                let starts_band =
                    || canvases.last_key_value().is_some_and(|(last, _)| last.row < key.row);
                if canvases.len() >= MAX_TILES_PER_TRANSFER && starts_band() {
                    Self::emit_sets(mem::take(&mut canvases), take)?;
                }
                let tile = grid.placed(key, 0).rect();
                let canvas = canvases
                    .entry(key)
                    .or_insert_with(|| vec![[ReadingOrderRow::default(); _]; cells.planes()]);
                end = (tile.right() - left) as usize;
                let position = HALO + (left + start as i64 - tile.x) as u32;
                for (plane, rows) in canvas.iter_mut().enumerate() {
                    let (from, to) = (cells.plane(plane), &mut rows[(y - tile.y) as usize]);
                    copy_cells(&from[indices.clone()], start..end, to, position);
                }
            }
        }
        Self::emit_sets(canvases, take)
    }

    fn emit_sets(
        canvases: BTreeMap<Key, Canvas>,
        take: &mut dyn FnMut(Self) -> Result<()>,
    ) -> Result<()> {
        let interleave = |row| {
            if row == ReadingOrderRow::default() { Row::default() } else { tile::interleave(row) }
        };
        let mut canvases = canvases.into_iter().peekable();
        while canvases.peek().is_some() {
            let (keys, canvases): (_, Vec<Canvas>) =
                canvases.by_ref().take(MAX_TILES_PER_TRANSFER).unzip();
            let planes = Vec::from_iter(canvases.iter().flatten());
            let interleaved = planes.par_iter().with_min_len(16).map(|rows| rows.map(interleave));
            take(Self { keys, tiles: interleaved.collect() })?;
        }
        Ok(())
    }

    pub fn planes(&self) -> usize {
        self.tiles.len().checked_div(self.keys.len()).unwrap_or(1)
    }

    /// Each tile's key and planes.
    pub fn iter(&self) -> impl Iterator<Item = (Key, &[TileRows])> {
        self.keys.iter().copied().zip(self.tiles.chunks(self.planes()))
    }

    pub fn push(&mut self, key: Key, planes: &[TileRows]) {
        self.keys.push(key);
        self.tiles.extend_from_slice(planes);
    }

    /// The cells of `sets` that lie in `area`. The tiles must be distinct, and must all touch
    /// `area`.
    pub fn cells(sets: &[Self], grid: Grid, area: Rect) -> Result<Cells> {
        let tiles = sets.iter().flat_map(Self::iter);
        let mut parts: Vec<_> =
            tiles.map(|(key, planes)| clip(grid.placed(key, 0), planes, area)).collect();
        parts.sort_unstable_by_key(|(tile, _)| (tile.y, tile.x));
        cells_of(&parts, area)
    }
}

/// A tile cut down to an area. Each plane has only the rows in the area, and the columns outside it
/// are cleared.
pub(super) type Clipped = (Placed, Vec<Vec<Row>>);

pub(super) fn clip(tile: Placed, planes: &[TileRows], area: Rect) -> Clipped {
    let [columns, lines] = tile.columns_and_rows_in(area);
    let mask = tile::column_mask(columns);
    let masked = |row: &Row| array::from_fn(|word| row[word] & mask[word]);
    let clipped = |rows: &TileRows| {
        rows[lines.start as usize..lines.end as usize].iter().map(masked).collect()
    };
    (tile, planes.iter().map(clipped).collect())
}

/// Collects the cells of `parts`, which are clipped to `area` and in reading order.
pub(super) fn cells_of(parts: &[Clipped], area: Rect) -> Result<Cells> {
    let rows_of_tiles = Vec::from_iter(parts.chunk_by(|a, b| a.0.y == b.0.y));
    let cells = parts.iter().map(|(tile, planes)| u64::from(tile.width) * planes[0].len() as u64);
    Cells::from_row_bands(&rows_of_tiles, cells.sum(), |builder, &row_of_tiles| {
        let [_, lines] = row_of_tiles[0].0.columns_and_rows_in(area);
        for (index, y) in lines.enumerate() {
            for (tile, planes) in row_of_tiles {
                let rows = planes.iter().map(|rows| rows[index]).enumerate();
                for (plane, row) in rows.filter(|(_, row)| *row != Row::default()) {
                    let (x, y) =
                        (i64::from(tile.x) - i64::from(HALO), i64::from(tile.y) + i64::from(y));
                    builder.plane(plane).add_tile_row(x, y, tile::deinterleave(row))?;
                }
            }
        }
        Ok(())
    })
}

/// The first live cell of a strip, from `start` on. No word of a strip is empty.
fn first_cell_from(strip: &[u64], start: usize) -> Option<usize> {
    let index = start / 64;
    Some(match strip.get(index)? >> (start % 64) {
        0 => (index + 1) * 64 + strip.get(index + 1)?.trailing_zeros() as usize,
        rest => start + rest.trailing_zeros() as usize,
    })
}

/// Adds a `range` of a strip's cells to `row`, from `position` on.
fn copy_cells(strip: &[u64], range: Range<usize>, row: &mut ReadingOrderRow, position: u32) {
    let word = |index: usize| u128::from(strip.get(index).copied().unwrap_or(0));
    for (start, position) in range.clone().step_by(64).zip((position..).step_by(64)) {
        let bits = (word(start / 64 + 1) << 64 | word(start / 64)) >> (start % 64);
        let beyond = u64::MAX.unbounded_shl((range.end - start) as u32);
        tile::or_bits_into_row(row, position, bits as u64 & !beyond);
    }
}
