//! Converts tiles to and from `RawPlanes`.

use std::array;
use std::borrow::Borrow;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::paint;
use super::plane::{Column, Rim, Tile};
use crate::backend::Placed;
use crate::backend::raw::{self, RawCells, RawPlanes};
use crate::geometry::tile::{HALO, TILE};

/// Fewer planes than this are not worth waking another thread for.
pub const MIN_PLANES_PER_TASK: usize = 64;

/// Converts each of `planes`, whose cells `tile_of` gives.
pub fn read<T: Borrow<Tile>>(
    level: Level,
    planes: &[Placed],
    tile_of: impl Fn(&Placed) -> T + Sync,
) -> RawPlanes {
    let mut raw = RawPlanes::empty(planes.len());
    let (cells, sides) = raw.cells_and_sides_mut();
    let work = (planes, cells, sides).into_par_iter().with_min_len(MIN_PLANES_PER_TASK);
    work.for_each(|(placed, cells, sides)| {
        let tile = tile_of(placed);
        let (plane, mut rim) = (&tile.borrow().cells, Rim::EMPTY);
        (0..TILE).for_each(|y| raw::set_row(cells, y as usize, plane.row(HALO + y)));
        dispatch!(level, simd => rim.copy_from_tile(simd, plane, placed.width, placed.height));
        for (first_row, words) in (HALO..).step_by(4).zip(sides) {
            let rows: [u32; 4] =
                array::from_fn(|y| rim.side_columns.0[Column::index(first_row + y as u32)]);
            *words = [0, 1].map(|side| u32::from_le_bytes(rows.map(|row| row.to_le_bytes()[side])));
        }
    });
    raw
}

/// Replaces all the cells of `tile`.
pub fn write(level: Level, placed: Placed, cells: &RawCells, tile: &mut Tile, rim: &mut Rim) {
    (0..TILE).for_each(|y| tile.cells.set_row(HALO + y, raw::row(cells, y as usize)));
    dispatch!(level, simd => paint::finish_edit(simd, placed, tile, rim));
}
