//! Recognises a replicator early. Its copies keep a soup changing for ever, at a growing cost.

use super::runner::SoupRunner;
use crate::Rect;
use crate::backend::cpu::chunk::PASS;
use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::objects::{Point, sorted};

/// Checks fall on multiples of this, ever further apart.
const CHECK_INTERVAL: u64 = 960;
/// Only cells this far from the soup are tried. No GPU's arena reaches so far, so the host sees every
/// check that could succeed.
const LEAST_DISTANCE: i64 = 300;
/// A group is the cells within this distance of its outermost one.
const FRONT: i64 = 12;
/// In this many passes, the sparks among those cells die.
const SETTLING_PASSES: usize = 12;
const WATCHED_PASSES: usize = 768 / PASS;
/// Gliders outrun a replicator, so this many groups of cells are tried, from the outside in.
const MOST_TRIES: usize = 64;
const MOST_CELLS: u64 = 1000;

pub fn is_check_due(generation: u64) -> bool {
    generation.is_multiple_of(CHECK_INTERVAL)
        && (1..=2).contains(&(generation / CHECK_INTERVAL).count_ones())
}

impl SoupRunner {
    /// Whether some outlying cells of the soup, on their own, turn into nothing but copies of themselves.
    pub(super) fn has_replicator(&self) -> bool {
        let chunks = &self.soup_cells.chunks;
        let distance = |(x, y): Point, from: Point| (x - from.0).abs().max((y - from.1).abs());
        // A replicator keeps its chunks awake. Most soups have only ships so far out, which are lifted.
        let near = Rect::of_cell((0, 0)).grown(LEAST_DISTANCE - 1);
        if chunks.awake().iter().all(|&id| near.contains(chunks.slots()[id].area())) {
            return false;
        }
        // Whether a ship is lifted depends on what has been learnt, so the result must not depend on it.
        let mut all = Vec::from_iter(
            self.soup_cells.cells().filter(|&cell| distance(cell, (0, 0)) >= LEAST_DISTANCE),
        );
        all.sort_unstable_by_key(|&cell| (-distance(cell, (0, 0)), cell));
        let mut spare = ChunkGrid::new(chunks.stepper.clone());
        for _ in 0..MOST_TRIES {
            let Some(&farthest) = all.first() else { break };
            spare.clear();
            spare.flip(all.extract_if(.., |&mut cell| distance(cell, farthest) <= FRONT));
            if replicates(&mut spare) {
                return true;
            }
        }
        false
    }
}

fn replicates(grid: &mut ChunkGrid) -> bool {
    (0..SETTLING_PASSES).for_each(|_| grid.pass());
    let original = sorted(grid.cells());
    for _ in 0..WATCHED_PASSES {
        grid.pass();
        let population = grid.population();
        if population > MOST_CELLS {
            break;
        } else if population > original.len() as u64
            && is_copies_of(&original, sorted(grid.cells()))
        {
            return true;
        }
    }
    false
}

/// Both lists are sorted, so the first cell that is left always starts a copy.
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
