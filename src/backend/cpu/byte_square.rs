//! Squares of 8 by 8 cells with a byte for each. They are HashLife's leaves under any rule that is
//! more than a two-state table.
//!
//! Such rules have no quick circuit, and their machines are built of small parts. So these squares
//! are small, which lets the quadtree reuse more and look up less.

use std::mem;
use std::sync::Arc;

use super::lookups::{Lookups, NextStates, ROW_BYTES, cell_by_cell};
use super::square::Square;
use super::tree::bits_of;
use crate::Rule;
use crate::rule::tree::Lookup;

pub const SIDE: usize = 8;

/// The rows of a square's cells, as groups of eight bytes. The rest of the square is zero.
pub fn groups(square: &Square) -> &[u64] {
    &bytemuck::cast_ref::<Square, [u64; 16]>(square)[..SIDE]
}

pub fn from_groups(group: impl Fn(usize) -> u64) -> Square {
    bytemuck::cast::<[u64; 16], Square>(std::array::from_fn(
        |y| if y < SIDE { group(y) } else { 0 },
    ))
}

#[derive(Clone)]
pub enum ByteStepper {
    Tree(Arc<Lookups>),
    CellByCell(Rule),
}

/// A thread's working memory: two generations of 16 by 16 cells.
pub struct ByteScratch([[u8; 2 * SIDE * ROW_BYTES]; 2]);

impl Default for ByteScratch {
    fn default() -> Self {
        Self([[0; _]; 2])
    }
}

impl ByteStepper {
    /// The rule must have range 1.
    pub fn new(rule: Rule) -> Self {
        match rule.lookup() {
            Some(Lookup::Tree(tree)) => Self::Tree(Lookups::new(tree, rule.states()).into()),
            _ => Self::CellByCell(rule),
        }
    }

    /// The middle of four squares, given in reading order, after at most four generations.
    pub fn middle_after(
        &self,
        quarters: [&Square; 4],
        generations: usize,
        scratch: &mut ByteScratch,
    ) -> Square {
        match self {
            Self::Tree(tree) => {
                middle_after(quarters, generations, scratch, |it| tree.next_states(it))
            }
            Self::CellByCell(rule) => middle_after(quarters, generations, scratch, |bytes| {
                cell_by_cell(bytes, |cells| rule.next_state(cells))
            }),
        }
    }
}

fn middle_after(
    quarters: [&Square; 4],
    generations: usize,
    ByteScratch([first, second]): &mut ByteScratch,
    next_states: impl Fn(&[u8]) -> u64,
) -> Square {
    let (mut old, mut new) = (first, second);
    let get = |bytes: &[u8], at: usize| bytemuck::pod_read_unaligned::<u64>(&bytes[at..][..SIDE]);
    let put = |bytes: &mut [u8], at: usize, group: u64| {
        bytes[at..][..SIDE].copy_from_slice(&group.to_ne_bytes())
    };

    // A cell can change only beside one that has just changed, or at first beside one that is not in
    // state 0. Each row has a bit for each such cell.
    let mut changed = [0u32; 2 * SIDE];
    for (index, quarter) in quarters.into_iter().enumerate() {
        let x = index % 2 * SIDE;
        for (y, &group) in (index / 2 * SIDE..).zip(groups(quarter)) {
            put(old, y * ROW_BYTES + x, group);
            changed[y] |= (bits_of(group, 0) as u32) << x;
        }
    }
    // Cells further than `margin` from the middle cannot affect it in time.
    for margin in (0..generations).rev() {
        let (earlier, start) = (mem::take(&mut changed), SIDE / 2 - margin);
        for y in start..2 * SIDE - start {
            let near = earlier[y - 1] | earlier[y] | earlier[y + 1];
            let due = near << 1 | near | near >> 1;
            // The two groups overlap. The eastern one is written first, and leaves the shared cells to
            // the western one.
            for &x in &[SIDE - start, start][usize::from(margin == 0)..] {
                let at = y * ROW_BYTES + x;
                let own = if x == start { 0xff << x } else { 0xff << x & !(0xff << start) };
                let before = get(old, at);
                let mut after = before;
                if due & own != 0 {
                    after = next_states(&old[at - ROW_BYTES - 1..]);
                    changed[y] |= (bits_of(after ^ before, 0) as u32) << x;
                }
                put(new, at, after);
            }
        }
        (old, new) = (new, old);
    }
    from_groups(|y| get(old, (SIDE / 2 + y) * ROW_BYTES + SIDE / 2))
}
