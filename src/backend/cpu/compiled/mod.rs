//! The rules whose circuits are compiled into the program, and the kernel that steps a plane by them.
//!
//! Life is always compiled in. Where there is no JIT, as in a browser, the other named rules are too.

#[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod named;

use fearless_simd::{Level, dispatch, prelude::*};

use super::gate::{Trio, gate};
use super::plane::{Column, LANES, Plane, start_of_band_row};
use crate::rule::table::Table;

pub trait CompiledRule {
    /// The next generation of a vector of cells, from the rows above it, through it and below it.
    fn next_cells<S: Simd>(simd: S, rows: [Trio<S>; 3]) -> S::u32s;
}

/// A kernel of which the compiler makes one copy for each `CompiledRule`.
pub trait CompiledKernel {
    fn for_rule<R: CompiledRule>() -> Self;
}

/// The kernel `K` for the rule with this table, if that rule is compiled in.
pub fn kernel_for_table<K: CompiledKernel>(table: Table) -> Option<K> {
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    if let Some(kernel) = named::find(table) {
        return Some(kernel);
    }
    (table == Table::life()).then(K::for_rule::<Life>)
}

struct Life;

impl CompiledRule for Life {
    /// These are the six gates of `LIFE` in `rule/circuit/mod.rs`.
    #[inline(always)]
    fn next_cells<S: Simd>(simd: S, [above, middle, below]: [Trio<S>; 3]) -> S::u32s {
        let (ones0, ones1, ones2) = (above.ones, middle.ones, below.ones);
        let (twos0, twos1, twos2, cell) = (above.twos, middle.twos, below.twos, middle.centre);
        let is_odd = gate!(simd, ones0, ones1, ones2 => (ones1 ^ ones2) ^ ones0);
        let a = gate!(simd, ones0, ones1, ones2 => (ones1 ^ ones2) | (ones0 ^ ones2));
        let b = gate!(simd, ones2, twos0, twos2 => (twos0 ^ twos2) & ones2);
        let c = gate!(simd, b, twos1, a => twos1 ^ ((b & twos1) | a));
        let dies = gate!(simd, c, twos0, twos2 => (twos0 ^ twos2) ^ (c | (twos0 & twos2)));
        gate!(simd, dies, is_odd, cell => !dies & (is_odd | cell))
    }
}

/// Writes into the second plane the generation after the first.
pub type PlaneKernel<const WIDTH: usize, const ROWS: usize> =
    fn(Level, &Plane<WIDTH, ROWS>, &mut Plane<WIDTH, ROWS>);

impl<const WIDTH: usize, const ROWS: usize> CompiledKernel for PlaneKernel<WIDTH, ROWS> {
    fn for_rule<R: CompiledRule>() -> Self {
        |level, from, to| dispatch!(level, simd => step_plane::<_, R, WIDTH, ROWS>(simd, from, to))
    }
}

#[inline(always)]
fn step_plane<S: Simd, R: CompiledRule, const WIDTH: usize, const ROWS: usize>(
    simd: S,
    Plane(from): &Plane<WIDTH, ROWS>,
    Plane(to): &mut Plane<WIDTH, ROWS>,
) {
    let around =
        |word: usize| [&from[(word + WIDTH - 1) % WIDTH], &from[word], &from[(word + 1) % WIDTH]];
    // The word before a row's first is its last, shifted by one bit, and likewise the other way round.
    step_column::<S, R, ROWS>(simd, around(0), [1, 0], &mut to[0]);
    for (word, to) in (1..).zip(&mut to[1..WIDTH - 1]) {
        step_column::<S, R, ROWS>(simd, around(word), [0, 0], to);
    }
    step_column::<S, R, ROWS>(simd, around(WIDTH - 1), [0, 1], &mut to[WIDTH - 1]);
}

/// Steps the middle one of three columns from top to bottom, so that each row's sums serve three rows
/// of output from registers. The words of the west and east columns are first shifted by `shifts`.
#[inline(always)]
fn step_column<S: Simd, R: CompiledRule, const ROWS: usize>(
    simd: S,
    from: [&Column<ROWS>; 3],
    shifts: [u32; 2],
    to: &mut Column<ROWS>,
) {
    const { assert!(ROWS / LANES % 3 == 1) };
    for part in 0..LANES / S::u32s::LEN {
        let lane = part * S::u32s::LEN;
        let mut above = load_trio(simd, from, shifts, start_of_band_row(ROWS, -1) as usize + lane);
        let mut middle = load_trio(simd, from, shifts, lane);
        // Unrolled by three rows, the trios return to their registers without any moves.
        for three in 0..ROWS / LANES / 3 {
            for row in [0, 1, 2].map(|row| 3 * three + row) {
                let below = load_trio(simd, from, shifts, (row + 1) * LANES + lane);
                R::next_cells(simd, [above, middle, below])
                    .store_slice(&mut to.0[row * LANES + lane..][..S::u32s::LEN]);
                (above, middle) = (middle, below);
            }
        }
        let below = load_trio(
            simd,
            from,
            shifts,
            start_of_band_row(ROWS, (ROWS / LANES) as isize) as usize + lane,
        );
        R::next_cells(simd, [above, middle, below])
            .store_slice(&mut to.0[ROWS - LANES + lane..][..S::u32s::LEN]);
    }
}

/// The `Trio` of the vector that starts at index `at` of the middle column.
#[inline(always)]
fn load_trio<S: Simd, const ROWS: usize>(
    simd: S,
    [west, centre, east]: [&Column<ROWS>; 3],
    [west_shift, east_shift]: [u32; 2],
    at: usize,
) -> Trio<S> {
    let west = S::u32s::from_slice(simd, &west.0[at..][..S::u32s::LEN]) << west_shift;
    let centre = S::u32s::from_slice(simd, &centre.0[at..][..S::u32s::LEN]);
    let east = S::u32s::from_slice(simd, &east.0[at..][..S::u32s::LEN]) >> east_shift;
    Trio::new(simd, west, centre, east)
}
