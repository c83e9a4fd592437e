//! Steps squares of 8 by 8 cells with a byte for each cell. They are HashLife's leaves under any rule
//! that is not a plain two-state one.
//!
//! These rules are looked up cell by cell, which is slow, and their patterns are mostly machines
//! built of small, repeated parts. So the leaves are small, which lets HashLife reuse more results
//! and look up fewer cells.

use std::array;

use super::square::Square;
use crate::Rule;
use crate::rule::tree::Lookup;
use crate::rule::tree::decision::DecisionTree;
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
    rule: Rule,
    /// The rule's tree, if it has one, and how far each of its inputs is from the cell in a `Grid`.
    tree: Option<(&'static DecisionTree, Vec<u8>)>,
    /// Whether the rule reads the four diagonal neighbours.
    reads_corners: bool,
    /// For each state, whether a cell in that state can make itself or a neighbour change.
    is_active: [bool; 256],
}

impl ByteStepper {
    /// The rule must have range 1.
    pub fn new(rule: Rule) -> Self {
        let tree = if let Some(Lookup::Tree(tree)) = rule.lookup() { Some(tree) } else { None };
        let quiet =
            tree.map_or(vec![0], |tree| tree.states_that_never_change_together(rule.states()));
        let is_corner = |place: &usize| [NW, NE, SW, SE].contains(place);
        Self {
            rule,
            tree: tree.map(|tree| (tree, tree.inputs.iter().copied().map(offset).collect())),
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
        match &self.tree {
            // With a known number of inputs, the walk down the tree is unrolled.
            Some((tree, offsets)) => match offsets.len() {
                5 => self.advance(&mut grid, generations, walk(tree, &offsets[..5])),
                9 => self.advance(&mut grid, generations, walk(tree, &offsets[..9])),
                _ => self.advance(&mut grid, generations, walk(tree, offsets)),
            },
            None => self.advance(&mut grid, generations, |grid, cell| {
                self.rule.next_state(array::from_fn(|place| {
                    grid[usize::from(cell.wrapping_add(offset(place)))]
                }))
            }),
        }
        from_groups(|y| {
            bytemuck::pod_read_unaligned(&grid[(SIDE / 2 + y) * 16 + SIDE / 2..][..SIDE])
        })
    }

    #[inline(always)]
    fn advance(&self, grid: &mut Grid, generations: usize, next_state: impl Fn(&Grid, u8) -> u8) {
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
                    let state = next_state(&old, cell);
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

/// Looks a cell up in `tree`, whose inputs are at these `offsets` from it.
#[inline(always)]
fn walk(tree: &DecisionTree, offsets: &[u8]) -> impl Fn(&Grid, u8) -> u8 {
    let (root, entries) = (tree.root, &tree.entries[..]);
    move |grid, cell| {
        let branch = |offset: u8| usize::from(grid[usize::from(cell.wrapping_add(offset))]);
        offsets.iter().fold(root, |node, &at| entries[node as usize + branch(at)]) as u8
    }
}

/// What to add to a cell's index in a `Grid`, modulo 256, to get the index of a neighbour. `place`
/// numbers the three by three neighbourhood in reading order.
fn offset(place: usize) -> u8 {
    ((place / 3 * 16 + place % 3) as u8).wrapping_sub(17)
}
