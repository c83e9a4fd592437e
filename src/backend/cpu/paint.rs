//! Edits one tile. The twin of `shaders/paint.wgsl`.

use std::array;

use fearless_simd::{Level, dispatch, prelude::*};

use super::plane::{BAND_ROWS, ExtentFinder, Rim, Tile};
use crate::backend::{Brush, Patch, Placed};
use crate::geometry::key::{Seed, soup_bit, soup_state};
use crate::geometry::tile::{self, HALO, Row, plane_mask_of_state};

pub fn paint(level: Level, patch: &Patch, brush: Brush, tile: &mut Tile, rim: &mut Rim) {
    dispatch!(level, simd => paint_with_simd(simd, patch, brush, tile, rim));
}

#[inline(always)]
fn paint_with_simd<S: Simd>(simd: S, patch: &Patch, brush: Brush, tile: &mut Tile, rim: &mut Rim) {
    let area = tile::column_mask(patch.columns.clone());
    for (index, y) in patch.rows.clone().enumerate() {
        let (cleared, flipped) = match brush {
            Brush::Set => (patch.cells[index], patch.cells[index]),
            Brush::Flip => (Row::default(), patch.cells[index]),
            Brush::Clear => (area, Row::default()),
            Brush::Soup { seed, threshold } => {
                (area, soup_row(seed, patch.tile, y, threshold, |_| 1))
            }
            Brush::SoupStates { seed, threshold, states, plane } => (
                area,
                soup_row(seed, patch.tile, y, threshold, |key| {
                    plane_mask_of_state(soup_state(key, states)) >> plane & 1
                }),
            ),
        };
        let old = tile.cells.row(HALO + y);
        tile.cells.set_row(
            HALO + y,
            array::from_fn(|word| old[word] & !cleared[word] ^ flipped[word] & area[word]),
        );
    }
    finish_edit(simd, patch.tile, tile, rim);
}

/// Brings a tile's rim, and the extent of its live cells, up to date with its cells.
#[inline(always)]
pub fn finish_edit<S: Simd>(simd: S, placed: Placed, tile: &mut Tile, rim: &mut Rim) {
    let mut live = ExtentFinder::new(simd);
    for column in &tile.cells.0 {
        for row in 0..BAND_ROWS {
            live.add(row, column.load(simd, row));
        }
    }
    tile.activity.live = live.extent();
    rim.copy_from_tile(simd, &tile.cells, placed.width, placed.height);
}

/// Row `y` of a random soup. `bit_for` takes the low half of a live cell's key, and gives that cell's
/// bit in the plane that is being painted.
#[inline(always)]
fn soup_row(seed: Seed, tile: Placed, y: u32, threshold: u32, bit_for: impl Fn(u32) -> u32) -> Row {
    let (keys, mut row) = (seed.keys_of_row((tile.y + y as i32) as u32), Row::default());
    for (word, cells) in row.iter_mut().enumerate() {
        for bit in 0..32 {
            let [low, high] =
                keys.key_at_column((tile.x - HALO as i32 + bit * 8 + word as i32) as u32);
            *cells |= (soup_bit(high, threshold) & bit_for(low)) << bit;
        }
    }
    row
}
