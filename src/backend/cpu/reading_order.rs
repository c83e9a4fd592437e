//! Converts a whole plane from its interleaved rows to *plain* rows, whose bits are in reading order,
//! and back.
//!
//! A cell's column is a number of eight bits. In an interleaved row, its low three bits pick the word
//! and the others pick the bit. In a plain row, its high three bits pick the word. The conversion
//! swaps two of those eight bits five times, and each swap takes a few operations on whole vectors.

use fearless_simd::{Level, dispatch, prelude::*, u32x8, u32x16};

use super::plane::{BAND_ROWS, LANES, Plane, TILE_ROWS, WORDS_PER_ROW};
use crate::geometry::tile::{ReadingOrderRow, Row};

/// A tile's rows in reading order, including the halo.
pub type ReadingOrderRows = [ReadingOrderRow; TILE_ROWS];

pub fn deinterleave(level: Level, plane: &Plane, rows: &mut ReadingOrderRows) {
    dispatch!(level, simd => deinterleave_with_simd(simd, plane, rows));
}

pub fn interleave(level: Level, rows: &ReadingOrderRows, plane: &mut Plane) {
    dispatch!(level, simd => interleave_with_simd(simd, rows, plane));
}

#[inline(always)]
fn deinterleave_with_simd<S: Simd>(simd: S, plane: &Plane, rows: &mut ReadingOrderRows) {
    let rows: &mut [Row; TILE_ROWS] = bytemuck::cast_mut(rows);
    for band_row in 0..BAND_ROWS {
        let mut words = [u32x16::splat(simd, 0); WORDS_PER_ROW];
        for (words, column) in words.iter_mut().zip(&plane.0) {
            *words = column.load(simd, band_row);
        }
        swap_bits_between_words(&mut words, 1, 1);
        swap_bits_between_words(&mut words, 2, 2);
        swap_bits_between_words(&mut words, 4, 4);
        swap_bits_between_words(&mut words, 1, 8);
        swap_bits_between_words(&mut words, 2, 16);
        // The two halves of a row's 64-bit word are four words apart.
        let [a, b, c, d, e, f, g, h] = words;
        let pairs_of_rows = zipped(zipped(zipped([a, e, b, f, c, g, d, h])));
        for pair in 0..LANES / 2 {
            let (first, second) = pairs_of_rows[pair].split();
            first.store_slice(&mut rows[2 * pair * BAND_ROWS + band_row]);
            second.store_slice(&mut rows[(2 * pair + 1) * BAND_ROWS + band_row]);
        }
    }
}

#[inline(always)]
fn interleave_with_simd<S: Simd>(simd: S, rows: &ReadingOrderRows, plane: &mut Plane) {
    let rows: &[Row; TILE_ROWS] = bytemuck::cast_ref(rows);
    for band_row in 0..BAND_ROWS {
        let mut pairs_of_rows = [u32x16::splat(simd, 0); WORDS_PER_ROW];
        for pair in 0..LANES / 2 {
            let first = u32x8::from_slice(simd, &rows[2 * pair * BAND_ROWS + band_row]);
            let second = u32x8::from_slice(simd, &rows[(2 * pair + 1) * BAND_ROWS + band_row]);
            pairs_of_rows[pair] = first.combine(second);
        }
        let [a, e, b, f, c, g, d, h] = unzipped(unzipped(unzipped(pairs_of_rows)));
        let mut words = [a, b, c, d, e, f, g, h];
        swap_bits_between_words(&mut words, 2, 16);
        swap_bits_between_words(&mut words, 1, 8);
        swap_bits_between_words(&mut words, 4, 4);
        swap_bits_between_words(&mut words, 2, 2);
        swap_bits_between_words(&mut words, 1, 1);
        for (words, column) in words.iter().zip(&mut plane.0) {
            column.store(band_row, *words);
        }
    }
}

/// Takes words in turn from the first four vectors and from the last four. Doing that three times
/// brings together the words that were in the same lane.
#[inline(always)]
fn zipped<S: Simd>([a, b, c, d, e, f, g, h]: [u32x16<S>; 8]) -> [u32x16<S>; 8] {
    [
        a.zip_low(e),
        a.zip_high(e),
        b.zip_low(f),
        b.zip_high(f),
        c.zip_low(g),
        c.zip_high(g),
        d.zip_low(h),
        d.zip_high(h),
    ]
}

/// The inverse of `zipped`.
#[inline(always)]
fn unzipped<S: Simd>([a, b, c, d, e, f, g, h]: [u32x16<S>; 8]) -> [u32x16<S>; 8] {
    [
        a.unzip_low(b),
        c.unzip_low(d),
        e.unzip_low(f),
        g.unzip_low(h),
        a.unzip_high(b),
        c.unzip_high(d),
        e.unzip_high(f),
        g.unzip_high(h),
    ]
}

/// Exchanges bits that are `bit_distance` apart, between words that are `word_distance` apart.
#[inline(always)]
fn swap_bits_between_words<S: Simd>(
    words: &mut [u32x16<S>; WORDS_PER_ROW],
    word_distance: usize,
    bit_distance: u32,
) {
    let low_bits = u32::MAX / ((1 << bit_distance) + 1);
    for first in 0..WORDS_PER_ROW {
        if first & word_distance == 0 {
            let differing =
                (words[first] >> bit_distance ^ words[first + word_distance]) & low_bits;
            words[first] ^= differing << bit_distance;
            words[first + word_distance] ^= differing;
        }
    }
}
