//! Gives every position a pseudo-random 64-bit *key*, computed from its coordinates and a seed. A
//! board's hash is the exclusive-or of its live cells' keys. A random soup makes a cell alive if
//! its key is below a threshold. So neither depends on the engine, or on how the board is split.
//!
//! `shaders/common/key.wgsl` does the same arithmetic on the GPU, which is why only 32-bit words
//! are used.

use std::ops::{BitXor, Shr};

use fearless_simd::{Simd, u32x16};

/// The seed of the keys whose exclusive-or is a board's hash.
pub const HASH_SEED: Seed = Seed([0x243f_6a88, 0x85a3_08d3]);

/// Selects one of the many ways to give keys to positions.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Seed(pub [u32; 2]);

impl Seed {
    /// Scrambles `seed`, so that neighbouring seeds give unrelated soups.
    pub fn new(seed: u64) -> Self {
        let low = scramble_bits(seed as u32 ^ 0x1319_8a2e);
        Self([low, scramble_bits(low ^ (seed >> 32) as u32)])
    }

    /// The seed to use for `cell`. A key depends on only 32 bits of each coordinate, so the unbounded
    /// board is cut into squares of 2^32 cells a side, each with a seed of its own. The square round
    /// the origin keeps this seed.
    pub fn for_square_at(self, cell: (i64, i64)) -> Self {
        match [cell.0, cell.1].map(|at| ((at + (1 << 31)) >> 32) as u32) {
            [0, 0] => self,
            [column, row] => Self(self.keys_of_row(row).key_at_column(column)),
        }
    }

    /// One cell's key. For a cell that may be over 2^31 from the origin, see `for_square_at`.
    pub fn key(self, (x, y): (i64, i64)) -> u64 {
        let [low, high] = self.keys_of_row(y as u32).key_at_column(x as u32);
        u64::from(high) << 32 | u64::from(low)
    }

    /// Whether a cell is alive in the soup of this seed and [`soup_threshold`].
    #[inline(always)]
    pub fn is_alive(self, cell: (i64, i64), threshold: u32) -> bool {
        soup_bit((self.key(cell) >> 32) as u32, threshold) == 1
    }

    /// Does the part of computing a key that all the cells of row `y` share.
    #[inline(always)]
    pub fn keys_of_row<W: Word>(self, y: W) -> RowKeys<W> {
        let first = multiply_twice(xor_high_half(y ^ self.0[0]));
        RowKeys([first, multiply_twice(first ^ xor_high_half(self.0[1]))])
    }
}

/// Computes the keys of the cells in one row. A key comes from four calls of `scramble_bits` in a
/// chain, two for the row and two for the column. The last step of each call undoes the first step of
/// the next, so both are left out.
#[derive(Clone, Copy)]
pub struct RowKeys<W>(pub [W; 2]);

impl<W: Word> RowKeys<W> {
    /// The low and high halves of the key of the cell at `x`. No two positions have the same key.
    #[inline(always)]
    pub fn key_at_column(self, x: W) -> [W; 2] {
        let [low, high] = self.unfinished_key_at_column(x);
        [xor_high_half(low), xor_high_half(high)]
    }

    /// The halves of the key without their last step, which [`hash_of_unfinished_keys`] does once
    /// for many keys.
    #[inline(always)]
    pub fn unfinished_key_at_column(self, x: W) -> [W; 2] {
        let low = multiply_twice(xor_high_half(x) ^ self.0[0]);
        [low, multiply_twice(low ^ self.0[1])]
    }
}

/// The exclusive-or of the keys in all the lanes, given their unfinished low and high halves.
#[inline(always)]
pub fn hash_of_unfinished_keys<S: Simd>(halves: [u32x16<S>; 2]) -> u64 {
    let [low, high] =
        halves.map(|half| xor_high_half((0..16).fold(0, |all, lane| all ^ half[lane])));
    u64::from(high) << 32 | u64::from(low)
}

/// What one bit plane contributes to a board's hash. `keys` is the exclusive-or of the keys of the
/// cells that are set in that plane.
pub fn hash_in_plane(keys: u64, plane: usize) -> u64 {
    keys.rotate_left(7 * plane as u32)
}

/// A cell of a soup is alive if the top 31 bits of its key are less than this.
pub fn soup_threshold(density: f64) -> u32 {
    (density * f64::from(1u32 << 31)).round() as u32
}

/// The threshold of the soup that has exactly the cells that the soup of `threshold` lacks.
pub fn inverted_threshold(threshold: u32) -> u32 {
    threshold ^ 1 << 31
}

/// 1 if a soup has the cell whose key has this `high` half, and otherwise 0. It compares by the sign
/// of a difference, which an [`inverted_threshold`] flips.
#[inline(always)]
pub fn soup_bit(high: u32, threshold: u32) -> u32 {
    (high >> 1).wrapping_sub(threshold) >> 31
}

/// Picks a state from 1 to `states` for a soup's live cell. `key` is the low half of the cell's
/// key.
#[inline(always)]
pub fn soup_state(key: u32, states: u32) -> u8 {
    (1 + (((key >> 16) * states) >> 16)) as u8
}

/// An invertible hash of 32 bits, with the constants of Chris Wellons's `lowbias32`.
#[inline(always)]
pub fn scramble_bits<W: Word>(bits: W) -> W {
    xor_high_half(multiply_twice(xor_high_half(bits)))
}

/// The first and the last step of `scramble_bits`. It is its own inverse, and it distributes over
/// exclusive-or. So where the keys of many cells are combined, it need not be done for each cell.
#[inline(always)]
pub fn xor_high_half<W: Word>(bits: W) -> W {
    bits ^ bits >> 16
}

/// The middle steps of `scramble_bits`.
#[inline(always)]
pub fn multiply_twice<W: Word>(bits: W) -> W {
    let bits = bits.times(0x7feb_352d);
    (bits ^ bits >> 15).times(0x846c_a68b)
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
