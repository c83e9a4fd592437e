//! Finds *clusters*: groups of cells that keep apart from each other for some generations.
//!
//! A pattern's *envelope* is every cell that is alive at some time during those generations. Parts
//! of the envelope that do not touch have had no effect on each other, so each is a cluster.

use bytemuck::Zeroable;

use super::Point;
use crate::backend::cpu::chunk::grid::{ChunkGrid, SlotId, indices_of_set_bits};
use crate::backend::cpu::chunk::{CHUNK_SIDE, Chunk, PASS_GENERATIONS, WINDOW_SIDE};
use crate::{Rect, Rule};

#[derive(Default)]
pub struct Cluster {
    /// The cluster's cells that were alive at the start.
    pub cells: Vec<Point>,
    /// The bounding box of the cluster's envelope.
    pub bounds: Rect,
    /// Whether the cluster's cells at the end differ from those at the start.
    pub has_changed: bool,
}

/// Finds the clusters of a [`ChunkGrid`]. It keeps its buffers between calls, to save allocations.
#[derive(Default)]
pub struct ClusterFinder {
    /// The cells that touch the middle one of a 5 by 5 square. Each element is a row of bits.
    touching: [u64; 5],
    /// The cells of each of the grid's slots, before stepping.
    start: Vec<Chunk>,
    /// The cells of each slot that were alive at any time.
    envelope: Vec<Chunk>,
    /// The rows of each slot's envelope, without the cells that are already in a cluster.
    unclaimed: Vec<[u64; WINDOW_SIDE]>,
    /// The cells that the flood fill has yet to visit, each as a slot and a position in its window.
    frontier: Vec<(SlotId, usize, usize)>,
    cluster: Cluster,
}

impl ClusterFinder {
    pub fn new(rule: Rule) -> Self {
        let outer = if rule.diagonal_cells_interact() { 0b11111 } else { 0b01110 };
        Self { touching: [outer, 0b11111, 0b11111, 0b11111, outer], ..Self::default() }
    }

    /// Advances `grid` by one pass for each item of `passes`, and gives `visit` each cluster of
    /// their envelope.
    pub fn run(
        &mut self,
        grid: &mut ChunkGrid,
        passes: impl Iterator<Item = u64>,
        mut visit: impl FnMut(&Cluster),
    ) {
        self.start.clear();
        self.start.extend(grid.slots().iter().map(|slot| slot.cells));
        self.envelope.clone_from(&self.start);
        for _ in passes {
            grid.run_pass_with_callback(|grid, age, id, window| {
                self.envelope.resize(grid.slots().len(), Chunk::zeroed());
                grid.stepper.accumulate_cells(window, age, &mut self.envelope[id]);
            });
        }
        self.start.resize(grid.slots().len(), Chunk::zeroed());
        self.unclaimed.clear();
        self.unclaimed.extend(self.envelope.iter().map(|chunk| grid.stepper.rows(chunk)));
        self.unclaimed.resize(grid.slots().len(), [0; WINDOW_SIDE]);
        for id in 0..self.unclaimed.len() {
            for y in PASS_GENERATIONS..PASS_GENERATIONS + CHUNK_SIDE {
                while let Some(x) = indices_of_set_bits(self.unclaimed[id][y]).next() {
                    self.unclaimed[id][y] ^= 1 << x;
                    self.flood(grid, (id, x, y));
                    visit(&self.cluster);
                }
            }
        }
    }

    /// Flood-fills the envelope from the cell `first`, and leaves the result in `self.cluster`.
    fn flood(&mut self, grid: &ChunkGrid, first: (SlotId, usize, usize)) {
        self.cluster.cells.clear();
        self.cluster.has_changed = false;
        let (mut left, mut top, mut right, mut bottom) = (i64::MAX, i64::MAX, i64::MIN, i64::MIN);
        self.frontier.push(first);
        while let Some((id, x, y)) = self.frontier.pop() {
            let slot = &grid.slots()[id];
            let (point @ (px, py), was_alive) =
                (slot.board_position(x, y), self.start[id].get(x, y));
            (left, top, right, bottom) = (left.min(px), top.min(py), right.max(px), bottom.max(py));
            self.cluster.cells.extend(was_alive.then_some(point));
            self.cluster.has_changed |= was_alive != slot.cells.get(x, y);
            self.claim_touching(id, x, y);
            let (across, down) = (next_chunk(x), next_chunk(y));
            for (column, x) in across.into_iter().chain([(1, x)]) {
                for (row, y) in
                    down.into_iter().chain([(1, y)]).filter(|it| (column, it.0) != (1, 1))
                {
                    self.claim_touching(slot.neighbour_slots[3 * row + column], x, y);
                }
            }
        }
        self.cluster.bounds = Rect::from_edges(left, top, right + 1, bottom + 1);
    }

    /// Moves the unclaimed cells that touch (`x`, `y`) in slot `id` to the frontier.
    fn claim_touching(&mut self, id: SlotId, x: usize, y: usize) {
        let rows = &mut self.unclaimed[id][y - 2..=y + 2];
        for ((row, touching), y) in rows.iter_mut().zip(self.touching).zip(y - 2..) {
            let found = *row & touching << (x - 2);
            *row ^= found;
            self.frontier.extend(indices_of_set_bits(found).map(|x| (id, x, y)));
        }
    }
}

/// If column or row `at` of a chunk's window is close enough to touch a neighbouring chunk, returns
/// which chunk (0 for the one before, 2 for the one after), and the same line's place in its
/// window.
fn next_chunk(at: usize) -> Option<(usize, usize)> {
    match at {
        _ if at < PASS_GENERATIONS + 2 => Some((0, at + CHUNK_SIDE)),
        _ if at >= PASS_GENERATIONS + CHUNK_SIDE - 2 => Some((2, at - CHUNK_SIDE)),
        _ => None,
    }
}
