//! One generation of a plane, for the rules whose circuits the build script compiled in.

use fearless_simd::{Level, dispatch, prelude::*};

use super::gate::{ABOVE_FIRST_ROW, BELOW_LAST_ROW, Columns, Trio, gate};
use super::plane::{BAND_ROWS, Column, LANES, Plane, WORDS};
use crate::rule::table::Table;

pub type Generation = fn(Level, &Plane, &mut Plane);

trait Compiled {
    fn next_cells<S: Simd>(simd: S, above: Trio<S>, middle: Trio<S>, below: Trio<S>) -> S::u32s;
}

// Defines a `Compiled` type for each named rule, and `find`.
include!(concat!(env!("OUT_DIR"), "/circuits.rs"));

fn generation<C: Compiled>(level: Level, from: &Plane, to: &mut Plane) {
    dispatch!(level, simd => walk_columns::<_, C>(simd, from, to));
}

#[inline(always)]
fn walk_columns<S: Simd, C: Compiled>(simd: S, from: &Plane, to: &mut Plane) {
    walk::<S, C, 1, 0>(simd, &Columns::around(from, 0), &mut to.0[0]);
    for word in 1..WORDS - 1 {
        walk::<S, C, 0, 0>(simd, &Columns::around(from, word), &mut to.0[word]);
    }
    walk::<S, C, 0, 1>(simd, &Columns::around(from, WORDS - 1), &mut to.0[WORDS - 1]);
}

/// Walks down one column, so that each row's sums serve three rows of output from registers.
#[inline(always)]
fn walk<S: Simd, C: Compiled, const WEST_SHIFT: u32, const EAST_SHIFT: u32>(
    simd: S,
    from: &Columns<WEST_SHIFT, EAST_SHIFT>,
    to: &mut Column,
) {
    for part in 0..LANES / S::u32s::LEN {
        let lane = part * S::u32s::LEN;
        let mut above = from.trio(simd, ABOVE_FIRST_ROW + lane);
        let mut middle = from.trio(simd, lane);
        // In three rows each trio has had every role, so no register needs to be moved.
        for three in 0..BAND_ROWS / 3 {
            for row in [0, 1, 2].map(|row| 3 * three + row) {
                let below = from.trio(simd, (row + 1) * LANES + lane);
                store::<S>(to, row * LANES + lane, C::next_cells(simd, above, middle, below));
                (above, middle) = (middle, below);
            }
        }
        let below = from.trio(simd, BELOW_LAST_ROW + lane);
        store::<S>(to, (BAND_ROWS - 1) * LANES + lane, C::next_cells(simd, above, middle, below));
    }
}

#[inline(always)]
fn store<S: Simd>(to: &mut Column, at: usize, cells: S::u32s) {
    cells.store_slice(&mut to.0[at..][..S::u32s::LEN]);
}
