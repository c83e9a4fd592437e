//! A coarse map of where a chunk's cells are. Making it while the cells are stored costs almost
//! nothing.

use std::ops::Range;

use super::window::{
    BAND_ROWS, INTERIOR_COLUMNS_MASK, LANES_NEAR_TOP_OR_BOTTOM, LANES_PER_CHUNK_HEIGHT,
    PASS_GENERATIONS,
};
use crate::backend::cpu::plane::LANES;

/// The bits that lie in the halo of the chunk to the west, and to the east.
const WEST_EDGE_MASK: u32 =
    INTERIOR_COLUMNS_MASK & !(INTERIOR_COLUMNS_MASK << (PASS_GENERATIONS / 2));
const EAST_EDGE_MASK: u32 =
    INTERIOR_COLUMNS_MASK & !(INTERIOR_COLUMNS_MASK >> (PASS_GENERATIONS / 2));

/// Roughly where some of a chunk's cells are: a bit for each block two cells wide and four high.
#[repr(align(64))]
#[derive(Clone, Copy, Default)]
pub struct ChunkFootprint(pub(super) [u32; LANES]);

/// The chunks that a change wakes, among the changed chunk and its eight neighbours. Each field has a
/// bit for each of the nine, in reading order, which says whether that chunk must step that half.
#[derive(Clone, Copy)]
pub struct ChunksToWake {
    pub upper_halves: u32,
    pub lower_halves: u32,
}

impl ChunkFootprint {
    #[inline(always)]
    fn occupied_columns(&self) -> u32 {
        self.0.iter().fold(0, |all, lane| all | lane)
    }

    pub fn is_empty(&self) -> bool {
        self.occupied_columns() == 0
    }

    /// The halves of the nearby chunks that a change to these cells would affect.
    #[inline(always)]
    pub fn chunks_to_wake(&self) -> ChunksToWake {
        let across = |bits: u32| {
            u32::from(bits & WEST_EDGE_MASK != 0)
                | u32::from(bits != 0) << 1
                | u32::from(bits & EAST_EDGE_MASK != 0) << 2
        };
        // These two pairs of lanes hold the rows in the halos of the chunks above and below.
        let (top, bottom) = (
            self.0[1] | self.0[2],
            self.0[LANES_PER_CHUNK_HEIGHT] | self.0[LANES_PER_CHUNK_HEIGHT + 1],
        );
        let columns = |lanes: &[u32]| lanes.iter().fold(0, |all, lane| all | lane);
        ChunksToWake {
            upper_halves: across(columns(&self.0[..LANES - LANES_NEAR_TOP_OR_BOTTOM])) << 3
                | across(bottom) << 6,
            lower_halves: across(top) | across(columns(&self.0[LANES_NEAR_TOP_OR_BOTTOM..])) << 3,
        }
    }

    /// The ranges of the window's columns and rows that enclose the cells, if there are any.
    pub fn bounds(&self) -> Option<[Range<usize>; 2]> {
        let (columns, has_cells) = (self.occupied_columns(), |lane: &u32| *lane != 0);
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
