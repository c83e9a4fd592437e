//! Edits one tile. The twin of `shaders/paint.wgsl`.

use std::array;

use fearless_simd::{Level, dispatch, prelude::*};

use super::plane::{BAND_ROWS, ExtentFinder, Rim, Tile};
use crate::backend::{Brush, Patch};
use crate::key::RowKeys;
use crate::tile::{self, HALO, Row};

pub fn paint(level: Level, patch: &Patch, brush: Brush, tile: &mut Tile, rim: &mut Rim) {
    dispatch!(level, simd => paint_with(simd, patch, brush, tile, rim));
}

#[inline(always)]
fn paint_with<S: Simd>(simd: S, patch: &Patch, brush: Brush, tile: &mut Tile, rim: &mut Rim) {
    let area = tile::span(patch.columns.clone());
    for (index, y) in patch.rows.clone().enumerate() {
        let (cleared, flipped) = match brush {
            Brush::Set => (patch.cells[index], patch.cells[index]),
            Brush::Flip => (Row::default(), patch.cells[index]),
            Brush::Clear => (area, Row::default()),
            Brush::Soup { seed, threshold } => {
                (area, soup(seed.row((patch.tile.y + y as i32) as u32), patch.tile.x, threshold))
            }
        };
        let old = tile.cells.row(HALO + y);
        tile.cells.set_row(
            HALO + y,
            array::from_fn(|word| old[word] & !cleared[word] ^ flipped[word] & area[word]),
        );
    }

    let mut live = ExtentFinder::new(simd);
    for column in &tile.cells.0 {
        for row in 0..BAND_ROWS {
            live.add(row, column.load(simd, row));
        }
    }
    tile.activity.live = live.extent();
    rim.refresh(simd, &tile.cells, patch.tile.width, patch.tile.height);
}

#[inline(always)]
fn soup(keys: RowKeys<u32>, left: i32, threshold: u32) -> Row {
    let mut row = Row::default();
    for (word, cells) in row.iter_mut().enumerate() {
        for bit in 0..32 {
            let [_, key] = keys.at((left - HALO as i32 + bit * 8 + word as i32) as u32);
            *cells |= u32::from(key >> 1 < threshold) << bit;
        }
    }
    row
}
