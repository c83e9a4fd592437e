//! Converts a whole plane from its interleaved rows to *plain* rows, whose bits are in reading order,
//! and back.
//!
//! A cell's column is a number of eight bits. In an interleaved row, its low three bits pick the word
//! and the others pick the bit. In a plain row, its high three bits pick the word. The conversion
//! swaps two of those eight bits five times, and each swap takes a few operations on whole vectors.

use std::array;

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::plane::{BAND_ROWS, LANES, Plane, TILE_ROWS, WORDS};
use crate::geometry::tile::PlainRow;

/// A tile's rows in reading order, including the halo.
pub type PlainRows = [PlainRow; TILE_ROWS];

/// For each swap, the distance between the two words, and between the bits that they exchange.
const SWAPS: [(usize, u32); 5] = [(1, 1), (2, 2), (4, 4), (1, 8), (2, 16)];

pub fn deinterleave(level: Level, plane: &Plane, rows: &mut PlainRows) {
    dispatch!(level, simd => deinterleave_with(simd, plane, rows));
}

pub fn interleave(level: Level, rows: &PlainRows, plane: &mut Plane) {
    dispatch!(level, simd => interleave_with(simd, rows, plane));
}

#[inline(always)]
fn deinterleave_with<S: Simd>(simd: S, plane: &Plane, rows: &mut PlainRows) {
    for band_row in 0..BAND_ROWS {
        let mut words = [u32x16::splat(simd, 0); WORDS];
        for (words, column) in words.iter_mut().zip(&plane.0) {
            *words = column.load(simd, band_row);
        }
        for (word_distance, bit_distance) in SWAPS {
            swap(&mut words, word_distance, bit_distance);
        }
        for lane in 0..LANES {
            let joined =
                |word: usize| u64::from(words[word][lane]) | u64::from(words[word + 4][lane]) << 32;
            rows[lane * BAND_ROWS + band_row] = array::from_fn(joined);
        }
    }
}

#[inline(always)]
fn interleave_with<S: Simd>(simd: S, rows: &PlainRows, plane: &mut Plane) {
    for band_row in 0..BAND_ROWS {
        let mut words = [u32x16::splat(simd, 0); WORDS];
        for (word, words) in words.iter_mut().enumerate() {
            let half = |lane: usize| {
                (rows[lane * BAND_ROWS + band_row][word % 4] >> (word / 4 * 32)) as u32
            };
            *words = u32x16::from_fn(simd, half);
        }
        for (word_distance, bit_distance) in SWAPS.into_iter().rev() {
            swap(&mut words, word_distance, bit_distance);
        }
        for (words, column) in words.into_iter().zip(&mut plane.0) {
            column.store(band_row, words);
        }
    }
}

#[inline(always)]
fn swap<S: Simd>(words: &mut [u32x16<S>; WORDS], word_distance: usize, bit_distance: u32) {
    let low_bits = u32::MAX / ((1 << bit_distance) + 1);
    for first in 0..WORDS {
        if first & word_distance == 0 {
            let differing =
                (words[first] >> bit_distance ^ words[first + word_distance]) & low_bits;
            words[first] ^= differing << bit_distance;
            words[first + word_distance] ^= differing;
        }
    }
}
