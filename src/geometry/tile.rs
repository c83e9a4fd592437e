//! The tile: the unit in which cells are stored, stepped, woken and freed.
//!
//! A tile is up to 240 cells a side. Its *halo* is a copy of the 8 cells all round it, which belong
//! to its neighbours. With the halo it is 256 cells a side, and can advance 8 generations without
//! reading its neighbours again.
//!
//! The 256 positions of a row are interleaved over eight words:
//!
//! ```text
//!             bit 0   bit 1   bit 2  ...  bit 30  bit 31
//!   word 0      0       8      16          240     248
//!   word 1      1       9      17          241     249
//!    ...
//!   word 7      7      15      23          247     255
//!             halo    `------ cells 0..240 ----'   halo
//! ```
//!
//! So the cells to the west and east of a word's cells are simply the words before and after it.
//! Finding the neighbours in a whole row takes two shifts instead of sixteen. In a stored tile, the
//! halo bits are zero.
//!
//! Under a rule with more than two states, a tile has several *planes* of bits. Plane 0 has a bit
//! set for every cell that is not in state 0. The other planes hold the bits of the cell's state
//! minus 1. So a cell in state 1 is stored the same way under every rule, and code that only asks
//! where cells are needs only plane 0.

use std::array;
use std::ops::Range;

/// The side of a full tile, in cells.
pub const TILE: u32 = 240;
/// The depth of the halo on each side of a tile, in cells.
pub const HALO: u32 = 8;
/// The deepest halo that any kernel loads. No tile is narrower or shorter than this, unless the
/// whole board is, so even such a halo comes from a single neighbour.
pub const DEEP_HALO: u32 = 64;

/// A row as it is stored, interleaved over eight words.
pub type Row = [u32; 8];

/// A row in reading order: position `p` is bit `p % 64` of word `p / 64`.
pub type ReadingOrderRow = [u64; 4];

pub type TileRows = [Row; TILE as usize];

/// The most planes that a cell can have, which is enough for 256 states.
pub const MAX_PLANES: usize = 9;

/// The planes in which a cell in `state` is set, as a mask in which bit n is plane n.
#[inline(always)]
pub fn plane_mask_of_state(state: u8) -> u32 {
    (2 * u32::from(state)).saturating_sub(1)
}

/// The inverse of `plane_mask_of_state`.
#[inline(always)]
pub fn state_of_plane_mask(planes: u32) -> u32 {
    planes.div_ceil(2)
}

/// The highest state among the cells set in `cells`, given their words in planes 1 and up.
pub fn highest_state(mut cells: u64, state_bits: impl DoubleEndedIterator<Item = u64>) -> u32 {
    let less_one = state_bits.rev().fold(0, |highest, bits| {
        let has_bit = cells & bits != 0;
        cells &= if has_bit { bits } else { cells };
        highest << 1 | u32::from(has_bit)
    });
    less_one + 1
}

#[inline]
pub fn interleave(plain: ReadingOrderRow) -> Row {
    let blocks = plain.map(|word| transpose(word).to_le_bytes());
    array::from_fn(|word| u32::from_le_bytes(blocks.map(|block| block[word])))
}

#[inline]
pub fn deinterleave(row: Row) -> ReadingOrderRow {
    array::from_fn(|block| transpose(u64::from_le_bytes(row.map(|word| word.to_le_bytes()[block]))))
}

/// ORs the 64 cells of `bits` into `row`, starting at `position`. The row is in reading order, and
/// not interleaved.
#[inline]
pub fn or_bits_into_row(row: &mut [u64], position: u32, bits: u64) {
    let shifted = u128::from(bits) << (position % 64);
    let parts = [shifted as u64, (shifted >> 64) as u64];
    for (word, part) in row[position as usize / 64..].iter_mut().zip(parts) {
        *word |= part;
    }
}

/// Transposes eight bytes as a square of bits, by swapping ever larger corner blocks.
fn transpose(mut bits: u64) -> u64 {
    let swaps = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)];
    for (distance, corner) in swaps {
        let differing = (bits ^ bits >> distance) & corner;
        bits ^= differing | differing << distance;
    }
    bits
}

/// In word number `word` of an interleaved row, the index of the first bit whose position is at
/// least `position`.
#[inline(always)]
pub fn first_bit_at_or_after(word: usize, position: u32) -> u32 {
    (position + 7 - word as u32) / 8
}

/// An interleaved row in which the bits of the columns `cells` are set.
#[inline(always)]
pub fn column_mask(cells: Range<u32>) -> Row {
    array::from_fn(|word| {
        (1 << first_bit_at_or_after(word, HALO + cells.end))
            - (1 << first_bit_at_or_after(word, HALO + cells.start))
    })
}

/// Marks roughly which part of a tile is alive, or has changed. Each bit of `columns` stands for
/// eight columns, and each bit of `rows` for eight rows.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Extent {
    pub columns: u32,
    pub rows: u32,
}

impl Extent {
    /// An extent whose `ranges` cover these cells. Only its first and last bits are set.
    pub fn covering(columns: &Range<u32>, rows: &Range<u32>) -> Self {
        let ends = |cells: &Range<u32>| 1 << (cells.start / 8) | 1 << ((cells.end - 1) / 8);
        Self { columns: ends(columns), rows: ends(rows) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { columns: self.columns | other.columns, rows: self.rows | other.rows }
    }

    pub fn is_empty(self) -> bool {
        self.rows == 0
    }

    /// The range of columns, and the range of rows, from the first marked bit to the last. The
    /// extent must not be empty.
    pub fn ranges(self) -> [Range<u32>; 2] {
        [self.columns, self.rows].map(|bits| bits.trailing_zeros() * 8..(bits.ilog2() + 1) * 8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_are_interleaved_over_the_words() {
        for position in 0..256 {
            let mut plain = ReadingOrderRow::default();
            plain[position / 64] = 1 << (position % 64);
            let mut row = Row::default();
            row[position % 8] = 1 << (position / 8);
            assert_eq!(interleave(plain), row);
            assert_eq!(deinterleave(row), plain);
        }
    }

    #[test]
    fn a_span_covers_exactly_its_cells() {
        assert_eq!(deinterleave(column_mask(3..10)), [0x7f << 11, 0, 0, 0]);
        assert_eq!(deinterleave(column_mask(0..TILE)), [!0 << 8, !0, !0, !0 >> 8]);
    }
}
