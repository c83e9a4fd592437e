//! Changing cells. Each edit first gets all the tiles it needs, so it happens wholly or not at all.

use std::collections::BTreeMap;
use std::mem;

use rustc_hash::FxHashSet;

use super::TileUniverse;
use super::grid::Key;
use crate::backend::{Brush, Patch, Placed};
use crate::tile::{self, Extent, HALO, PlainRow, TILE};
use crate::{Cells, Rect, Result};

/// Keeps each upload to a few megabytes.
const PATCHES_AT_ONCE: usize = 512;

type Canvas = Box<[PlainRow; TILE as usize]>;

impl TileUniverse {
    pub(super) fn add_tiles_in(&mut self, area: Rect) -> Result<()> {
        let grid = self.tiles.grid;
        self.tiles.check_room(grid.count_in(area))?;
        let missing: Vec<Key> =
            grid.keys_in(area).filter(|&key| self.tiles.slot(key).is_none()).collect();
        self.tiles.add(&missing)
    }

    pub(super) fn paint_area(&mut self, area: Rect, brush: Brush) -> Result<()> {
        let patch = |tile: Placed| {
            let [columns, rows] = tile.part_in(area);
            Patch { tile, columns, rows, cells: Vec::new() }
        };
        self.paint(self.tiles.within(area).into_iter().map(patch).collect(), brush)
    }

    pub(super) fn paint(&mut self, mut patches: Vec<Patch>, brush: Brush) -> Result<()> {
        patches.sort_unstable_by_key(|patch| patch.tile.slot);
        for patch in &patches {
            self.schedule.note_edit(patch.tile.slot, Extent::covering(&patch.columns, &patch.rows));
        }
        patches
            .chunks(PATCHES_AT_ONCE)
            .try_for_each(|patches| self.tiles.backend.paint(patches, brush))
    }

    pub(super) fn stamp(&mut self, cells: &Cells, dx: i64, dy: i64, brush: Brush) -> Result<()> {
        self.add_tiles_for(cells.strip_bounds().map(|strip| strip.moved(dx, dy)))?;

        let grid = self.tiles.grid;
        let mut canvases: BTreeMap<Key, Canvas> = BTreeMap::new();
        for (x, y, mut word) in cells.words() {
            let (mut x, y) = (x + dx, y + dy);
            // A word may reach into several tiles.
            while word != 0 {
                x += i64::from(word.trailing_zeros());
                word >>= word.trailing_zeros();
                let key = grid.key_at(x, y);
                let starts_band =
                    || canvases.last_key_value().is_some_and(|(last, _)| last.row < key.row);
                if canvases.len() >= PATCHES_AT_ONCE && starts_band() {
                    self.paint_canvases(mem::take(&mut canvases), brush)?;
                }
                let tile = grid.placed(key, 0).rect();
                let canvas =
                    canvases.entry(key).or_insert_with(|| Box::new([PlainRow::default(); _]));
                let beyond = word & u64::MAX.unbounded_shl((tile.right() - x) as u32);
                draw(&mut canvas[(y - tile.y) as usize], HALO + (x - tile.x) as u32, word ^ beyond);
                word = beyond;
            }
        }
        self.paint_canvases(canvases, brush)
    }

    fn add_tiles_for(&mut self, strips: impl Iterator<Item = Rect>) -> Result<()> {
        let mut missing = FxHashSet::default();
        for strip in strips {
            missing.extend(
                self.tiles.grid.keys_in(strip).filter(|&key| self.tiles.slot(key).is_none()),
            );
            self.tiles.check_room(self.tiles.count() + missing.len() as u64)?;
        }
        let mut missing: Vec<Key> = missing.into_iter().collect();
        missing.sort_unstable();
        self.tiles.add(&missing)
    }

    fn paint_canvases(&mut self, canvases: BTreeMap<Key, Canvas>, brush: Brush) -> Result<()> {
        let patch = |(key, canvas): (Key, Canvas)| {
            let tile =
                self.tiles.grid.placed(key, self.tiles.slot(key).expect("the tile was added"));
            let is_drawn = |row: &PlainRow| *row != PlainRow::default();
            let top = canvas.iter().position(is_drawn).unwrap_or(0);
            let bottom = canvas.iter().rposition(is_drawn).unwrap_or(0) + 1;
            let cells: Vec<_> = canvas[top..bottom].iter().map(|&row| tile::deal(row)).collect();
            let [columns, _] = Extent {
                columns: cells.as_flattened().iter().fold(0, |any, word| any | word) >> 1,
                rows: 1,
            }
            .ranges();
            Patch { tile, columns, rows: top as u32..bottom as u32, cells }
        };
        self.paint(canvases.into_iter().map(patch).collect(), brush)
    }
}

fn draw(row: &mut PlainRow, position: u32, bits: u64) {
    let shifted = u128::from(bits) << (position % 64);
    for (word, part) in
        row[position as usize / 64..].iter_mut().zip([shifted as u64, (shifted >> 64) as u64])
    {
        *word |= part;
    }
}
