//! Reads and writes dense areas as bitmaps, which is many times quicker than going through `Cells`.

use super::TileUniverse;
use super::set::MAX_TILES_PER_TRANSFER;
use crate::backend::Brush;
use crate::geometry::Blocks;
use crate::geometry::bitmap::{self, Bitmap};
use crate::geometry::tile::{Extent, TILE};
use crate::platform::threads;
use crate::universe::counts::BlockCounts;
use crate::{Rect, Result};

/// A group of tiles is counted through bitmaps if its bounding box is at most this many times as large
/// as the tiles.
const MAX_AREA_PER_TILE_AREA: u64 = 8;

impl TileUniverse {
    /// Implements `Universe::draw_bitmaps`.
    pub(super) fn draw_tiles(&self, part: Rect, area: Rect, planes: &mut [u8]) -> Result<()> {
        let tiles = self.tiles.within(part);
        for (plane, mut bitmap) in
            bitmap::planes_in(area, planes).take(self.tiles.planes).enumerate()
        {
            for some in tiles.chunks(MAX_TILES_PER_TRANSFER) {
                let some = Vec::from_iter(some.iter().map(|tile| tile.in_plane(plane)));
                self.tiles.backend.draw_bitmap(&some, &mut bitmap)?;
            }
        }
        Ok(())
    }

    /// Implements `Universe::paint_bitmap`. Where the bitmap is empty, no tile is allocated.
    pub(super) fn paint_tiles_from(&mut self, bitmap: Bitmap<&[u8]>) -> Result<()> {
        let (grid, area) = (self.tiles.grid, bitmap.area);
        let is_needed = |&key: &_| {
            self.tiles.slot(key).is_none() && bitmap.has_cells_near(grid.placed(key, 0).rect())
        };
        let missing = Vec::from_iter(grid.keys_in(area).filter(is_needed));
        self.tiles.add(&missing)?;
        let tiles = self.tiles.within(area);
        if self.tiles.planes > 1 {
            self.paint_parts(&tiles, area, Brush::Clear)?;
        }
        for tile in &tiles {
            let [columns, rows] = tile.columns_and_rows_in(area);
            self.schedule.note_edit(tile.slot, Extent::covering(&columns, &rows));
        }
        let mut transfers = tiles.chunks(MAX_TILES_PER_TRANSFER);
        transfers.try_for_each(|some| self.tiles.backend.paint_bitmap(some, bitmap))
    }

    /// Implements `Universe::count_in_blocks`.
    pub(super) fn count_tiles_in_blocks(&self, blocks: Blocks, board: Rect) -> Result<BlockCounts> {
        let mut counts = BlockCounts::new(blocks);
        let Some(area) = blocks.area.intersection(board) else { return Ok(counts) };
        for tiles in self.tile_groups(area) {
            threads::allow_frames();
            let parts = tiles.iter().filter_map(|tile| tile.rect().intersection(area));
            let bounds = parts.reduce(Rect::union).expect("a group's tiles touch the area");
            if bounds.area() > MAX_AREA_PER_TILE_AREA * tiles.len() as u64 * u64::from(TILE * TILE)
            {
                counts.add_cells(&self.read_part(&tiles, area)?);
                continue;
            }
            for piece in bitmap::pieces_of_whole_tiles(bounds) {
                let mut planes =
                    vec![0; bitmap::byte_count(piece) * counts.planes_to_add(self.tiles.planes)];
                self.draw_tiles(piece, piece, &mut planes)?;
                for (plane, bytes) in planes.chunks(bitmap::byte_count(piece)).enumerate() {
                    counts.add_bitmap(Bitmap { area: piece, bytes }, plane);
                }
            }
        }
        Ok(counts.in_units_of_blocks())
    }
}
