//! Covers the cells that a pass has changed by a few rectangles, each of which fits one window.

use super::bitmap::low_bits;
use crate::backend::cpu::chunk::PASS_GENERATIONS;
use crate::backend::cpu::chunk::grid::indices_of_set_bits;

pub const PASS: i32 = PASS_GENERATIONS as i32;
/// The greatest height of a region. The rows that it can change then have one bit each in a word.
pub const MAX_HEIGHT: i32 = 64 - 2 * PASS;
/// A region of this width fits a window wherever it lies. In some places, a wider one does too.
pub const WIDTH_THAT_ALWAYS_FITS: i32 = 64 - 4 * PASS - 7;

/// A rectangle of the arena. `right` and `bottom` are the first column and row outside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Region {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Region {
    /// The union of this and any region is that region.
    pub const NONE: Self = Self { left: i32::MAX / 2, top: i32::MAX / 2, right: 0, bottom: 0 };

    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    #[inline(always)]
    pub fn grown(self, margin: i32) -> Self {
        let Self { left, top, right, bottom } = self;
        Self {
            left: left - margin,
            top: top - margin,
            right: right + margin,
            bottom: bottom + margin,
        }
    }

    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self {
            left,
            top,
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The first column of the window for this region. A change spreads by `PASS` cells in a pass,
    /// and those depend on as many more.
    #[inline(always)]
    pub fn window_left(self) -> i32 {
        (self.left - 2 * PASS) & !7
    }

    fn is_too_wide(self) -> bool {
        self.right + 2 * PASS > self.window_left() + 64
    }

    fn is_too_high(self) -> bool {
        self.bottom - self.top > MAX_HEIGHT
    }

    /// Cuts the region into pieces of at most this `width` and `height`.
    pub fn pieces(self, width: i32, height: i32) -> impl Iterator<Item = Self> {
        (self.top..self.bottom).step_by(height as usize).flat_map(move |top| {
            let bottom = self.bottom.min(top + height);
            let piece = move |left| Self { left, top, right: self.right.min(left + width), bottom };
            (self.left..self.right).step_by(width as usize).map(piece)
        })
    }

    /// Adds this region to `regions`. If it can share a window with one of them, the two are joined.
    #[inline(always)]
    pub fn join_or_add_to(self, regions: &mut Vec<Self>) {
        for other in &mut *regions {
            let both = other.union(self);
            if !(both.is_too_wide() | both.is_too_high()) {
                return *other = both;
            }
        }
        regions.push(self);
    }
}

/// The changed cells in a square of 64 by 64.
#[derive(Clone)]
pub struct Changes {
    pub left: i32,
    pub top: i32,
    /// The changed cells of each row. Only the rows in `rows` are up to date.
    pub by_row: [u64; 64],
    /// A bit for each row, and for each column, that has a changed cell.
    pub rows: u64,
    pub columns: u64,
}

impl Changes {
    pub const NONE: Self = Self { left: 0, top: 0, by_row: [0; 64], rows: 0, columns: 0 };

    pub fn count(&self) -> u32 {
        indices_of_set_bits(self.rows).map(|row| self.by_row[row].count_ones()).sum()
    }

    /// Calls `visit` with regions that cover the changes, and that each fit a window. If
    /// `cuts_at_gaps`, changes that lie apart get separate regions even if they would fit one.
    #[inline(always)]
    pub fn cover(&self, cuts_at_gaps: bool, visit: &mut impl FnMut(Region)) {
        if self.rows == 0 {
            return;
        }
        let region = self.bounds(self.rows, self.columns);
        if cuts_at_gaps | region.is_too_high() | region.is_too_wide() {
            self.cover_part(self.rows, self.columns, cuts_at_gaps, visit);
        } else {
            visit(region);
        }
    }

    /// The rectangle round these `rows` and `columns`.
    #[inline(always)]
    fn bounds(&self, rows: u64, columns: u64) -> Region {
        let span = |bits: u64, start| {
            (start + bits.trailing_zeros() as i32, start + 64 - bits.leading_zeros() as i32)
        };
        let ((left, right), (top, bottom)) = (span(columns, self.left), span(rows, self.top));
        Region { left, top, right, bottom }
    }

    /// Like `cover`, for the changes in these `rows` and `columns`, each of which has some.
    fn cover_part(
        &self,
        rows: u64,
        columns: u64,
        cuts_at_gaps: bool,
        visit: &mut impl FnMut(Region),
    ) {
        let region = self.bounds(rows, columns);
        let halves = if region.is_too_high() || cuts_at_gaps && has_wide_gap(rows) {
            cut_in_two(rows).map(|half| (half, columns))
        } else if region.is_too_wide() || cuts_at_gaps && has_wide_gap(columns) {
            cut_in_two(columns).map(|half| (rows, half))
        } else {
            return visit(region);
        };
        for (allowed_rows, allowed_columns) in halves {
            let (mut rows, mut columns) = (0, 0);
            for row in indices_of_set_bits(allowed_rows) {
                let changed = self.by_row[row % 64] & allowed_columns;
                rows |= u64::from(changed != 0) << row;
                columns |= changed;
            }
            self.cover_part(rows, columns, cuts_at_gaps, visit);
        }
    }
}

/// The zeros of `bits` that lie between two ones.
fn gaps(bits: u64) -> u64 {
    !bits & u64::MAX << bits.trailing_zeros() & u64::MAX >> bits.leading_zeros()
}

/// Whether three zeros in a row lie between the ones of `bits`.
fn has_wide_gap(bits: u64) -> bool {
    [1, 1].into_iter().fold(gaps(bits), |starts, shift| starts & starts >> shift) != 0
}

/// Shares out the ones of `bits`, on either side of their widest gap, or else of their middle.
fn cut_in_two(bits: u64) -> [u64; 2] {
    let mut starts = gaps(bits);
    while starts & starts >> 1 != 0 {
        starts &= starts >> 1;
    }
    let middle = (bits.trailing_zeros() + 64 - bits.leading_zeros()) / 2;
    let low = low_bits(if starts == 0 { middle } else { starts.trailing_zeros() } as i32);
    [bits & low, bits & !low]
}
