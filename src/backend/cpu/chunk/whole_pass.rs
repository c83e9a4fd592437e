//! A kernel that runs all six generations of a window's pass in one call, for the rules that are
//! compiled in.

use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch, prelude::*};

use super::super::compiled::{CompiledKernel, CompiledRule};
use super::super::gate::Trio;
use super::super::plane::{LANES, Plane};
use super::window::{BAND_ROWS, PASS_GENERATIONS, WINDOW_SIDE, Window};

#[derive(Clone, Copy)]
pub struct WholePassKernel(pub fn(Level, &mut [Window]));

/// The even and the odd cells of one row of each band.
type Row = [[u32; LANES]; 2];

impl CompiledKernel for WholePassKernel {
    fn for_rule<R: CompiledRule>() -> Self {
        Self(|level, windows| dispatch!(level, simd => run::<_, R>(simd, windows)))
    }
}

#[inline(always)]
fn run<S: Simd, R: CompiledRule>(simd: S, windows: &mut [Window]) {
    // This plane is a local variable, so that the compiler can keep as much of it in registers as
    // fits.
    let mut odd = Plane::zeroed();
    for Window { planes: [even, _], halves } in windows {
        let lanes = if S::u32s::LEN < LANES { halves.lanes_to_step() } else { 0..LANES };
        for _ in 0..PASS_GENERATIONS / 2 {
            step_one_generation::<S, R>(simd, &lanes, even, &mut odd);
            step_one_generation::<S, R>(simd, &lanes, &odd, even);
        }
    }
}

#[inline(always)]
fn step_one_generation<S: Simd, R: CompiledRule>(
    simd: S,
    lanes: &Range<usize>,
    from: &Plane<2, WINDOW_SIDE>,
    to: &mut Plane<2, WINDOW_SIDE>,
) {
    // The first and last lanes get each other's rows, which makes only the halo wrong.
    let [mut before, mut after] = [Row::default(); 2];
    for (word, column) in from.0.iter().enumerate() {
        let (first, last) = (column.load(simd, 0), column.load(simd, BAND_ROWS - 1));
        before[word] = last.slide::<{ LANES - 1 }>(last).to_array();
        after[word] = first.slide::<1>(first).to_array();
    }
    let [even, odd] = &from.0;
    for part in 0..LANES / S::u32s::LEN {
        let lane = part * S::u32s::LEN;
        if !lanes.contains(&lane) {
            continue;
        }
        let mut above = even_and_odd_trios(simd, [&before[0], &before[1]], lane);
        let mut middle = even_and_odd_trios(simd, [&even.0, &odd.0], lane);
        for y in 0..BAND_ROWS {
            let at = y * LANES + lane;
            let below = if y + 1 < BAND_ROWS {
                even_and_odd_trios(simd, [&even.0, &odd.0], at + LANES)
            } else {
                even_and_odd_trios(simd, [&after[0], &after[1]], lane)
            };
            for word in 0..2 {
                R::next_cells(simd, [above[word], middle[word], below[word]])
                    .store_slice(&mut to.0[word].0[at..][..S::u32s::LEN]);
            }
            (above, middle) = (middle, below);
        }
    }
}

/// The trios centred on the even cells and on the odd cells of the vector that starts at `at`.
#[inline(always)]
fn even_and_odd_trios<S: Simd>(simd: S, [even, odd]: [&[u32]; 2], at: usize) -> [Trio<S>; 2] {
    let even = S::u32s::from_slice(simd, &even[at..][..S::u32s::LEN]);
    let odd = S::u32s::from_slice(simd, &odd[at..][..S::u32s::LEN]);
    let round_even = Trio::new(simd, odd << 1, even, odd);
    // Both calls end with `even, odd`, so that the two sums share their first operation.
    let sums = Trio::new(simd, even >> 1, even, odd);
    [round_even, Trio { west: even, centre: odd, east: even >> 1, ..sums }]
}
