//! One tile's population, bounds and hash. The twin of `shaders/tally.wgsl`.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::plane::{BAND_ROWS, Column, LANES, Tile, WORDS_PER_ROW};
use crate::Rect;
use crate::backend::{Placed, Tally};
use crate::geometry::key::{HASH_SEED, RowKeys, multiply_twice, xor_high_half};
use crate::geometry::tile::{self, HALO, Row};

/// With at least this many live cells, it is quicker to compute a key for every cell of the tile than
/// to pick out the live ones.
const MIN_POPULATION_TO_HASH_EVERY_CELL: u32 = 10_000;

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
    let hash = if with_hash { hash(simd, placed, &tile.cells.0, population) } else { 0 };
    Tally { population: population.into(), bounds: Some(bounds), hash, ..Tally::default() }
}

/// XORs the live cells' keys. Until the end, each half of a key lacks its last `xor_high_half`.
#[inline(always)]
fn hash<S: Simd>(simd: S, placed: &Placed, columns: &[Column], population: u32) -> u64 {
    let (left, top) = (placed.x - HALO as i32, placed.y - HALO as i32);
    let zero = u32x16::splat(simd, 0);
    let band_tops = u32x16::from_fn(simd, |lane| (top + (lane * BAND_ROWS) as i32) as u32);
    let mut prepared_columns = [[0; u32::BITS as usize]; WORDS_PER_ROW];
    for (word, of_word) in prepared_columns.iter_mut().enumerate() {
        for (bit, x) in of_word.iter_mut().enumerate() {
            *x = xor_high_half((left + (8 * bit + word) as i32) as u32);
        }
    }
    let mut hash = [zero; 2];
    for band_row in 0..BAND_ROWS {
        let RowKeys([first, second]) = HASH_SEED.keys_of_row(band_tops + band_row as u32);
        let row_keys = [xor_high_half(first), xor_high_half(second)];
        for (word, column) in columns.iter().enumerate() {
            let mut cells = column.load(simd, band_row);
            if population >= MIN_POPULATION_TO_HASH_EVERY_CELL {
                // The first and the last bit are in the halo.
                let mut bit = 2;
                for &x in &prepared_columns[word][1..31] {
                    add_keys(&mut hash, row_keys, u32x16::splat(simd, x), cells & bit);
                    bit <<= 1;
                }
                continue;
            }
            // Each lane takes the next live cell of its word, until none is left. For WebAssembly,
            // LLVM 22 fails to compile `all_true` here.
            while cells.simd_eq(0).to_bitmask() != 0xffff {
                let bit = (!cells & (cells - 1)).count_ones();
                let x = xor_high_half((bit << 3) + (left + word as i32) as u32);
                add_keys(&mut hash, row_keys, x, cells);
                cells &= cells - 1;
            }
        }
    }
    let [low, high] =
        hash.map(|half| xor_high_half((0..LANES).fold(0, |all, lane| all ^ half[lane])));
    u64::from(high) << 32 | u64::from(low)
}

/// Adds a cell's key to `hash`, in each lane where `alive` is not 0. The cell's `x` and its
/// `row_keys` have been through `xor_high_half`.
#[inline(always)]
fn add_keys<S: Simd>(
    hash: &mut [u32x16<S>; 2],
    row_keys: [u32x16<S>; 2],
    x: u32x16<S>,
    alive: u32x16<S>,
) {
    let (is_dead, zero) = (alive.simd_eq(0), u32x16::splat(x.simd, 0));
    let low = is_dead.select(zero, multiply_twice(x ^ row_keys[0]));
    let high = is_dead.select(zero, multiply_twice(low ^ row_keys[1]));
    *hash = [hash[0] ^ low, hash[1] ^ high];
}
