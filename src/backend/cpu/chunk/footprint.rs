//! A coarse map of where a chunk's cells are. Making it while the cells are stored costs almost
//! nothing.

use std::ops::Range;

use super::window::{BAND_ROWS, END_LANES, LANES_DOWN, OWN_BITS, PASS};
use crate::backend::cpu::plane::LANES;

/// The bits that lie in the halo of the chunk to the west, and to the east.
const WEST_BITS: u32 = OWN_BITS & !(OWN_BITS << (PASS / 2));
const EAST_BITS: u32 = OWN_BITS & !(OWN_BITS >> (PASS / 2));

/// Roughly where some of a chunk's cells are: a bit for each block two cells wide and four high.
#[repr(align(64))]
#[derive(Clone, Copy, Default)]
pub struct Footprint(pub(super) [u32; LANES]);

/// The chunks that a change wakes, among the changed chunk and its eight neighbours. Each field has a
/// bit for each of the nine, in reading order, which says whether that chunk must step that half.
#[derive(Clone, Copy)]
pub struct ChunksToWake {
    pub upper: u32,
    pub lower: u32,
}

impl Footprint {
    #[inline(always)]
    fn columns(&self) -> u32 {
        self.0.iter().fold(0, |all, lane| all | lane)
    }

    pub fn is_empty(&self) -> bool {
        self.columns() == 0
    }

    /// The halves of the nearby chunks that a change to these cells would affect.
    #[inline(always)]
    pub fn chunks_to_wake(&self) -> ChunksToWake {
        let across = |bits: u32| {
            u32::from(bits & WEST_BITS != 0)
                | u32::from(bits != 0) << 1
                | u32::from(bits & EAST_BITS != 0) << 2
        };
        // These two pairs of lanes hold the rows in the halos of the chunks above and below.
        let (top, bottom) = (self.0[1] | self.0[2], self.0[LANES_DOWN] | self.0[LANES_DOWN + 1]);
        let columns = |lanes: &[u32]| lanes.iter().fold(0, |all, lane| all | lane);
        ChunksToWake {
            upper: across(columns(&self.0[..LANES - END_LANES])) << 3 | across(bottom) << 6,
            lower: across(top) | across(columns(&self.0[END_LANES..])) << 3,
        }
    }

    /// The ranges of the window's columns and rows that enclose the cells, if there are any.
    pub fn bounds(&self) -> Option<[Range<usize>; 2]> {
        let (columns, has_cells) = (self.columns(), |lane: &u32| *lane != 0);
        let (first, last) =
            (self.0.iter().position(has_cells)?, self.0.iter().rposition(has_cells)?);
        let across =
            2 * columns.trailing_zeros() as usize..2 * (32 - columns.leading_zeros() as usize);
        Some([across, first * BAND_ROWS..(last + 1) * BAND_ROWS])
    }

    /// Whether any of the cells may be in these columns and rows of the window.
    pub fn overlaps(&self, [across, down]: &[Range<usize>; 2]) -> bool {
        let columns = u32::MAX << (across.start / 2) & u32::MAX >> (32 - across.end.div_ceil(2));
        self.0[down.start / BAND_ROWS..down.end.div_ceil(BAND_ROWS)]
            .iter()
            .any(|lane| lane & columns != 0)
    }
}
