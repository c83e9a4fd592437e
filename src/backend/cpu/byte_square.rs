//! Steps squares of 8 by 8 cells with a byte for each cell. They are HashLife's leaves under any rule
//! that is not a plain two-state one.
//!
//! These rules are looked up cell by cell, which is slow, and their patterns are mostly machines
//! built of small, repeated parts. So the leaves are small, which lets HashLife reuse more results
//! and look up fewer cells.

use std::array;
use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::lookups::{LookupTask, Lookups, NextStates};
use super::square::Square;
use crate::Rule;
use crate::rule::tree::place::{NE, NW, SE, SW};

pub const SIDE: usize = 8;
/// The side of four squares together.
pub const GRID_SIDE: usize = 2 * SIDE;

/// The square's eight rows, each as the eight bytes of a `u64`. The rest of the `Square` is zero.
pub fn groups(square: &Square) -> &[u64] {
    &bytemuck::cast_ref::<Square, [u64; 16]>(square)[..SIDE]
}

pub fn from_groups(group: impl Fn(usize) -> u64) -> Square {
    bytemuck::cast::<[u64; 16], Square>(array::from_fn(|y| if y < SIDE { group(y) } else { 0 }))
}

/// Four squares joined: 16 by 16 cells in reading order. A cell's index fits in a byte.
type Grid = [u8; 256];
/// A bit for each cell of a `Grid`. A word holds four rows.
type CellSet = [u64; 4];

/// If this many cells in a row might change, eight are looked up together.
const MIN_RUN_FOR_EIGHT_LOOKUPS: u32 = 5;

/// For each distance up to 3, the cells that are at most that far from the middle square.
const NEAR_MIDDLE: [CellSet; 4] = {
    let (mut sets, mut index) = ([[0; 4]; 4], 0);
    while index < 4 * 256 {
        let (distance, x, y) = (index / 256, index % 16, index / 16 % 16);
        let (first, last) = (SIDE / 2 - distance, SIDE / 2 + SIDE - 1 + distance);
        let is_near = first <= x && x <= last && first <= y && y <= last;
        sets[distance][y / 4] |= (is_near as u64) << (index % 64);
        index += 1;
    }
    sets
};

/// Steps byte squares. Most cells of a machine are at rest, so it looks up only those that might
/// change.
#[derive(Clone)]
pub struct ByteStepper {
    level: Level,
    lookups: Arc<Lookups<GRID_SIDE>>,
    /// Whether the rule reads the four diagonal neighbours.
    reads_corners: bool,
    /// For each state, whether a cell in that state can make itself or a neighbour change.
    is_active: [bool; 256],
    /// The states that are not active, as the first and last of each run of them.
    quiet_runs: Vec<[u8; 2]>,
}

impl ByteStepper {
    /// The rule must have range 1.
    pub fn new(level: Level, rule: Rule) -> Self {
        let lookups = Arc::new(Lookups::new(rule));
        let tree = lookups.tree();
        let quiet =
            tree.map_or(vec![0], |tree| tree.states_that_never_change_together(rule.states()));
        let is_corner = |place: &usize| [NW, NE, SW, SE].contains(place);
        let runs = quiet.chunk_by(|state, next| state + 1 == *next);
        Self {
            level,
            lookups,
            quiet_runs: runs.map(|run| [run[0], run[run.len() - 1]]).collect(),
            reads_corners: tree.is_none_or(|tree| tree.inputs.iter().any(is_corner)),
            is_active: array::from_fn(|state| !quiet.contains(&(state as u8))),
        }
    }

    pub fn is_active(&self, state: u8) -> bool {
        self.is_active[usize::from(state)]
    }

    /// A bit for each active cell of `square`, in reading order.
    pub fn active_cells(&self, square: &Square) -> u64 {
        dispatch!(self.level, simd => self.active_among(simd, bytemuck::cast_slice(groups(square))))
    }

    /// A bit for each of 64 `states` that is active.
    #[inline(always)]
    fn active_among<S: Simd>(&self, simd: S, states: &[u8]) -> u64 {
        let (states, mut quiet) = (u8x64::from_slice(simd, states), 0);
        for &[first, last] in &self.quiet_runs {
            quiet |= (states - first).simd_le(last - first).to_bitmask();
        }
        !quiet
    }

    /// The cells that one cell can affect, as places among the three by three in reading order.
    pub fn neighbourhood(&self) -> &'static [usize] {
        if self.reads_corners { &[0, 1, 2, 3, 4, 5, 6, 7, 8] } else { &[1, 3, 4, 5, 7] }
    }

    /// Runs `task`, with lookups for a grid whose rows are `GRID_SIDE` long.
    #[inline(always)]
    pub fn with_lookups(&self, task: impl LookupTask) {
        self.lookups.run(task);
    }

    /// The middle of four squares, given in reading order, after at most four generations.
    pub fn middle_after(&self, quarters: [&Square; 4], generations: usize) -> Square {
        let halves: [u64; 32] = array::from_fn(|half| {
            let (y, east) = (half / 2, half % 2);
            groups(quarters[y / SIDE * 2 + east])[y % SIDE]
        });
        let mut grid: Grid = bytemuck::cast(halves);
        self.lookups.run(GridTask { stepper: self, grid: &mut grid, generations });
        from_groups(|y| {
            bytemuck::pod_read_unaligned(&grid[(SIDE / 2 + y) * 16 + SIDE / 2..][..SIDE])
        })
    }

    #[inline(always)]
    fn advance(&self, grid: &mut Grid, generations: usize, lookups: &impl NextStates) {
        // At first a cell can change only beside an active one, and then only beside one that has changed.
        let mut causes = CellSet::default();
        dispatch!(self.level, simd => {
            for (word, states) in causes.iter_mut().zip(grid.chunks_exact(64)) {
                *word = self.active_among(simd, states);
            }
        });
        // It has room for eight lookups in a row, from any cell.
        let mut old = [0; size_of::<Grid>() + 3 * GRID_SIDE];
        // Cells further than this from the middle cannot affect it in time.
        for distance in (0..generations).rev() {
            let due = self.beside(causes);
            old[..grid.len()].copy_from_slice(grid);
            for word in 0..4 {
                let (mut waiting, mut changed) = (due[word] & NEAR_MIDDLE[distance][word], 0);
                while waiting != 0 {
                    let bit = waiting.trailing_zeros();
                    let cell = usize::from((word as u32 * 64 + bit) as u8);
                    let around =
                        &old[usize::from((cell as u8).wrapping_sub(GRID_SIDE as u8 + 1))..];
                    if (waiting >> bit).trailing_ones() >= MIN_RUN_FOR_EIGHT_LOOKUPS {
                        // Cells past the run either stay the same or cannot affect the middle.
                        let states = lookups.next_states(around).to_ne_bytes();
                        for (x, state) in states.into_iter().enumerate() {
                            changed |= u64::from(state != old[cell + x]) << x << bit;
                        }
                        grid[cell..][..8].copy_from_slice(&states);
                        waiting &= !(0xff << bit);
                    } else {
                        grid[cell] = lookups.next_state(|at| around[at]);
                        changed |= u64::from(grid[cell] != old[cell]) << bit;
                        waiting &= waiting - 1;
                    }
                }
                causes[word] = changed;
            }
        }
    }

    /// `cells` together with their neighbours. The result is wrong in the grid's outermost columns,
    /// which are never stepped.
    #[inline(always)]
    fn beside(&self, cells: CellSet) -> CellSet {
        let across = cells.map(|word| word << 1 | word | word >> 1);
        let moved = if self.reads_corners { across } else { cells };
        array::from_fn(|word| {
            let from_above = if word > 0 { moved[word - 1] >> 48 } else { 0 };
            let from_below = if word < 3 { moved[word + 1] << 48 } else { 0 };
            across[word] | moved[word] << 16 | moved[word] >> 16 | from_above | from_below
        })
    }
}

/// Some generations of one `Grid`.
struct GridTask<'a> {
    stepper: &'a ByteStepper,
    grid: &'a mut Grid,
    generations: usize,
}

impl LookupTask for GridTask<'_> {
    #[inline(always)]
    fn run(self, lookups: &impl NextStates) {
        self.stepper.advance(self.grid, self.generations, lookups);
    }
}
