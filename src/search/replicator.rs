//! Recognises a replicator in a soup early. Its copies would keep the soup changing for ever, and
//! make each generation cost more than the last.

use super::runner::SoupRunner;
use crate::Rect;
use crate::backend::cpu::chunk::PASS_GENERATIONS;
use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::objects::{Point, sorted};

/// Soups are checked for replicators only at multiples of this many generations.
const CHECK_INTERVAL_GENERATIONS: u64 = 960;
/// Only cells at least this far from the soup's start are tested. No GPU's arena reaches so far, so
/// a check that could succeed always happens on the CPU, and every engine gives the same result.
const MIN_DISTANCE_FROM_ORIGIN: i64 = 300;
/// Cells are tested in groups. A group is all the cells within this distance of its outermost cell.
const TESTED_GROUP_RADIUS: i64 = 12;
/// A group first runs alone for this many passes, so that its sparks die.
const PASSES_FOR_SPARKS_TO_DIE: usize = 12;
/// A group has this many passes in which to turn into copies of itself.
const MAX_PASSES_TO_REPLICATE: usize = 768 / PASS_GENERATIONS;
/// The outermost cells may be gliders that have outrun the replicator. So up to this many groups
/// are tested, from the outside in.
const MAX_GROUPS_TESTED: usize = 64;
/// A group that grows beyond this population is taken not to be a replicator.
const MAX_GROUP_CELLS: u64 = 1000;

/// Checks get rarer as a soup ages: they come after 1, 2, 3, 4, 5, 6, 8, 9, 10, 12, 16...
/// intervals.
pub fn is_check_due(generation: u64) -> bool {
    generation.is_multiple_of(CHECK_INTERVAL_GENERATIONS)
        && (1..=2).contains(&(generation / CHECK_INTERVAL_GENERATIONS).count_ones())
}

impl SoupRunner {
    /// Whether some outlying cells of the soup, on their own, turn into nothing but copies of themselves.
    pub(super) fn has_replicator(&self) -> bool {
        let chunks = &self.soup_cells.grid;
        let distance = |(x, y): Point, from: Point| (x - from.0).abs().max((y - from.1).abs());
        // A replicator keeps its chunks awake. Most soups have only detached ships so far out, and
        // no chunk is awake there.
        let near = Rect::of_cell((0, 0)).grown(MIN_DISTANCE_FROM_ORIGIN - 1);
        if chunks.awake_slots().iter().all(|&id| near.contains(chunks.slots()[id].area())) {
            return false;
        }
        // Detached ships are included. Which ships are detached depends on what this runner's
        // catalogue has learnt, and the result must not depend on that.
        let mut all = Vec::from_iter(
            self.soup_cells
                .cells()
                .filter(|&cell| distance(cell, (0, 0)) >= MIN_DISTANCE_FROM_ORIGIN),
        );
        all.sort_unstable_by_key(|&cell| (-distance(cell, (0, 0)), cell));
        let mut scratch_grid = ChunkGrid::new(chunks.stepper.clone());
        for _ in 0..MAX_GROUPS_TESTED {
            let Some(&farthest) = all.first() else { break };
            scratch_grid.clear();
            scratch_grid.flip(
                all.extract_if(.., |&mut cell| distance(cell, farthest) <= TESTED_GROUP_RADIUS),
            );
            if replicates(&mut scratch_grid) {
                return true;
            }
        }
        false
    }
}

/// Whether the cells on `grid` turn into two or more copies of themselves, and nothing else.
fn replicates(grid: &mut ChunkGrid) -> bool {
    (0..PASSES_FOR_SPARKS_TO_DIE).for_each(|_| grid.run_pass());
    let original = sorted(grid.cells());
    for _ in 0..MAX_PASSES_TO_REPLICATE {
        grid.run_pass();
        let population = grid.population();
        if population > MAX_GROUP_CELLS {
            break;
        } else if population > original.len() as u64
            && is_copies_of(&original, sorted(grid.cells()))
        {
            return true;
        }
    }
    false
}

/// Whether `cells` consists entirely of moved copies of `original`. Both lists are sorted, so the
/// first cell that is left is always the first cell of a copy.
fn is_copies_of(original: &[Point], mut cells: Vec<Point>) -> bool {
    let Some(&(x, y)) = original.first().filter(|_| cells.len().is_multiple_of(original.len()))
    else {
        return false;
    };
    while let Some(&first) = cells.first() {
        let mut copy =
            original.iter().map(|cell| (cell.0 + first.0 - x, cell.1 + first.1 - y)).peekable();
        cells.retain(|cell| copy.next_if_eq(cell).is_none());
        if copy.next().is_some() {
            return false;
        }
    }
    true
}
