//! One tile's population, bounds and hash. The twin of `shaders/tally.wgsl`.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::plane::{BAND_ROWS, Column, LANES, Tile};
use crate::Rect;
use crate::backend::{Placed, Tally};
use crate::geometry::key::HASH_SEED;
use crate::geometry::tile::{self, HALO, Row};

pub fn tally(level: Level, placed: &Placed, tile: &Tile, with_hash: bool) -> Tally {
    if tile.activity.live.is_empty() {
        return Tally::default();
    }
    dispatch!(level, simd => tally_with_simd(simd, placed, tile, with_hash))
}

#[inline(always)]
fn tally_with_simd<S: Simd>(simd: S, placed: &Placed, tile: &Tile, with_hash: bool) -> Tally {
    let mut population = 0;
    let mut any_row = Row::default();
    for (column, any) in tile.cells.0.iter().zip(&mut any_row) {
        for words in column.0 {
            population += words.count_ones();
            *any |= words;
        }
    }
    if population == 0 {
        return Tally::default();
    }
    let any_row = tile::deinterleave(any_row);
    let [mut columns, mut rows] = tile.activity.live.ranges();
    let column_lives = |&x: &u32| any_row[(HALO + x) as usize / 64] >> ((HALO + x) % 64) & 1 == 1;
    let row_lives = |&y: &u32| tile.cells.row(HALO + y) != Row::default();
    let [left, right] = [columns.clone().find(column_lives), columns.rfind(column_lives)];
    let [top, bottom] = [rows.clone().find(row_lives), rows.rfind(row_lives)];
    let [left, top, right, bottom] =
        [left, top, right, bottom].map(|at| i64::from(at.expect("a cell is alive")));
    let bounds =
        Rect::from_edges(left, top, right + 1, bottom + 1).moved(placed.x.into(), placed.y.into());
    let hash = if with_hash { hash(simd, placed, &tile.cells.0) } else { 0 };
    Tally { population: population.into(), bounds: Some(bounds), hash, ..Tally::default() }
}

/// XORs the live cells' keys. Each lane takes the next live cell of its word, until none is left.
#[inline(always)]
fn hash<S: Simd>(simd: S, placed: &Placed, columns: &[Column]) -> u64 {
    let (left, top) = (placed.x - HALO as i32, placed.y - HALO as i32);
    let zero = u32x16::splat(simd, 0);
    let mut hash = [zero; 2];
    for band_row in 0..BAND_ROWS {
        let keys = HASH_SEED.keys_of_row(u32x16::from_fn(simd, |lane| {
            (top + (lane * BAND_ROWS + band_row) as i32) as u32
        }));
        for (word, column) in columns.iter().enumerate() {
            let mut cells = column.load(simd, band_row);
            loop {
                let is_done = cells.simd_eq(0);
                // For WebAssembly, LLVM 22 fails to compile `all_true` here.
                if is_done.to_bitmask() == 0xffff {
                    break;
                }
                let bit = (!cells & (cells - 1)).count_ones();
                let key = keys.key_at_column((bit << 3) + (left + word as i32) as u32);
                hash = [
                    hash[0] ^ is_done.select(zero, key[0]),
                    hash[1] ^ is_done.select(zero, key[1]),
                ];
                cells &= cells - 1;
            }
        }
    }
    let [low, high] = hash.map(|half| (0..LANES).fold(0, |all, lane| all ^ half[lane]));
    u64::from(high) << 32 | u64::from(low)
}
