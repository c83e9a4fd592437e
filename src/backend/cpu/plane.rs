//! How the CPU engine lays out a tile and its halo.
//!
//! A *plane* holds one bit for each of 256 by 256 cells. Its rows are cut into 16 *bands* of 16 rows,
//! and each lane of a vector works on one band. So a vector holds the same word of the same row of
//! every band. A cell's neighbours above and below are then at the same bit of the previous and the
//! next vector, and its west and east neighbours are at the same bit of the previous and the next
//! word.

use std::array;

use bytemuck::Zeroable;
use fearless_simd::{prelude::*, u32x16};

use crate::backend::{Activity, PassPopulations};
use crate::geometry::tile::{self, Extent, HALO, Row, TileRows};

pub const LANES: usize = 16;
pub const BAND_ROWS: usize = 16;
pub const WORDS_PER_ROW: usize = 8;
pub const TILE_ROWS: usize = BAND_ROWS * LANES;

/// One word of each row.
#[repr(C, align(64))]
#[derive(Clone, Copy, Zeroable)]
pub struct Column<const ROWS: usize = TILE_ROWS>(pub [u32; ROWS]);

impl Column {
    /// The index of a row's word in the column. Rows are counted from the top of the halo.
    #[inline(always)]
    pub fn index(row: u32) -> usize {
        (row as usize % BAND_ROWS) * LANES + row as usize / BAND_ROWS % LANES
    }
}

impl<const ROWS: usize> Column<ROWS> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, band_row: usize) -> u32x16<S> {
        u32x16::from_slice(simd, &self.0[band_row * LANES..][..LANES])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, band_row: usize, words: u32x16<S>) {
        words.store_slice(&mut self.0[band_row * LANES..][..LANES]);
    }
}

/// The index, in a column of `rows` rows, of the vector that holds row `band_row` of every band.
///
/// `band_row` may lie outside the band. Row -1 of a band is the last row of the band in the previous
/// lane, so the vector for it starts one word early, and the vector for the row after the last starts
/// one word late. The first and last lanes then read wrong rows, but that spoils only the halo.
#[inline(always)]
pub const fn start_of_band_row(rows: usize, band_row: isize) -> isize {
    let band_rows = (rows / LANES) as isize;
    band_row.rem_euclid(band_rows) * LANES as isize + band_row.div_euclid(band_rows)
}

/// A tile with its halo. The kernels also run smaller planes, which have fewer words to a row and
/// fewer rows to a band.
#[repr(C)]
#[derive(Clone, Copy, Zeroable)]
pub struct Plane<const WIDTH: usize = WORDS_PER_ROW, const ROWS: usize = TILE_ROWS>(
    pub [Column<ROWS>; WIDTH],
);

impl Plane {
    #[inline(always)]
    pub fn row(&self, row: u32) -> Row {
        array::from_fn(|word| self.0[word].0[Column::index(row)])
    }

    #[inline(always)]
    pub fn set_row(&mut self, row: u32, words: Row) {
        for (column, word) in self.0.iter_mut().zip(words) {
            column.0[Column::index(row)] = word;
        }
    }

    /// Replaces each word with what `combined` makes of it and the same word of `other`.
    #[inline(always)]
    pub fn combine(&mut self, other: &Self, combined: impl Fn(u32, u32) -> u32) {
        for (column, others) in self.0.iter_mut().zip(&other.0) {
            column
                .0
                .iter_mut()
                .zip(others.0)
                .for_each(|(word, other)| *word = combined(*word, other));
        }
    }

    pub fn tile_rows(&self) -> TileRows {
        array::from_fn(|y| self.row(HALO + y as u32))
    }
}

#[derive(Clone, Copy, Zeroable)]
pub struct Tile {
    /// Between passes the halo is all dead.
    pub cells: Plane,
    pub activity: Activity,
    /// What the last pass that counted the tile's cells found.
    pub populations: PassPopulations,
}

impl Tile {
    /// Clears the cells that are set in `other`. `activity` is kept, so it may cover too much.
    pub fn without(mut self, other: &Self) -> Self {
        self.cells.combine(&other.cells, |own, others| own & !others);
        self
    }
}

/// A copy of a tile's outer eight cells on every side, from which its neighbours fill their halos.
#[derive(Clone, Copy, Zeroable)]
pub struct Rim {
    /// Each row's first eight cells in the low byte, and its last eight in the next.
    pub side_columns: Column,
    pub top: [RimRow; HALO as usize],
    pub bottom: [RimRow; HALO as usize],
}

#[derive(Clone, Copy, Zeroable)]
pub struct RimRow {
    pub cells: Row,
    pub side_cells: u32,
}

impl Rim {
    pub const EMPTY: Self = {
        let rows = [RimRow { cells: [0; _], side_cells: 0 }; _];
        Self { side_columns: Column([0; _]), top: rows, bottom: rows }
    };

    /// Copies the outer cells of a tile of this size from `cells`.
    #[inline(always)]
    pub fn copy_from_tile<S: Simd>(&mut self, simd: S, cells: &Plane, width: u32, height: u32) {
        for band_row in 0..BAND_ROWS {
            let mut sides = u32x16::splat(simd, 0);
            for (word, column) in cells.0.iter().enumerate() {
                let words = column.load(simd, band_row);
                sides |= move_bit(words, 1, word as u32);
                sides |= move_bit(
                    words,
                    tile::first_bit_at_or_after(word, width),
                    8 + index_among_eight_cells(word, width),
                );
            }
            self.side_columns.store(band_row, sides);
        }
        for i in 0..HALO {
            let rim_row = |row| RimRow {
                cells: cells.row(row),
                side_cells: self.side_columns.0[Column::index(row)],
            };
            (self.top[i as usize], self.bottom[i as usize]) =
                (rim_row(HALO + i), rim_row(height + i));
        }
    }
}

/// Any eight cells in a row lie in eight different words. Of the eight that start at `position`, this
/// gives the index of the one that lies in `word`.
#[inline(always)]
pub fn index_among_eight_cells(word: usize, position: u32) -> u32 {
    (word as u32).wrapping_sub(position) % 8
}

/// Moves bit `from` of each word to bit `to`, and clears the other bits.
#[inline(always)]
pub fn move_bit<S: Simd>(words: u32x16<S>, from: u32, to: u32) -> u32x16<S> {
    let moved = if from > to { words >> (from - to) } else { words << (to - from) };
    moved & (1 << to)
}

/// Collects the `Extent` of the set bits of a plane's vectors.
pub struct ExtentFinder<S: Simd> {
    /// The upper and the lower eight rows of each band.
    upper_and_lower_bits: [u32x16<S>; 2],
}

impl<S: Simd> ExtentFinder<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { upper_and_lower_bits: [u32x16::splat(simd, 0); 2] }
    }

    #[inline(always)]
    pub fn add(&mut self, band_row: usize, words: u32x16<S>) {
        if band_row < BAND_ROWS / 2 {
            self.upper_and_lower_bits[0] |= words
        } else {
            self.upper_and_lower_bits[1] |= words
        }
    }

    #[inline(always)]
    pub fn extent(&self) -> Extent {
        let [upper, lower] = self.upper_and_lower_bits.map(|half| half.to_array());
        let (mut columns, mut rows) = (0, 0);
        for lane in 0..LANES {
            columns |= upper[lane] | lower[lane];
            rows |= (u32::from(upper[lane] != 0) | u32::from(lower[lane] != 0) << 1) << (2 * lane);
        }
        // Bit 0 of both masks stands for the halo, so it is dropped.
        Extent { columns: columns >> 1, rows: rows >> 1 }
    }
}
