//! Steps HashLife's leaves, which are squares of 32 by 32 cells, with the same kernels as tiles.
//!
//! Four squares make a plane of 64 cells a side: two words to a row, and four rows to a band.

use std::array;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, prelude::*, u16x8, u32x16};

use super::gate::CacheLine;
use super::kernel::Kernel;
use super::plane::{LANES, Plane};
use crate::Rule;

const WORDS_PER_ROW: usize = 2;
const ROWS: usize = 2 * Square::SIDE;
const BAND_ROWS: usize = ROWS / LANES;

/// 32 by 32 cells, laid out so that four squares interleave quickly into a plane. Cell (x, y) is bit
/// `x / 2` of `self.0[x % 2 * 4 + y % 4][y / 4]`.
#[repr(C, align(64))]
#[derive(Clone, Copy, Default, Eq, Pod, Zeroable)]
pub struct Square([[u16; LANES / 2]; WORDS_PER_ROW * BAND_ROWS]);

impl PartialEq for Square {
    /// The derived method would call `memcmp`, which is slower.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let [own, others]: [&[u64; 16]; 2] = [bytemuck::cast_ref(self), bytemuck::cast_ref(other)];
        own.iter().zip(others).fold(0, |differences, (own, other)| differences | own ^ other) == 0
    }
}

/// Bit 0 of a row is its westmost cell.
pub type SquareRows = [u32; Square::SIDE];
/// The rows of four squares that have been joined into one.
pub type JoinedRows = [u64; ROWS];

impl Square {
    pub const SIDE: usize = 32;

    pub fn from_rows(rows: &SquareRows) -> Self {
        Self(array::from_fn(|vector| {
            let (word, row) = (vector / BAND_ROWS, vector % BAND_ROWS);
            array::from_fn(|band| pack_even_bits(rows[band * BAND_ROWS + row] >> word))
        }))
    }

    pub fn rows(&self) -> SquareRows {
        let word = |word: usize, y: usize| self.0[word * BAND_ROWS + y % BAND_ROWS][y / BAND_ROWS];
        array::from_fn(|y| spread_to_even_bits(word(0, y)) | spread_to_even_bits(word(1, y)) << 1)
    }

    /// Combines the cells of two squares, by calling `combined` with the same 64 cells of each.
    pub fn combine(&self, other: &Self, combined: impl Fn(u64, u64) -> u64) -> Self {
        let [own, others]: [&[u64; 16]; 2] = [self, other].map(bytemuck::cast_ref);
        bytemuck::cast::<[u64; 16], Self>(array::from_fn(|at| combined(own[at], others[at])))
    }

    pub fn population(&self) -> u64 {
        let words: &[u64; 16] = bytemuck::cast_ref(self);
        words.iter().map(|word| u64::from(word.count_ones())).sum()
    }
}

/// Packs bits 0, 2, 4 and so on side by side.
fn pack_even_bits(bits: u32) -> u16 {
    let steps = [(1, 0x3333_3333), (2, 0x0f0f_0f0f), (4, 0x00ff_00ff), (8, 0xffff)];
    steps.iter().fold(bits & 0x5555_5555, |bits, (shift, mask)| (bits | bits >> shift) & mask)
        as u16
}

/// The inverse of `pack_even_bits`.
#[inline(always)]
fn spread_to_even_bits(bits: u16) -> u32 {
    let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
    steps.iter().fold(bits.into(), |bits, (shift, mask)| (bits | bits << shift) & mask)
}

#[derive(Clone)]
pub struct SquareStepper {
    level: Level,
    /// The kernels for even and for odd generations.
    kernels: [Kernel<WORDS_PER_ROW, ROWS>; 2],
}

/// A thread's working memory.
pub struct SquareScratch {
    planes: [Plane<WORDS_PER_ROW, ROWS>; 2],
    circuit_scratch: Vec<CacheLine>,
}

impl Default for SquareScratch {
    fn default() -> Self {
        Self { planes: Zeroable::zeroed(), circuit_scratch: Vec::new() }
    }
}

impl SquareStepper {
    pub fn new(level: Level, rule: Rule) -> Self {
        Self { level, kernels: Kernel::for_even_and_odd_generations(level, rule) }
    }

    /// Joins four squares, given in reading order, steps them by at most 16 generations, and returns
    /// the square in their middle. Only the length of `generations` and whether it starts on an odd
    /// one matter.
    pub fn centre_after_stepping(
        &self,
        quarters: [&Square; 4],
        generations: std::ops::Range<usize>,
        scratch: &mut SquareScratch,
    ) -> Square {
        let plane = self.plane_after_stepping(quarters, generations, scratch);
        dispatch!(self.level, _ => centre_square(plane))
    }

    /// Joins four squares, and returns all their rows after some `generations` from an even one.
    /// The cells that are within that distance of the edge are wrong.
    pub fn rows_after_stepping(
        &self,
        quarters: [&Square; 4],
        generations: usize,
        scratch: &mut SquareScratch,
    ) -> JoinedRows {
        let plane = self.plane_after_stepping(quarters, 0..generations, scratch);
        dispatch!(self.level, _ => joined_rows(plane))
    }

    #[inline(always)]
    fn plane_after_stepping<'a>(
        &self,
        quarters: [&Square; 4],
        generations: std::ops::Range<usize>,
        scratch: &'a mut SquareScratch,
    ) -> &'a Plane<WORDS_PER_ROW, ROWS> {
        let (SquareScratch { planes, circuit_scratch }, mut current) = (scratch, 0);
        dispatch!(self.level, simd => join_quarters(simd, quarters, &mut planes[0]));
        for generation in generations {
            let kernel = &self.kernels[generation % 2];
            kernel.step_one_generation(self.level, planes, [current, 1 - current], circuit_scratch);
            current = 1 - current;
        }
        &planes[current]
    }
}

#[inline(always)]
fn join_quarters<S: Simd>(simd: S, quarters: [&Square; 4], plane: &mut Plane<WORDS_PER_ROW, ROWS>) {
    for vector in 0..WORDS_PER_ROW * BAND_ROWS {
        let [nw, ne, sw, se] = quarters.map(|it| u16x8::from_slice(simd, &it.0[vector]));
        let north = nw.zip_low(ne).combine(nw.zip_high(ne));
        let south = sw.zip_low(se).combine(sw.zip_high(se));
        let words: u32x16<S> = north.combine(south).bitcast();
        words
            .store_slice(&mut plane.0[vector / BAND_ROWS].0[vector % BAND_ROWS * LANES..][..LANES]);
    }
}

#[inline(always)]
fn centre_square(plane: &Plane<WORDS_PER_ROW, ROWS>) -> Square {
    let mut square = Square::default();
    for (vector, bands) in square.0.iter_mut().enumerate() {
        let words = &plane.0[vector / BAND_ROWS].0[vector % BAND_ROWS * LANES + LANES / 4..];
        for (band, word) in bands.iter_mut().zip(words) {
            *band = (word >> 8) as u16;
        }
    }
    square
}

#[inline(always)]
fn joined_rows(plane: &Plane<WORDS_PER_ROW, ROWS>) -> JoinedRows {
    let (mut halves, mut rows) = ([[0; ROWS]; 2], [0; ROWS]);
    for (half, shift) in halves.iter_mut().zip([0, 16]) {
        for (at, cells) in half.iter_mut().enumerate() {
            let spread = |word: usize| spread_to_even_bits((plane.0[word].0[at] >> shift) as u16);
            *cells = spread(0) | spread(1) << 1;
        }
    }
    for (y, row) in rows.iter_mut().enumerate() {
        let at = y % BAND_ROWS * LANES + y / BAND_ROWS;
        *row = u64::from(halves[0][at]) | u64::from(halves[1][at]) << 32;
    }
    rows
}
