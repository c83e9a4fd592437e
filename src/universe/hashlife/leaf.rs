//! The two formats in which a leaf holds its cells. Only this file knows them, and the rest of
//! HashLife sees rows of bits, one plane at a time.
//!
//! Under a two-state rule, leaves are large, because stepping four of them for 16 generations with
//! vector circuits is far cheaper than the hash lookups that smaller leaves would need. With more
//! states, each cell needs a slow table lookup, so it pays to reuse smaller squares.

use std::array;
use std::ops::Range;

use fearless_simd::Level;

use crate::Rule;
use crate::backend::cpu::byte_square::{self, ByteStepper};
use crate::backend::cpu::square::{Square, SquareRows, SquareScratch, SquareStepper};
use crate::backend::cpu::tree::{bits_of, bytes_of};
use crate::geometry::tile::MAX_PLANES;

#[derive(Clone, Copy)]
pub enum LeafFormat {
    /// 32 by 32 cells of a bit each, for a two-state table.
    Bits,
    /// 8 by 8 cells of a byte each.
    Bytes { planes: usize },
}

/// Selects cells by their state, for counting, hashing or reading them.
#[derive(Clone, Copy, PartialEq)]
pub enum CellFilter {
    /// The cells whose bit is set in this plane. `src/geometry/tile.rs` explains planes.
    Plane(usize),
    /// The cells in odd states, which are the live ones under a History or Super rule.
    OddStates,
}

impl CellFilter {
    /// Every cell that is not in state 0.
    pub const OCCUPIED: Self = Self::Plane(0);
    pub const COUNT: usize = MAX_PLANES + 1;

    pub fn index(self) -> usize {
        if let Self::Plane(plane) = self { plane } else { MAX_PLANES }
    }
}

impl LeafFormat {
    pub fn of(rule: Rule) -> Self {
        if rule.is_life_like() { Self::Bits } else { Self::Bytes { planes: rule.planes() } }
    }

    pub fn side(self) -> usize {
        if let Self::Bits = self { Square::SIDE } else { byte_square::SIDE }
    }

    pub fn level(self) -> u32 {
        self.side().ilog2()
    }

    pub fn planes(self) -> usize {
        if let Self::Bytes { planes } = self { planes } else { 1 }
    }

    /// The cells of `filter` in a leaf, as rows of bits. Rows and bits past the leaf's side are
    /// zero.
    #[inline]
    pub fn rows(self, square: &Square, filter: CellFilter) -> SquareRows {
        if let Self::Bits = self {
            return square.rows();
        }
        let mut rows = SquareRows::default();
        for (row, &group) in rows.iter_mut().zip(byte_square::groups(square)) {
            *row = match filter {
                CellFilter::Plane(plane) => bits_of(group, plane),
                CellFilter::OddStates => bits_of(group, 0) & !bits_of(group, 1),
            } as u32;
        }
        rows
    }

    /// Returns an edited copy of `square`. `change` is called for each plane, with the plane's
    /// number and its rows to edit.
    #[inline]
    pub fn with_edited_rows(
        self,
        square: &Square,
        mut change: impl FnMut(usize, &mut SquareRows),
    ) -> Square {
        let mut rows_of = |plane| {
            let mut rows = self.rows(square, CellFilter::Plane(plane));
            change(plane, &mut rows);
            rows
        };
        let Self::Bytes { planes } = self else { return Square::from_rows(&rows_of(0)) };
        let groups = (0..planes).fold([0; byte_square::SIDE], |groups, plane| {
            let rows = rows_of(plane);
            array::from_fn(|y| groups[y] + bytes_of(rows[y] as u8, plane))
        });
        byte_square::from_groups(|y| groups[y])
    }
}

#[derive(Clone)]
pub enum LeafStepper {
    Bits(SquareStepper),
    Bytes(Box<ByteStepper>),
}

impl LeafStepper {
    pub fn new(simd: Level, rule: Rule) -> Self {
        match LeafFormat::of(rule) {
            LeafFormat::Bits => Self::Bits(SquareStepper::new(simd, rule)),
            LeafFormat::Bytes { .. } => Self::Bytes(ByteStepper::new(simd, rule).into()),
        }
    }

    /// Steps the square that four leaves make, and returns its middle. The number of `generations`
    /// is at most half of a leaf's side.
    #[inline]
    pub fn centre_after_stepping(
        &self,
        quarters: [&Square; 4],
        generations: Range<usize>,
        scratch: &mut SquareScratch,
    ) -> Square {
        match self {
            Self::Bits(stepper) => stepper.centre_after_stepping(quarters, generations, scratch),
            Self::Bytes(stepper) => stepper.middle_after(quarters, generations.len()),
        }
    }
}
