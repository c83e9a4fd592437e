//! Converts tiles to and from `RawPlanes`.

use std::borrow::Borrow;
use std::hint::black_box;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::paint;
use super::plane::{Column, Plane, Rim, Tile};
use crate::backend::Placed;
use crate::backend::raw::{self, RawCells, RawPlanes};
use crate::geometry::tile::{HALO, TILE};

/// Fewer planes than this are not worth waking another thread for.
pub const MIN_PLANES_PER_TASK: usize = 64;

/// Converts each of `planes`, whose cells `tile_of` gives, into the memory of `raw`.
pub fn read<T: Borrow<Tile>>(
    level: Level,
    planes: &[Placed],
    mut raw: RawPlanes,
    tile_of: impl Fn(&Placed) -> T + Sync,
) -> RawPlanes {
    raw.resize(planes.len());
    let (cells, sides) = raw.cells_and_sides_mut();
    let work = (planes, cells, sides).into_par_iter().with_min_len(MIN_PLANES_PER_TASK);
    work.for_each(|(placed, cells, sides)| {
        let tile = tile_of(placed);
        let (plane, mut rim) = (&tile.borrow().cells, Rim::EMPTY);
        dispatch!(level, simd => rim.copy_from_tile(simd, plane, placed.width, placed.height));
        *sides = [[0; 2]; _];
        // The words are reordered in the cache, so that main memory is written in order.
        let mut reordered = RawCells::zeroed();
        for y in 0..TILE {
            raw::set_row(&mut reordered, y as usize, plane.row(HALO + y));
            let (ends, shift) = (rim.side_columns.0[Column::index(HALO + y)], y % 4 * 8);
            let [first, last] = &mut sides[y as usize / 4];
            *first |= (ends & 0xff) << shift;
            *last |= (ends >> 8) << shift;
        }
        *cells = reordered;
    });
    raw
}

/// Replaces all the cells of `tile`.
pub fn write(level: Level, placed: Placed, cells: &RawCells, tile: &mut Tile, rim: &mut Rim) {
    // The words are reordered in the cache, so that main memory is read and written in order.
    let (cells, mut plane): (RawCells, Plane) = (black_box(*cells), Plane::zeroed());
    for y in 0..TILE {
        plane.set_row(HALO + y, raw::row(&cells, y as usize));
    }
    tile.cells = plane;
    dispatch!(level, simd => paint::finish_edit(simd, placed, tile, rim));
}
