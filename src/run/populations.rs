//! Records a board's population as it runs.

use super::Runner;
use crate::platform::control::Control;
use crate::universe::tiles::PopulationCounter;
use crate::{Board, Result, invalid};

/// For populations that are further apart than this, it is quicker to stop and count the board than
/// to count every generation on the way.
const MAX_SPACING_TO_COUNT_EVERY_GENERATION: u64 = 64;
/// About how long the CPU takes to advance one tile by one generation.
const CPU_SECONDS_PER_TILE_GENERATION: f64 = 2e-7;

/// Implements [`Board::record_populations`].
pub fn record_populations(
    board: &mut Board,
    generations: u64,
    every: u64,
    control: Control,
) -> Result<Vec<u128>> {
    let later = generations.checked_div(every).filter(|&count| count < 1 << 28);
    let later = later.ok_or_else(|| {
        invalid!("populations are at least 1 generation apart, and at most 2^28 are recorded")
    })?;
    let (first, last) = (board.generation(), board.generation_after(generations)?);
    let mut populations = vec![board.population()?];

    // A board that is counted as it steps stays on the CPU, so `auto` first gets its chance to move it.
    let cpu_seconds =
        board.tile_count() as f64 * generations as f64 * CPU_SECONDS_PER_TILE_GENERATION;
    if every <= MAX_SPACING_TO_COUNT_EVERY_GENERATION
        && board.engine().worthwhile_gpus(cpu_seconds).is_empty()
    {
        let mut counter = PopulationCounter::default();
        while board.generation() < last {
            control.yield_and_check()?;
            let done = board.generation() - first;
            let Some(all) = board.advance_and_count(generations - done, &mut counter)? else {
                break;
            };
            populations.extend(
                all.iter()
                    .skip((every - 1 - done % every) as usize)
                    .step_by(every as usize)
                    .map(|&it| u128::from(it)),
            );
        }
    }
    for index in populations.len() as u64..=later {
        Runner::new(board, control).ending_at(last).run_to(first + index * every)?;
        populations.push(board.population()?);
    }
    Runner::new(board, control).run_to(last)?;
    Ok(populations)
}
