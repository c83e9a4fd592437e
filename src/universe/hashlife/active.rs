//! Shortcuts for nodes with few active cells, under a rule of more than two states.
//!
//! Such a rule has *quiet* states, such as a machine's idle wires or the trail of an ant. A cell can
//! change only if it or a neighbour is in another state, and so is *active*. A node with no active
//! cell never changes, so its result is its middle.
//!
//! If the whole board has only one active cell, that is followed through small nodes cell by cell.
//! Doing so is quicker than making all the still smaller nodes of the recursion, which an ant on a
//! fresh trail would never use again. A machine with several signals does use them again.

use std::mem;

use super::evolve::{self, Evolver};
use super::node::{NodeId, TimeSpan};
use super::store::{NodeStore, NodeWriter, StoreFull};
use crate::backend::cpu::byte_square::{self, ByteStepper};
use crate::backend::cpu::chunk::grid::indices_of_set_bits;
use crate::backend::cpu::lookups::{LookupTask, NextStates};

const LEAF_SIDE: usize = byte_square::SIDE;
const LEAF_LEVEL: u32 = LEAF_SIDE.ilog2();
/// Cells are followed only in nodes up to this level. Larger ones cache what repeats.
const MAX_LEVEL: u32 = 8;
const SIDE: usize = 1 << MAX_LEVEL;
/// Counting stops at this many active cells. A step's largest node has four copies of the board.
const MANY_CELLS: u16 = 8;

impl Evolver<'_> {
    /// The result of `node`, if it has few enough active cells for a shortcut.
    #[inline(always)]
    pub fn follow_active_cells(
        &mut self,
        stepper: &ByteStepper,
        node: NodeId,
        level: u32,
        span: TimeSpan,
    ) -> Result<Option<NodeId>, StoreFull> {
        let store = self.store;
        let count = |node| count_active_cells(store, stepper, node);
        let middle = || evolve::window(&store.quarters(node).map(|it| store.quarters(it)), 1, 1);
        if count(node) == 0 {
            return self.writer.make_branch(middle()).map(Some);
        }
        if level > MAX_LEVEL || count(self.request.node).max(count(node)) == MANY_CELLS {
            return Ok(None);
        }
        let (grid, generations) =
            (self.sparse_grid.get_or_insert_default(), span.generations(level));
        stepper.with_lookups(FollowTask {
            grid,
            store,
            stepper,
            node,
            level,
            generations: generations as usize,
        });
        if grid.has_too_many_active_cells() {
            return Ok(None);
        }
        self.cell_updates += generations * u64::from(count(node));
        let middle = middle();
        let result = self.writer.branch_from_fn(|writer, index| {
            let corner = [1 + index % 2, 1 + index / 2].map(|at| at << (level - 2));
            grid.updated(writer, middle[index], level - 2, corner)
        });
        result.map(Some)
    }
}

/// The number of active cells in `node`, up to `MANY_CELLS`. Branches cache it.
#[inline(always)]
fn count_active_cells(store: &NodeStore, stepper: &ByteStepper, node: NodeId) -> u16 {
    if node == NodeId::EMPTY {
        return 0;
    }
    store
        .branch(node)
        .summary()
        .checked_sub(1)
        .unwrap_or_else(|| count_in_quarters(store, stepper, node))
}

fn count_in_quarters(store: &NodeStore, stepper: &ByteStepper, node: NodeId) -> u16 {
    let mut count = 0;
    for quarter in store.quarters(node) {
        if count < MANY_CELLS {
            count += match quarter.is_leaf() {
                true => stepper.active_cells(store.leaf(quarter)).count_ones() as u16,
                false => count_active_cells(store, stepper, quarter),
            };
        }
    }
    count = count.min(MANY_CELLS);
    store.branch(node).set_summary(count + 1);
    count
}

/// The cells of one node, of which only the leaves near active cells are filled in.
pub struct SparseGrid {
    /// In reading order.
    cells: Vec<u8>,
    /// For each row of leaves, a bit for each leaf that has been copied into `cells`.
    loaded: [u32; SIDE / LEAF_SIDE],
    /// Likewise, the leaves in which a cell has changed.
    changed: [u32; SIDE / LEAF_SIDE],
    /// The indices of the active cells that can still affect the result.
    active: Vec<usize>,
    /// The cells that change in this generation, with their new states. A cell may be listed twice.
    changes: Vec<(usize, u8)>,
}

impl Default for SparseGrid {
    fn default() -> Self {
        let (loaded, changed, active, changes) = Default::default();
        Self { cells: vec![0; SIDE * SIDE], loaded, changed, active, changes }
    }
}

impl SparseGrid {
    fn has_too_many_active_cells(&self) -> bool {
        self.active.len() >= usize::from(MANY_CELLS)
    }

    fn list_active_cells(
        &mut self,
        store: &NodeStore,
        stepper: &ByteStepper,
        node: NodeId,
        level: u32,
        corner: usize,
    ) {
        if node.is_leaf() {
            let cells = indices_of_set_bits(stepper.active_cells(store.leaf(node)));
            self.active.extend(cells.map(|at| corner + at / LEAF_SIDE * SIDE + at % LEAF_SIDE));
        } else if count_active_cells(store, stepper, node) > 0 {
            for (index, quarter) in store.quarters(node).into_iter().enumerate() {
                let offset = (index / 2 * SIDE + index % 2) << (level - 1);
                self.list_active_cells(store, stepper, quarter, level - 1, corner + offset);
            }
        }
    }

    /// Copies in the leaves of `node` that have cells within two of (`x`, `y`).
    #[inline(always)]
    fn load_around(&mut self, store: &NodeStore, node: NodeId, level: u32, [x, y]: [usize; 2]) {
        let leaves_near = |at: usize| {
            [at.saturating_sub(2) / LEAF_SIDE, (at + 2).min((1 << level) - 1) / LEAF_SIDE]
        };
        let ([left, right], rows) = (leaves_near(x), leaves_near(y));
        for row in rows {
            for column in indices_of_set_bits(((1 << left | 1 << right) & !self.loaded[row]).into())
            {
                let leaf = (0..level - LEAF_LEVEL).rev().fold(node, |node, bit| {
                    store.quarters(node)[(row >> bit & 1) * 2 + (column >> bit & 1)]
                });
                for (y, group) in byte_square::groups(store.leaf(leaf)).iter().enumerate() {
                    let start = (row * LEAF_SIDE + y) * SIDE + column * LEAF_SIDE;
                    self.cells[start..][..LEAF_SIDE].copy_from_slice(&group.to_ne_bytes());
                }
                self.loaded[row] |= 1 << column;
            }
        }
    }

    /// A copy of `node`, whose top-left cell is at (`x`, `y`) in the grid, with the grid's changes.
    fn updated(
        &self,
        writer: &mut NodeWriter,
        node: NodeId,
        level: u32,
        [x, y]: [usize; 2],
    ) -> Result<NodeId, StoreFull> {
        let leaves = 1 << (level - LEAF_LEVEL);
        let columns = self.changed[y / LEAF_SIDE..][..leaves].iter().fold(0, |any, row| any | row);
        if columns >> (x / LEAF_SIDE) & ((1 << leaves) - 1) == 0 {
            return Ok(node);
        }
        if level == LEAF_LEVEL {
            let row = |row| {
                bytemuck::pod_read_unaligned(&self.cells[(y + row) * SIDE + x..][..LEAF_SIDE])
            };
            return writer.make_leaf(&byte_square::from_groups(row));
        }
        let (quarters, half) = (writer.store.quarters(node), 1 << (level - 1));
        writer.branch_from_fn(|writer, index| {
            self.updated(
                writer,
                quarters[index],
                level - 1,
                [x + index % 2 * half, y + index / 2 * half],
            )
        })
    }
}

/// Steps the active cells of `node` in `grid`. It gives up if they become too many.
struct FollowTask<'a> {
    grid: &'a mut SparseGrid,
    store: &'a NodeStore,
    stepper: &'a ByteStepper,
    node: NodeId,
    level: u32,
    generations: usize,
}

impl LookupTask for FollowTask<'_> {
    #[inline(always)]
    fn run(self, lookups: &impl NextStates) {
        let Self { grid, store, stepper, node, level, generations } = self;
        (grid.loaded, grid.changed) = Default::default();
        grid.active.clear();
        grid.list_active_cells(store, stepper, node, level, 0);
        let quarter = 1 << (level - 2);
        for distance in (0..generations).rev() {
            // Cells further than `distance` from the middle cannot affect it in time.
            let needed = quarter - distance..3 * quarter + distance;
            let is_needed =
                |cell: usize| needed.contains(&(cell % SIDE)) && needed.contains(&(cell / SIDE));
            for index in 0..grid.active.len() {
                let active = grid.active[index];
                grid.load_around(store, node, level, [active % SIDE, active / SIDE]);
                for &place in stepper.neighbourhood() {
                    let cell = (active + place / 3 * SIDE + place % 3).wrapping_sub(SIDE + 1);
                    if is_needed(cell) {
                        let around = &grid.cells[cell - SIDE - 1..];
                        let state = lookups.next_state(|at| {
                            around[at / byte_square::GRID_SIDE * SIDE + at % byte_square::GRID_SIDE]
                        });
                        if state != grid.cells[cell] {
                            grid.changes.push((cell, state));
                        }
                    }
                }
            }
            for (cell, state) in grid.changes.drain(..) {
                let old = mem::replace(&mut grid.cells[cell], state);
                grid.changed[cell / SIDE / LEAF_SIDE] |= 1 << (cell % SIDE / LEAF_SIDE);
                if stepper.is_active(state) && !stepper.is_active(old) {
                    grid.active.push(cell);
                }
            }
            grid.active.retain(|&cell| is_needed(cell) && stepper.is_active(grid.cells[cell]));
            if grid.active.is_empty() || grid.has_too_many_active_cells() {
                return;
            }
        }
    }
}
