//! Three-input gates on vectors, and the row sums that circuits start from.

use std::cell::Cell;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use super::plane::{Column, LANES, Plane};
use crate::rule::circuit::{MAJORITY, PARITY};

/// One word of the same row of every band.
#[repr(C, align(64))]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Line(pub [u32; LANES]);

/// Applies a gate to three columns of lines, each given by its start, and stores it in a fourth.
pub type GateLoop<S> = fn(S, &mut [Line], [usize; 3], Range<usize>);

// Defines `formula` and `loop_for`.
include!(concat!(env!("OUT_DIR"), "/gates.rs"));

/// Bit `a + 2b + 4c` of `TABLE`, for each bit of the inputs.
#[inline(always)]
#[cfg_attr(
    not(target_arch = "x86_64"),
    allow(unused_variables, reason = "only AVX-512 needs `simd`")
)]
pub fn gate<S: Simd, const TABLE: i32>(simd: S, a: S::u32s, b: S::u32s, c: S::u32s) -> S::u32s {
    // Left to fuse formulas by itself, the compiler uses about twice as many instructions.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        let load =
            |words: S::u32s| fearless_simd::u32x16::from_slice(avx512, words.as_slice()).into();
        // SAFETY: holding an `Avx512` token proves that this CPU has the instruction.
        let result = unsafe {
            std::arch::x86_64::_mm512_ternarylogic_epi32::<TABLE>(load(c), load(b), load(a))
        };
        return S::u32s::from_slice(
            simd,
            fearless_simd::u32x16::simd_from(avx512, result).as_slice(),
        );
    }
    formula::<S, TABLE>(a, b, c)
}

fn gate_loop<S: Simd, const TABLE: i32>(
    simd: S,
    lines: &mut [Line],
    [a, b, c]: [usize; 3],
    output: Range<usize>,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            // The output may be one of the inputs.
            let lines = Cell::from_mut(lines).as_slice_of_cells();
            let output = &lines[output];
            // With `map`, the compiler would make three more functions for each of hundreds of gates.
            let rows = output.len();
            let inputs = [&lines[a..][..rows], &lines[b..][..rows], &lines[c..][..rows]];
            for (row, output) in output.iter().enumerate() {
                let mut result = Line([0; LANES]);
                for lane in (0..LANES).step_by(S::u32s::LEN) {
                    let load = |input: usize| {
                        S::u32s::from_slice(
                            simd,
                            &inputs[input][row].get().0[lane..][..S::u32s::LEN],
                        )
                    };
                    gate::<S, TABLE>(simd, load(0), load(1), load(2))
                        .store_slice(&mut result.0[lane..][..S::u32s::LEN]);
                }
                output.set(result);
            }
        },
    );
}

/// Cells with their neighbours in the row, and the two bits of each such trio's sum.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "Life's circuit, a debug build's only one, reads no `west` or `east`")]
pub struct Trio<S: Simd> {
    pub west: S::u32s,
    pub centre: S::u32s,
    pub east: S::u32s,
    pub ones: S::u32s,
    pub twos: S::u32s,
}

impl<S: Simd> Trio<S> {
    #[inline(always)]
    pub fn new(simd: S, west: S::u32s, centre: S::u32s, east: S::u32s) -> Self {
        let ones = gate::<S, { PARITY as i32 }>(simd, west, centre, east);
        let twos = gate::<S, { MAJORITY as i32 }>(simd, west, centre, east);
        Self { west, centre, east, ones, twos }
    }
}

/// A column and those beside it. A row's first and last words wrap round, with a shift of one bit.
pub struct Columns<'a, const ROWS: usize, const WEST_SHIFT: u32, const EAST_SHIFT: u32>(
    [&'a Column<ROWS>; 3],
);

impl<'a, const ROWS: usize, const WEST_SHIFT: u32, const EAST_SHIFT: u32>
    Columns<'a, ROWS, WEST_SHIFT, EAST_SHIFT>
{
    #[inline(always)]
    pub fn around<const WIDTH: usize>(plane: &'a Plane<WIDTH, ROWS>, word: usize) -> Self {
        Self([&plane.0[(word + WIDTH - 1) % WIDTH], &plane.0[word], &plane.0[(word + 1) % WIDTH]])
    }

    /// The trios of one vector, which starts at index `at` of the column.
    #[inline(always)]
    pub fn trio<S: Simd>(&self, simd: S, at: usize) -> Trio<S> {
        let west = S::u32s::from_slice(simd, &self.0[0].0[at..][..S::u32s::LEN]) << WEST_SHIFT;
        let centre = S::u32s::from_slice(simd, &self.0[1].0[at..][..S::u32s::LEN]);
        let east = S::u32s::from_slice(simd, &self.0[2].0[at..][..S::u32s::LEN]) >> EAST_SHIFT;
        Trio::new(simd, west, centre, east)
    }
}
