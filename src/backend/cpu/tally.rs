//! One tile's population, bounds and hash. The twin of `shaders/tally.wgsl`.

use std::array;

use fearless_simd::{Level, dispatch, f32x16, prelude::*, u32x16};

use super::plane::{BAND_ROWS, Column, Tile, WORDS_PER_ROW};
use crate::Rect;
use crate::backend::{Placed, Tally};
use crate::geometry::key::{
    HASH_SEED, RowKeys, hash_of_unfinished_keys, multiply_twice, xor_high_half,
};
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

/// The exclusive-or of the live cells' keys.
#[inline(always)]
fn hash<S: Simd>(simd: S, placed: &Placed, columns: &[Column], population: u32) -> u64 {
    let (left, top) = (placed.x - HALO as i32, placed.y - HALO as i32);
    let zero = u32x16::splat(simd, 0);
    let band_tops = u32x16::from_fn(simd, |lane| (top + (lane * BAND_ROWS) as i32) as u32);
    let x_of = |word, bit| xor_high_half((left + (8 * bit + word) as i32) as u32);
    let every_x = (population >= MIN_POPULATION_TO_HASH_EVERY_CELL)
        .then(|| array::from_fn(|word| array::from_fn(|bit| x_of(word, bit))));
    let mut hash = [zero; 2];
    for band_row in 0..BAND_ROWS {
        let row_keys = HASH_SEED.keys_of_row(band_tops + band_row as u32);
        let mut words = [zero; WORDS_PER_ROW];
        for (words, column) in words.iter_mut().zip(columns) {
            *words = column.load(simd, band_row);
        }
        match &every_x {
            Some(every_x) => add_keys_of_dense_rows(&mut hash, row_keys, &words, every_x),
            None => add_keys_of_sparse_rows(&mut hash, row_keys, &words, left),
        }
    }
    hash_of_unfinished_keys(hash)
}

/// Adds to `hash` the unfinished keys of the live cells in a row of `words` for each lane, by computing
/// a key for every cell. The coordinates in `every_x` have been through `xor_high_half`.
#[inline(always)]
fn add_keys_of_dense_rows<S: Simd>(
    hash: &mut [u32x16<S>; 2],
    RowKeys(row_keys): RowKeys<u32x16<S>>,
    words: &[u32x16<S>; WORDS_PER_ROW],
    every_x: &[[u32; u32::BITS as usize]; WORDS_PER_ROW],
) {
    let zero = u32x16::splat(words[0].simd, 0);
    let mut parities = zero;
    for (&(mut cells), x_of_bit) in words.iter().zip(every_x) {
        parities ^= cells;
        // The first and the last bit are in the halo.
        for &x in x_of_bit[1..31].iter().rev() {
            cells += cells;
            let low = multiply_twice(cells.simd_ge(1 << 31).select(row_keys[0] ^ x, zero));
            *hash = [hash[0] ^ low, hash[1] ^ multiply_twice(low ^ row_keys[1])];
        }
    }
    // Each dead cell has added 0 to the low half, and the same number to the high half. Those cancel
    // in pairs. A row has an even number of cells, so one is left if an odd number are alive.
    hash[1] ^= multiply_twice(row_keys[1]) * (parities.count_ones() & 1);
}

/// Like `add_keys_of_dense_rows`, but each lane takes only the live cells of its words, one by one.
/// `left` is the x of the halo's first column.
#[inline(always)]
fn add_keys_of_sparse_rows<S: Simd>(
    hash: &mut [u32x16<S>; 2],
    row_keys: RowKeys<u32x16<S>>,
    words: &[u32x16<S>; WORDS_PER_ROW],
    left: i32,
) {
    let zero = u32x16::splat(words[0].simd, 0);
    for (first_x, &(mut cells)) in (left..).zip(words) {
        // For WebAssembly, LLVM 22 fails to compile `all_true` here.
        while cells.simd_eq(0).to_bitmask() != 0xffff {
            let (is_dead, rest) = (cells.simd_eq(0), cells & (cells - 1));
            let x = (index_of_only_bit(cells ^ rest) << 3) + first_x as u32;
            let [low, high] = row_keys.unfinished_key_at_column(x);
            *hash = [hash[0] ^ is_dead.select(zero, low), hash[1] ^ is_dead.select(zero, high)];
            cells = rest;
        }
    }
}

/// The logarithms of powers of two under 2^31. Most processors cannot count the bits in a vector's
/// words, so this reads the exponents of the numbers as floats.
#[inline(always)]
fn index_of_only_bit<S: Simd>(powers: u32x16<S>) -> u32x16<S> {
    let floats: f32x16<S> = powers.cast_signed().to_float();
    (floats.to_bits() >> (f32::MANTISSA_DIGITS - 1)) - (f32::MAX_EXP - 1) as u32
}
