//! A pass that keeps its window in registers throughout, for the rules whose circuits are compiled in.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::super::compiled::{Compiled, FromCircuit};
use super::super::gate::Trio;
use super::{BAND_ROWS, LANES, PASS, Window};

#[derive(Clone, Copy)]
pub struct WholePass(pub fn(Level, &mut [Window]));

/// The even and the odd cells of one row of each band.
type Row = [[u32; LANES]; 2];

impl FromCircuit for WholePass {
    fn of<C: Compiled>() -> Self {
        Self(|level, windows| dispatch!(level, simd => run::<_, C>(simd, windows)))
    }
}

#[inline(always)]
fn run<S: Simd, C: Compiled>(simd: S, windows: &mut [Window]) {
    for Window([plane, _]) in windows {
        let mut rows = [Row::default(); BAND_ROWS];
        for (word, column) in plane.0.iter().enumerate() {
            for (row, lanes) in rows.iter_mut().zip(column.0.as_chunks().0) {
                row[word] = *lanes;
            }
        }
        for _ in 0..PASS {
            rows = generation::<S, C>(simd, &rows);
        }
        for (word, column) in plane.0.iter_mut().enumerate() {
            for (row, lanes) in rows.iter().zip(column.0.as_chunks_mut().0) {
                *lanes = row[word];
            }
        }
    }
}

#[inline(always)]
fn generation<S: Simd, C: Compiled>(simd: S, rows: &[Row; BAND_ROWS]) -> [Row; BAND_ROWS] {
    // The outermost lanes get each other's rows, which spoils only the halo.
    let [mut before, mut after] = [Row::default(); 2];
    for word in 0..2 {
        let first = u32x16::from_slice(simd, &rows[0][word]);
        let last = u32x16::from_slice(simd, &rows[BAND_ROWS - 1][word]);
        before[word] = last.slide::<{ LANES - 1 }>(last).to_array();
        after[word] = first.slide::<1>(first).to_array();
    }
    let mut next = [Row::default(); BAND_ROWS];
    for part in 0..LANES / S::u32s::LEN {
        let lane = part * S::u32s::LEN;
        for word in 0..2 {
            let mut above = trio(simd, &before, word, lane);
            let mut middle = trio(simd, &rows[0], word, lane);
            for (y, row) in next.iter_mut().enumerate() {
                let below = trio(simd, rows.get(y + 1).unwrap_or(&after), word, lane);
                C::next_cells(simd, above, middle, below)
                    .store_slice(&mut row[word][lane..][..S::u32s::LEN]);
                (above, middle) = (middle, below);
            }
        }
    }
    next
}

#[inline(always)]
fn trio<S: Simd>(simd: S, row: &Row, word: usize, lane: usize) -> Trio<S> {
    let even = S::u32s::from_slice(simd, &row[0][lane..][..S::u32s::LEN]);
    let odd = S::u32s::from_slice(simd, &row[1][lane..][..S::u32s::LEN]);
    if word == 0 {
        Trio::new(simd, odd << 1, even, odd)
    } else {
        Trio::new(simd, even, odd, even >> 1)
    }
}
