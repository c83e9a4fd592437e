//! Converts a whole plane from its interleaved rows to *plain* rows, whose bits are in reading order,
//! and back.
//!
//! A cell's column is a number of eight bits. In an interleaved row, its low three bits pick the word
//! and the others pick the bit. In a plain row, its high three bits pick the word. The conversion
//! swaps two of those eight bits five times, and each swap takes a few operations on whole vectors.

use std::array;

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::plane::{BAND_ROWS, LANES, Plane, TILE_ROWS, WORDS_PER_ROW};
use crate::geometry::tile::ReadingOrderRow;

/// A tile's rows in reading order, including the halo.
pub type ReadingOrderRows = [ReadingOrderRow; TILE_ROWS];

/// For each swap, the distance between the two words, and between the bits that they exchange.
const BIT_SWAP_DISTANCES: [(usize, u32); 5] = [(1, 1), (2, 2), (4, 4), (1, 8), (2, 16)];

pub fn deinterleave(level: Level, plane: &Plane, rows: &mut ReadingOrderRows) {
    dispatch!(level, simd => deinterleave_with_simd(simd, plane, rows));
}

pub fn interleave(level: Level, rows: &ReadingOrderRows, plane: &mut Plane) {
    dispatch!(level, simd => interleave_with_simd(simd, rows, plane));
}

#[inline(always)]
fn deinterleave_with_simd<S: Simd>(simd: S, plane: &Plane, rows: &mut ReadingOrderRows) {
    for band_row in 0..BAND_ROWS {
        let mut words = [u32x16::splat(simd, 0); WORDS_PER_ROW];
        for (words, column) in words.iter_mut().zip(&plane.0) {
            *words = column.load(simd, band_row);
        }
        for (word_distance, bit_distance) in BIT_SWAP_DISTANCES {
            swap_bits_between_words(&mut words, word_distance, bit_distance);
        }
        for lane in 0..LANES {
            let joined =
                |word: usize| u64::from(words[word][lane]) | u64::from(words[word + 4][lane]) << 32;
            rows[lane * BAND_ROWS + band_row] = array::from_fn(joined);
        }
    }
}

#[inline(always)]
fn interleave_with_simd<S: Simd>(simd: S, rows: &ReadingOrderRows, plane: &mut Plane) {
    for band_row in 0..BAND_ROWS {
        let mut words = [u32x16::splat(simd, 0); WORDS_PER_ROW];
        for (word, words) in words.iter_mut().enumerate() {
            let half = |lane: usize| {
                (rows[lane * BAND_ROWS + band_row][word % 4] >> (word / 4 * 32)) as u32
            };
            *words = u32x16::from_fn(simd, half);
        }
        for (word_distance, bit_distance) in BIT_SWAP_DISTANCES.into_iter().rev() {
            swap_bits_between_words(&mut words, word_distance, bit_distance);
        }
        for (words, column) in words.into_iter().zip(&mut plane.0) {
            column.store(band_row, words);
        }
    }
}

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
