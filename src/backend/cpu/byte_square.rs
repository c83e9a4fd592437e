//! Steps squares of 8 by 8 cells with a byte for each cell. They are HashLife's leaves under any rule
//! that is not a plain two-state one.
//!
//! These rules are looked up cell by cell, which is slow, and their patterns are mostly machines
//! built of small, repeated parts. So the leaves are small, which lets HashLife reuse more results
//! and look up fewer cells.

use std::array;
use std::sync::Arc;

use super::lookups::{LookupTask, Lookups, NextStates};
use super::square::Square;
use crate::Rule;
use crate::rule::tree::place::{NE, NW, SE, SW};

pub const SIDE: usize = 8;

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
    lookups: Arc<Lookups<{ 2 * SIDE }>>,
    /// Whether the rule reads the four diagonal neighbours.
    reads_corners: bool,
    /// For each state, whether a cell in that state can make itself or a neighbour change.
    is_active: [bool; 256],
}

impl ByteStepper {
    /// The rule must have range 1.
    pub fn new(rule: Rule) -> Self {
        let lookups = Arc::new(Lookups::new(rule));
        let tree = lookups.tree();
        let quiet =
            tree.map_or(vec![0], |tree| tree.states_that_never_change_together(rule.states()));
        let is_corner = |place: &usize| [NW, NE, SW, SE].contains(place);
        Self {
            lookups,
            reads_corners: tree.is_none_or(|tree| tree.inputs.iter().any(is_corner)),
            is_active: array::from_fn(|state| !quiet.contains(&(state as u8))),
        }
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
        for (index, group) in grid.as_chunks::<8>().0.iter().enumerate() {
            let active = (0..8).map(|x| u64::from(self.is_active[usize::from(group[x])]) << x);
            causes[index / 8] |= active.sum::<u64>() << (index % 8 * 8);
        }
        // Cells further than this from the middle cannot affect it in time.
        for distance in (0..generations).rev() {
            let (old, due) = (*grid, self.beside(causes));
            for word in 0..4 {
                let (mut waiting, mut changed) = (due[word] & NEAR_MIDDLE[distance][word], 0);
                while waiting != 0 {
                    let bit = waiting.trailing_zeros();
                    let cell = (word as u32 * 64 + bit) as u8;
                    let north_west = cell.wrapping_sub(2 * SIDE as u8 + 1);
                    let state = lookups
                        .next_state(|at| old[usize::from(north_west.wrapping_add(at as u8))]);
                    changed |= u64::from(state != old[usize::from(cell)]) << bit;
                    grid[usize::from(cell)] = state;
                    waiting &= waiting - 1;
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
