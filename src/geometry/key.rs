//! The random key of each position, behind both the hash and the soup.
//!
//! `shaders/common/key.wgsl` is the same arithmetic, which is why it uses only 32-bit words.

use std::ops::{BitXor, Shr};

use fearless_simd::{Simd, u32x16};

/// The seed of the keys whose exclusive-or is a board's hash.
pub const HASH_SEED: Seed = Seed([0x243f_6a88, 0x85a3_08d3]);

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Seed(pub [u32; 2]);

impl Seed {
    /// Scrambles `seed`, so that neighbouring seeds give unrelated soups.
    pub fn new(seed: u64) -> Self {
        let low = mix(seed as u32 ^ 0x1319_8a2e);
        Self([low, mix(low ^ (seed >> 32) as u32)])
    }

    /// One cell's key.
    pub fn key(self, (x, y): (i64, i64)) -> u64 {
        let [low, high] = self.row(y as u32).at(x as u32);
        u64::from(high) << 32 | u64::from(low)
    }

    #[inline(always)]
    pub fn row<W: Word>(self, y: W) -> RowKeys<W> {
        let first = mix(y ^ self.0[0]);
        RowKeys([first, mix(first ^ self.0[1])])
    }
}

#[derive(Clone, Copy)]
pub struct RowKeys<W>([W; 2]);

impl<W: Word> RowKeys<W> {
    /// The low and high halves of a cell's key. No two positions share both.
    #[inline(always)]
    pub fn at(self, x: W) -> [W; 2] {
        let low = mix(x ^ self.0[0]);
        [low, mix(low ^ self.0[1])]
    }
}

/// One plane's part of a board's hash. `keys` is the exclusive-or of the keys of its set cells.
pub fn hash_in_plane(keys: u64, plane: usize) -> u64 {
    keys.rotate_left(7 * plane as u32)
}

/// A cell of a soup is alive if the top 31 bits of its key are less than this.
pub fn soup_threshold(density: f64) -> u32 {
    (density * f64::from(1u32 << 31)).round() as u32
}

/// The state of a soup's live cell, from 1 to `states`, by the low half of its key.
#[inline(always)]
pub fn soup_state(key: u32, states: u32) -> u8 {
    (1 + (((key >> 16) * states) >> 16)) as u8
}

/// An invertible scramble, with the constants of Chris Wellons's `lowbias32`.
#[inline(always)]
pub fn mix<W: Word>(mut bits: W) -> W {
    bits = (bits ^ bits >> 16).times(0x7feb_352d);
    bits = (bits ^ bits >> 15).times(0x846c_a68b);
    bits ^ bits >> 16
}

/// One 32-bit word, or a vector of them.
pub trait Word:
    Copy + BitXor<Output = Self> + BitXor<u32, Output = Self> + Shr<u32, Output = Self>
{
    fn times(self, factor: u32) -> Self;
}

impl Word for u32 {
    #[inline(always)]
    fn times(self, factor: u32) -> Self {
        self.wrapping_mul(factor)
    }
}

impl<S: Simd> Word for u32x16<S> {
    #[inline(always)]
    fn times(self, factor: u32) -> Self {
        self * factor
    }
}
