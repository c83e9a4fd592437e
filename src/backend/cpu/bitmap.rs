//! Copies cells between one tile and a bitmap. In both directions, `scratch` is working memory.

use std::array;

use fearless_simd::{Level, dispatch};

use super::paint::finish_edit;
use super::plane::{Rim, Tile};
use super::reading_order::{self, ReadingOrderRows};
use crate::backend::Placed;
use crate::geometry::bitmap::Bitmap;
use crate::geometry::tile::{self, HALO};

/// Converting a whole tile with vectors takes about as long as converting this many rows one by one.
const MAX_ROWS_CONVERTED_SINGLY: usize = 32;

/// Adds to `bitmap` the cells that the tile has in its area.
pub fn draw(
    level: Level,
    placed: Placed,
    tile: &Tile,
    bitmap: &mut Bitmap<&mut [u8]>,
    scratch: &mut ReadingOrderRows,
) {
    if tile.activity.live.is_empty() {
        return;
    }
    let (part, [_, rows]) = (placed.part_in(bitmap.area), placed.columns_and_rows_in(bitmap.area));
    let rows = (HALO + rows.start) as usize..(HALO + rows.end) as usize;
    if rows.len() > MAX_ROWS_CONVERTED_SINGLY {
        reading_order::deinterleave(level, &tile.cells, scratch);
    } else {
        rows.clone().for_each(|y| scratch[y] = tile::deinterleave(tile.cells.row(y as u32)));
    }
    dispatch!(level, _ => bitmap.add_tile_rows(part, placed.x.into(), &mut scratch[rows]));
}

/// Replaces the cells that the tile has in the area of `bitmap`.
pub fn paint(
    level: Level,
    placed: Placed,
    bitmap: Bitmap<&[u8]>,
    tile: &mut Tile,
    rim: &mut Rim,
    scratch: &mut ReadingOrderRows,
) {
    let (part, [columns, rows]) =
        (placed.part_in(bitmap.area), placed.columns_and_rows_in(bitmap.area));
    let rows = (HALO + rows.start) as usize..(HALO + rows.end) as usize;
    dispatch!(level, _ => bitmap.copy_to_tile_rows(part, placed.x.into(), &mut scratch[rows.clone()]));
    if part == placed.rect() {
        scratch[..rows.start].fill(Default::default());
        scratch[rows.end..].fill(Default::default());
        reading_order::interleave(level, scratch, &mut tile.cells);
    } else {
        let replaced = tile::column_mask(columns);
        for y in rows {
            let (old, new) = (tile.cells.row(y as u32), tile::interleave(scratch[y]));
            tile.cells
                .set_row(y as u32, array::from_fn(|word| old[word] & !replaced[word] | new[word]));
        }
    }
    dispatch!(level, simd => finish_edit(simd, placed, tile, rim));
}
