//! The layout of a window, and its upper and lower halves.
//!
//! Often all that has changed in a window is near its top or its bottom. With vectors of fewer than
//! 16 lanes, a pass can then skip the other half.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::backend::cpu::plane::{LANES, Plane};

/// The depth of the halo, and so the generations in a pass. Periods 1, 2, 3 and 6 divide it.
pub const PASS_GENERATIONS: usize = 6;
pub const WINDOW_SIDE: usize = 64;
pub const CHUNK_SIDE: usize = WINDOW_SIDE - 2 * PASS_GENERATIONS;

pub const BAND_ROWS: usize = WINDOW_SIDE / LANES;
/// The distance from one chunk to the next, in the bits of a word going east, and in lanes going
/// south.
pub const BITS_PER_CHUNK_WIDTH: u32 = CHUNK_SIDE as u32 / 2;
pub const LANES_PER_CHUNK_HEIGHT: usize = CHUNK_SIDE / BAND_ROWS;

pub const INTERIOR_COLUMNS_MASK: u32 = ((1 << BITS_PER_CHUNK_WIDTH) - 1) << (PASS_GENERATIONS / 2);
/// A mask for one word of each row, which keeps the chunk's own cells and clears the halo.
pub static INTERIOR_MASK: [u32; WINDOW_SIDE] =
    interior_mask_of_rows(PASS_GENERATIONS..PASS_GENERATIONS + CHUNK_SIDE);

const fn interior_mask_of_rows(rows: Range<usize>) -> [u32; WINDOW_SIDE] {
    let (mut words, mut y) = ([0; WINDOW_SIDE], rows.start);
    while y < rows.end {
        words[index_of_row(y)] = INTERIOR_COLUMNS_MASK;
        y += 1;
    }
    words
}

/// The index of row `y` in a column of a window.
pub const fn index_of_row(y: usize) -> usize {
    y % BAND_ROWS * LANES + y / BAND_ROWS
}

/// A chunk with its halo.
#[derive(Clone, Copy, Zeroable)]
pub struct Window {
    /// The cells at an even generation and at an odd one.
    pub(super) planes: [Plane<2, WINDOW_SIDE>; 2],
    pub(super) halves: AwakeHalves,
}

/// If all the changes are within this many lanes of the window's top or bottom, only that half has to
/// be stepped. In a pass they spread no nearer to the middle than `PASS_GENERATIONS` rows, so the rows that they
/// reach do not depend on the other half.
pub const LANES_NEAR_TOP_OR_BOTTOM: usize = (WINDOW_SIDE / 2 - 2 * PASS_GENERATIONS) / BAND_ROWS;

/// The halves that a pass has to step.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
pub struct AwakeHalves {
    pub upper: bool,
    pub lower: bool,
}

impl AwakeHalves {
    #[inline(always)]
    pub(super) fn lanes_to_step(self) -> Range<usize> {
        (if self.upper { 0 } else { LANES / 2 })..(if self.lower { LANES } else { LANES / 2 })
    }

    /// A mask of the cells that are exact after only these halves have been stepped. The other cells
    /// cannot have changed.
    #[inline(always)]
    pub(super) fn mask_of_stepped_cells(self) -> &'static [u32; WINDOW_SIDE] {
        static UPPER_HALF_MASK: [u32; WINDOW_SIDE] =
            interior_mask_of_rows(PASS_GENERATIONS..WINDOW_SIDE / 2 - PASS_GENERATIONS);
        static LOWER_HALF_MASK: [u32; WINDOW_SIDE] = interior_mask_of_rows(
            WINDOW_SIDE / 2 + PASS_GENERATIONS..PASS_GENERATIONS + CHUNK_SIDE,
        );
        [&UPPER_HALF_MASK, &LOWER_HALF_MASK, &INTERIOR_MASK]
            [usize::from(self.lower) + usize::from(self.upper & self.lower)]
    }
}
