//! A *window* is a copy of the cells round one changed region of the arena. It is 64 cells wide, and
//! only as high as it needs to be.
//!
//! A row is one word. The rows are cut into as many bands as a vector has words, and each vector has
//! the same row of every band. So only a band's first and last rows need cells from another lane.
//!
//! The window slides down by one row in each generation. A generation therefore starts with the rows
//! that the one before finished first, and the processor can work on both at once.

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch, prelude::*};

use super::bitmap::{Bitmap, Row, first_word, low_bits};
use super::region::{Changes, MAX_HEIGHT, PASS, Region};
use crate::backend::cpu::compiled::{CompiledKernel, CompiledRule};
use crate::backend::cpu::gate::Trio;

/// A window's rows and two spare vectors fit this many words, with vectors of up to 8 words.
const MAX_WORDS: usize = (MAX_HEIGHT + 4 * PASS) as usize + 3 * 8;
/// The empty rows at the bottom of a window are counted this many at a time, without a branch.
const ROWS_TESTED_AT_ONCE: i32 = 16;

/// Which word holds each row of a window, for each number of rows in a band.
type WordIndices = [[u8; MAX_WORDS]; MAX_WORDS / 2];

const fn word_indices(lanes: usize) -> WordIndices {
    let (mut indices, mut at) = ([[0; _]; _], MAX_WORDS);
    while at < MAX_WORDS * (MAX_WORDS / 2) {
        let (band_rows, row) = (at / MAX_WORDS, at % MAX_WORDS);
        indices[band_rows][row] = (row % band_rows * lanes + row / band_rows) as u8;
        at += 1;
    }
    indices
}

#[repr(align(64))]
#[derive(Clone)]
pub struct Window {
    /// Only the first `MAX_WORDS` are used. With 256, an index of one byte needs no bounds check.
    words: [u64; 256],
    /// The number of rows in each band.
    band_rows: usize,
    /// The cells that the pass may change, and that the window gets right. After the pass, the window
    /// starts at their first row.
    result: Region,
    /// The cells that the last pass changed.
    pub changes: Changes,
}

/// Runs one pass of the cells round each of some regions, with a window for each. If it is given an
/// envelope, it leaves the cells as they are, and adds to the envelope every cell that is alive at
/// some time in the pass.
#[derive(Clone, Copy)]
pub struct WindowKernel(pub fn(Level, &[Region], &mut [Window], &mut Bitmap, Option<&mut Bitmap>));

impl CompiledKernel for WindowKernel {
    fn for_rule<R: CompiledRule>() -> Self {
        Self(
            |level, regions, windows, cells, envelope| dispatch!(level, simd => run_pass::<_, R>(simd, regions, windows, cells, envelope)),
        )
    }
}

#[inline(always)]
fn run_pass<S: Simd, R: CompiledRule>(
    simd: S,
    regions: &[Region],
    windows: &mut [Window],
    cells: &mut Bitmap,
    mut envelope: Option<&mut Bitmap>,
) {
    let (lanes, indices) = (S::u64s::LEN, const { &word_indices(S::u64s::LEN) });
    for (&region, window) in regions.iter().zip(&mut *windows) {
        window.load(simd, region, cells);
        if window.band_rows == 0 {
            continue;
        }
        let Some(envelope) = &mut envelope else {
            for _ in 0..PASS {
                step::<S, R>(simd, &mut window.words, window.band_rows);
            }
            continue;
        };
        let (length, mut words) = (window.band_rows * lanes, [0; MAX_WORDS]);
        words[..length].copy_from_slice(&window.words[..length]);
        for _ in 0..PASS {
            step::<S, R>(simd, &mut words, window.band_rows);
            extend_bands(simd, &mut window.words, window.band_rows);
            for (at, now) in words[..length].iter().enumerate() {
                window.words[at] = window.words[at + lanes] | now;
            }
        }
        window.store(indices, envelope);
    }
    // Windows may overlap, so none is stored until all have been loaded.
    if envelope.is_none() {
        for window in &mut windows[..regions.len()] {
            window.store(indices, cells);
        }
    }
}

impl Window {
    pub const EMPTY: Self =
        Self { words: [0; _], band_rows: 0, result: Region::NONE, changes: Changes::NONE };

    /// Copies the cells that the next pass needs, if only those of `region` have just changed.
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, region: Region, cells: &mut Bitmap) {
        let (left, result, lanes) = (region.window_left(), region.grown(PASS), S::u64s::LEN);
        // Empty rows at the bottom are left out. The window slides as fast as cells can spread there.
        let (top, end) = (result.top - PASS, result.bottom + PASS);
        let bottom = end - empty_rows_above(cells, left, end, end - top);
        self.changes.left = left;
        self.result = Region { bottom: (bottom + PASS).clamp(result.top, result.bottom), ..result };
        if bottom <= top {
            return self.band_rows = 0;
        }
        let band_rows = ((bottom - top) as usize).div_ceil(lanes).max(2);
        self.band_rows = band_rows;
        for (y, words) in (top..).zip(self.words[..band_rows * lanes].chunks_exact_mut(lanes)) {
            let in_band = |band| cells.word(left, y + (band * band_rows) as i32);
            S::u64s::from_fn(simd, in_band).store_slice(words);
        }
    }

    /// Copies the result into `cells`, and notes which of those that changes.
    #[inline(always)]
    fn store(&mut self, indices: &WordIndices, cells: &mut Bitmap) {
        let Self { words, band_rows, result, changes } = self;
        let columns = low_bits(result.right - result.left) << (result.left - changes.left);
        let height = (result.bottom - result.top) as usize;
        let indices = &indices[*band_rows][..height];
        let rows = cells.rows_from(changes.left, result.top, height);
        changes.top = result.top;
        (changes.rows, changes.columns) =
            store_rows(words, indices, columns, rows, &mut changes.by_row);
    }
}

/// How many rows just above row `y` are empty, in the 64 columns from `left`. If that is `max_count`
/// or more, the result is only some such number.
#[inline(always)]
fn empty_rows_above(cells: &mut Bitmap, left: i32, y: i32, max_count: i32) -> i32 {
    let mut count = 0;
    loop {
        let top = y - count - ROWS_TESTED_AT_ONCE;
        let rows = cells.rows_from(left, top, ROWS_TESTED_AT_ONCE as usize);
        let mut empty = ROWS_TESTED_AT_ONCE;
        for (row, distance) in rows.iter().zip((0..ROWS_TESTED_AT_ONCE).rev()) {
            empty = select_unpredictable(first_word(row) == 0, empty, distance);
        }
        count += empty;
        if empty < ROWS_TESTED_AT_ONCE || count >= max_count {
            return count;
        }
    }
}

/// Copies the `columns` of `words` into `rows`, and the cells that this changes into `changes`. Returns
/// a bit for each row that changed, and one for each column.
// In a function of its own, the loop keeps all its variables in registers.
#[inline(never)]
fn store_rows(
    words: &[u64; 256],
    indices: &[u8],
    columns: u64,
    rows: &mut [Row],
    changes: &mut [u64; 64],
) -> (u64, u64) {
    let (mut unchanged_rows, mut changed_columns, count) = (u64::MAX, 0, indices.len());
    let (rows, changes) = (&mut rows[..count], &mut changes[..count]);
    for y in (0..count).rev() {
        let old = first_word(&rows[y]);
        let changed = (words[usize::from(indices[y])] ^ old) & columns;
        rows[y][..8].copy_from_slice(&(old ^ changed).to_le_bytes());
        changes[y] = changed;
        unchanged_rows = (unchanged_rows << 1).wrapping_add(u64::from(changed == 0));
        changed_columns |= changed;
    }
    (!unchanged_rows, changed_columns)
}

/// Puts after the bands' last rows the two rows that come next, which are the first of the band below.
/// Returns the bands' own first two rows.
#[inline(always)]
fn extend_bands<S: Simd>(simd: S, words: &mut [u64], band_rows: usize) -> [S::u64s; 2] {
    let lanes = S::u64s::LEN;
    let first = S::u64s::from_slice(simd, &words[..lanes]);
    let second = S::u64s::from_slice(simd, &words[lanes..][..lanes]);
    let spare = &mut words[band_rows * lanes..][..2 * lanes];
    first.shift_elements_left::<1>(0).store_slice(&mut spare[..lanes]);
    second.shift_elements_left::<1>(0).store_slice(&mut spare[lanes..]);
    [first, second]
}

/// Advances a window's `words` by one generation, and slides the window down by one row. The cells
/// below it count as dead.
#[inline(always)]
fn step<S: Simd, R: CompiledRule>(simd: S, words: &mut [u64], band_rows: usize) {
    let lanes = S::u64s::LEN;
    let [first, second] = extend_bands(simd, words, band_rows);
    let (mut above, mut middle) = (trio(simd, first), trio(simd, second));
    let (mut above_row, rest) = words[..(band_rows + 2) * lanes].split_at_mut(lanes);
    let (mut row, rest) = rest.split_at_mut(lanes);
    let mut later_rows = rest.chunks_exact_mut(lanes);
    loop {
        // Unrolled by three rows, the trios return to their registers without any moves.
        for _ in 0..3 {
            let Some(next_row) = later_rows.next() else { return };
            let below = trio(simd, S::u64s::from_slice(simd, next_row));
            R::next_cells(simd, [above, middle, below]).bitcast::<S::u64s>().store_slice(above_row);
            (above, middle, above_row, row) = (middle, below, row, next_row);
        }
    }
}

#[inline(always)]
fn trio<S: Simd>(simd: S, rows: S::u64s) -> Trio<S> {
    Trio::new(simd, (rows + rows).bitcast(), rows.bitcast(), (rows >> 1).bitcast())
}
