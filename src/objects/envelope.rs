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
    touching_cell_masks: [u64; 5],
    /// The cells of each of the grid's slots, before stepping.
    cells_before_stepping: Vec<Chunk>,
    /// The cells of each slot that were alive at any time.
    cells_ever_alive: Vec<Chunk>,
    /// The rows of each slot's envelope, without the cells that are already in a cluster.
    unclustered_rows: Vec<[u64; WINDOW_SIDE]>,
    /// The cells that the flood fill has yet to visit, each as a slot and a position in its window.
    cells_to_visit: Vec<(SlotId, usize, usize)>,
    current_cluster: Cluster,
}

impl ClusterFinder {
    pub fn new(rule: Rule) -> Self {
        let outer = if rule.diagonal_cells_interact() { 0b11111 } else { 0b01110 };
        Self { touching_cell_masks: [outer, 0b11111, 0b11111, 0b11111, outer], ..Self::default() }
    }

    /// Whether cells that are two apart on both axes can affect each other.
    pub fn do_corners_touch(&self) -> bool {
        self.touching_cell_masks[0] & 1 == 1
    }

    /// Advances `grid` by one pass for each item of `passes`, and gives `visit` each cluster of
    /// their envelope.
    pub fn find_clusters(
        &mut self,
        grid: &mut ChunkGrid,
        passes: impl Iterator<Item = u64>,
        mut visit: impl FnMut(&Cluster),
    ) {
        self.cells_before_stepping.clear();
        self.cells_before_stepping.extend(grid.slots().iter().map(|slot| slot.cells));
        self.cells_ever_alive.clone_from(&self.cells_before_stepping);
        grid.wake_all();
        for _ in passes {
            grid.run_pass_with_callback(|grid, age, id, window| {
                self.cells_ever_alive.resize(grid.slots().len(), Chunk::zeroed());
                grid.stepper.accumulate_cells(window, age, &mut self.cells_ever_alive[id]);
            });
        }
        self.cells_before_stepping.resize(grid.slots().len(), Chunk::zeroed());
        self.unclustered_rows.clear();
        self.unclustered_rows
            .extend(self.cells_ever_alive.iter().map(|chunk| grid.stepper.rows(chunk)));
        self.unclustered_rows.resize(grid.slots().len(), [0; WINDOW_SIDE]);
        for id in 0..self.unclustered_rows.len() {
            for y in PASS_GENERATIONS..PASS_GENERATIONS + CHUNK_SIDE {
                while let Some(x) = indices_of_set_bits(self.unclustered_rows[id][y]).next() {
                    self.unclustered_rows[id][y] ^= 1 << x;
                    self.flood_fill_cluster(grid, (id, x, y));
                    visit(&self.current_cluster);
                }
            }
        }
    }

    /// Flood-fills the envelope from the cell `first`, and leaves the result in `current_cluster`.
    fn flood_fill_cluster(&mut self, grid: &ChunkGrid, first: (SlotId, usize, usize)) {
        self.current_cluster.cells.clear();
        self.current_cluster.has_changed = false;
        let (mut left, mut top, mut right, mut bottom) = (i64::MAX, i64::MAX, i64::MIN, i64::MIN);
        self.cells_to_visit.push(first);
        while let Some((id, x, y)) = self.cells_to_visit.pop() {
            let slot = &grid.slots()[id];
            let (point @ (px, py), was_alive) =
                (slot.board_position(x, y), self.cells_before_stepping[id].get(x, y));
            (left, top, right, bottom) = (left.min(px), top.min(py), right.max(px), bottom.max(py));
            self.current_cluster.cells.extend(was_alive.then_some(point));
            self.current_cluster.has_changed |= was_alive != slot.cells.get(x, y);
            self.queue_touching_cells(id, x, y);
            let (across, down) = (position_in_adjacent_chunk(x), position_in_adjacent_chunk(y));
            for (column, x) in across.into_iter().chain([(1, x)]) {
                for (row, y) in
                    down.into_iter().chain([(1, y)]).filter(|it| (column, it.0) != (1, 1))
                {
                    self.queue_touching_cells(slot.neighbour_slots[3 * row + column], x, y);
                }
            }
        }
        self.current_cluster.bounds = Rect::from_edges(left, top, right + 1, bottom + 1);
    }

    /// Moves the cells that touch (`x`, `y`) in slot `id` from `unclustered_rows` to `cells_to_visit`.
    fn queue_touching_cells(&mut self, id: SlotId, x: usize, y: usize) {
        let rows = &mut self.unclustered_rows[id][y - 2..=y + 2];
        for ((row, touching), y) in rows.iter_mut().zip(self.touching_cell_masks).zip(y - 2..) {
            let found = *row & touching << (x - 2);
            *row ^= found;
            self.cells_to_visit.extend(indices_of_set_bits(found).map(|x| (id, x, y)));
        }
    }
}

/// If column or row `at` of a chunk's window is close enough to touch a neighbouring chunk, returns
/// which chunk (0 for the one before, 2 for the one after), and the same line's place in its
/// window.
fn position_in_adjacent_chunk(at: usize) -> Option<(usize, usize)> {
    match at {
        _ if at < PASS_GENERATIONS + 2 => Some((0, at + CHUNK_SIDE)),
        _ if at >= PASS_GENERATIONS + CHUNK_SIDE - 2 => Some((2, at - CHUNK_SIDE)),
        _ => None,
    }
}
