//! Changes cells. Each edit first allocates all the tiles that it needs, so running out of memory
//! never leaves an edit half made.

use std::array;

use rustc_hash::FxHashSet;

use super::TileUniverse;
use super::grid::Key;
use super::set::{MAX_TILES_PER_TRANSFER, TileSet};
use crate::backend::{Brush, Patch, Placed};
use crate::geometry::tile::{Extent, Row, TileRows};
use crate::{Cells, Rect, Result};

impl TileUniverse {
    /// Applies `brush` to all of `area`, in the tiles that exist there.
    pub fn paint_area(&mut self, area: Rect, brush: Brush) -> Result<()> {
        self.paint_parts(&self.tiles.within(area), area, brush)
    }

    /// Applies `brush` to the part of each of `tiles` that lies in `area`.
    pub(super) fn paint_parts(&mut self, tiles: &[Placed], area: Rect, brush: Brush) -> Result<()> {
        let patch = |tile: Placed| {
            let [columns, rows] = tile.columns_and_rows_in(area);
            Patch { tile, columns, rows, cells: Vec::new() }
        };
        for plane in 0..self.tiles.planes {
            let brush = match (brush, self.rule.max_soup_state()) {
                _ if plane == 0 => brush,
                (Brush::Soup { seed, threshold }, states @ 2..) => {
                    Brush::SoupStates { seed, threshold, states, plane: plane as u32 }
                }
                _ => Brush::Clear,
            };
            self.paint(plane, tiles.iter().copied().map(patch).collect(), brush)?;
        }
        Ok(())
    }

    /// Applies `patches` to one plane of their tiles, and wakes those tiles. Each patch gives its
    /// tile's first slot, whichever `plane` is painted.
    pub(super) fn paint(
        &mut self,
        plane: usize,
        mut patches: Vec<Patch>,
        brush: Brush,
    ) -> Result<()> {
        patches.sort_unstable_by_key(|patch| patch.tile.slot);
        for patch in &mut patches {
            self.schedule.note_edit(patch.tile.slot, Extent::covering(&patch.columns, &patch.rows));
            patch.tile = patch.tile.in_plane(plane);
        }
        patches
            .chunks(MAX_TILES_PER_TRANSFER)
            .try_for_each(|chunk| self.tiles.backend.paint(chunk, brush))
    }

    pub(super) fn draw_cells(
        &mut self,
        cells: &Cells,
        dx: i64,
        dy: i64,
        brush: Brush,
    ) -> Result<()> {
        self.add_tiles_for(cells.strip_bounds().map(|strip| strip.moved(dx, dy)))?;
        TileSet::draw(self.tiles.grid, cells, (dx, dy), &mut |set| self.paint_tiles(&set, brush))
    }

    /// Allocates every missing tile that `areas` touch. If this fails, it has allocated none.
    pub fn add_tiles_for(&mut self, areas: impl IntoIterator<Item = Rect>) -> Result<()> {
        let mut missing = FxHashSet::default();
        for area in areas {
            self.tiles.check_room(self.tiles.grid.count_in(area))?;
            let keys = self.tiles.grid.keys_in(area);
            missing.extend(keys.filter(|&key| self.tiles.slot(key).is_none()));
            self.tiles.check_room(self.tiles.count() + missing.len() as u64)?;
        }
        let mut missing: Vec<Key> = missing.into_iter().collect();
        missing.sort_unstable();
        self.tiles.add(&missing)
    }

    /// Paints the cells of `set`, whose tiles must have been allocated. `Brush::Set` also gives the
    /// cells their states.
    pub fn paint_tiles(&mut self, set: &TileSet, brush: Brush) -> Result<()> {
        self.paint(0, self.patches(set, |planes| planes[0]), brush)?;
        for plane in (1..self.tiles.planes).filter(|_| matches!(brush, Brush::Set)) {
            // To replace these cells' bits, set them all, then flip those that should be 0.
            let lacking = |planes: &[TileRows]| {
                let Some(bits) = planes.get(plane) else { return planes[0] };
                array::from_fn(|y| array::from_fn(|word| planes[0][y][word] & !bits[y][word]))
            };
            self.paint(plane, self.patches(set, |planes| planes[0]), Brush::Set)?;
            self.paint(plane, self.patches(set, lacking), Brush::Flip)?;
        }
        Ok(())
    }

    /// Makes a patch for each tile of `set`. `cells` computes the rows to paint from the tile's
    /// planes.
    fn patches(&self, set: &TileSet, cells: impl Fn(&[TileRows]) -> TileRows) -> Vec<Patch> {
        let patch = |(key, planes): (Key, &[TileRows])| {
            let rows = cells(planes);
            let slot = self.tiles.slot(key).expect("the tile was added");
            let tile = self.tiles.grid.placed(key, slot);
            let is_drawn = |row: &Row| *row != Row::default();
            let top = rows.iter().position(is_drawn)?;
            let bottom = rows.iter().rposition(is_drawn)? + 1;
            let cells = rows[top..bottom].to_vec();
            let drawn_columns = cells.as_flattened().iter().fold(0, |any, word| any | word) >> 1;
            let [columns, _] = Extent { columns: drawn_columns, rows: 1 }.ranges();
            Some(Patch { tile, columns, rows: top as u32..bottom as u32, cells })
        };
        set.iter().filter_map(patch).collect()
    }
}
