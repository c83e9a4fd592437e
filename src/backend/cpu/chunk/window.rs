//! The layout of a window, and its upper and lower halves.
//!
//! Often all that has changed in a window is near its top or its bottom. With vectors of fewer than
//! 16 lanes, a pass can then skip the other half.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::backend::cpu::plane::{LANES, Plane};

/// The depth of the halo, and so the generations in a pass. Periods 1, 2, 3 and 6 divide it.
pub const PASS: usize = 6;
pub const WINDOW: usize = 64;
pub const SIDE: usize = WINDOW - 2 * PASS;

pub const BAND_ROWS: usize = WINDOW / LANES;
/// The distance from one chunk to the next, in the bits of a word going east, and in lanes going
/// south.
pub const BITS_ACROSS: u32 = SIDE as u32 / 2;
pub const LANES_DOWN: usize = SIDE / BAND_ROWS;

pub const OWN_BITS: u32 = ((1 << BITS_ACROSS) - 1) << (PASS / 2);
/// A mask for one word of each row, which keeps the chunk's own cells and clears the halo.
pub static OWN_CELLS: [u32; WINDOW] = own_cells_in(PASS..PASS + SIDE);

const fn own_cells_in(rows: Range<usize>) -> [u32; WINDOW] {
    let (mut words, mut y) = ([0; WINDOW], rows.start);
    while y < rows.end {
        words[index(y)] = OWN_BITS;
        y += 1;
    }
    words
}

/// The index of row `y` in a column of a window.
pub const fn index(y: usize) -> usize {
    y % BAND_ROWS * LANES + y / BAND_ROWS
}

/// A chunk with its halo.
#[derive(Clone, Copy, Zeroable)]
pub struct Window {
    /// The cells at an even generation and at an odd one.
    pub(super) planes: [Plane<2, WINDOW>; 2],
    pub(super) halves: Halves,
}

/// If all the changes are within this many lanes of the window's top or bottom, only that half has to
/// be stepped. In a pass they spread no nearer to the middle than `PASS` rows, so the rows that they
/// reach do not depend on the other half.
pub const END_LANES: usize = (WINDOW / 2 - 2 * PASS) / BAND_ROWS;

/// The halves that a pass has to step.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
pub struct Halves {
    pub upper: bool,
    pub lower: bool,
}

impl Halves {
    #[inline(always)]
    pub(super) fn lanes(self) -> Range<usize> {
        (if self.upper { 0 } else { LANES / 2 })..(if self.lower { LANES } else { LANES / 2 })
    }

    /// A mask of the cells that are exact after only these halves have been stepped. The other cells
    /// cannot have changed.
    #[inline(always)]
    pub(super) fn stepped_cells(self) -> &'static [u32; WINDOW] {
        static UPPER: [u32; WINDOW] = own_cells_in(PASS..WINDOW / 2 - PASS);
        static LOWER: [u32; WINDOW] = own_cells_in(WINDOW / 2 + PASS..PASS + SIDE);
        [&UPPER, &LOWER, &OWN_CELLS][usize::from(self.lower) + usize::from(self.upper & self.lower)]
    }
}
