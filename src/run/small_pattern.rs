//! Advances a small pattern on the soup search's chunks. Making a board would take longer than the run.

use std::cell::RefCell;

use bytemuck::Zeroable;
use fearless_simd::Level;

use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::backend::cpu::chunk::{Chunk, ChunkStepper, PASS_GENERATIONS};
use crate::{Cells, Result, Rule, Size};

const MAX_POPULATION: u64 = 20_000;
/// A run is left to a board once it seems to need more than this many passes of one chunk, which take
/// some milliseconds. HashLife or more threads may then help.
const MAX_CHUNK_PASSES: u64 = 200_000;
/// Even a run that seems too long gets this many, since the pattern may soon die or settle.
const MIN_CHUNK_PASSES: u64 = 2000;

thread_local! {
    /// The last stepper, with its rule and its first generation's phase. Most rules have to be compiled.
    static LAST_STEPPER: RefCell<Option<((Rule, u64), ChunkStepper)>> = const { RefCell::new(None) };
}

/// Advances `cells`, which are in this `phase` of the background, by as many of `generations` as are
/// quick. Returns the cells and the generations that were done, or `None` if chunks do not suit them.
pub fn advance_small_pattern(
    cells: &Cells,
    rule: Rule,
    phase: u64,
    generations: u64,
) -> Result<Option<(Cells, u64)>> {
    let pass_length = PASS_GENERATIONS as u64;
    let reach =
        cells.bounds().unwrap_or_default().grown(((MAX_CHUNK_PASSES + 2) * pass_length) as i64);
    if !rule.is_life_like()
        || cells.population() > MAX_POPULATION
        || !Size::OPEN.rect().contains(reach)
    {
        return Ok(None);
    }
    let mut grid = ChunkGrid::new(LAST_STEPPER.with_borrow_mut(|last| {
        last.take_if(|(key, _)| *key != (rule, phase));
        last.get_or_insert_with(|| ((rule, phase), ChunkStepper::new(Level::new(), rule, phase)))
            .1
            .clone()
    }));
    grid.flip(cells.iter());

    let (mut left, mut work) = (generations, 0);
    while left >= pass_length && !grid.awake_slots().is_empty() {
        let awake = grid.awake_slots().len() as u64;
        let expected_work = awake.saturating_mul(left / pass_length).saturating_add(work);
        if work >= MIN_CHUNK_PASSES && expected_work > MAX_CHUNK_PASSES {
            return Ok(Some((Cells::from_points(grid.cells())?, generations - left)));
        }
        grid.run_pass();
        (left, work) = (left - pass_length, work + awake);
    }
    // If no chunk is awake, any further whole passes would change nothing.
    let mut points = Vec::new();
    match (left % pass_length) as usize {
        0 => points.extend(grid.cells()),
        last_age => {
            grid.wake_all();
            grid.run_pass_with_callback(|grid, age, slot, window| {
                if age == last_age {
                    let mut chunk = Chunk::zeroed();
                    grid.stepper.accumulate_cells(window, age, &mut chunk);
                    points.extend(grid.board_positions(slot, &chunk));
                }
            })
        }
    }
    points.sort_unstable_by_key(|&(x, y)| (y, x));
    Ok(Some((Cells::from_points(points)?, generations)))
}
