//! Decides whether a population that has been rising steadily will go on doing so.
//!
//! Growth can still stop or change: a gun's gliders reach a distant eater, a puffer catches a slower
//! ship, two streams cross, or a fuse burns up to the engine that lays it. Each of those shows in the
//! population. So a copy of the board runs ahead on HashLife, until even the slowest approach would
//! have ended, and must have exactly the predicted population all the way. That takes little time,
//! since a pattern that grows linearly is very regular.

use super::RunSoFar;
use super::population_history::LinearGrowth;
use crate::run::Runner;
use crate::{Board, Engine, Error, Result};

/// Growth is tested once it has lasted for this many generations, and for a third of the run.
const MIN_GROWTH_GENERATIONS: usize = 1024;
/// At the end of the run, this many generations and an eighth of the run are enough.
const MIN_GROWTH_GENERATIONS_AT_LIMIT: usize = 100;
/// The copy runs for at least this many generations for each cell of the pattern's size.
const MIN_LOOKAHEAD_PER_CELL_OF_SIZE: u64 = 1024;
/// A long period does not make the copy run further than this.
const MAX_LOOKAHEAD_GENERATIONS: u64 = 1 << 28;
/// The copy may take this much memory.
const MAX_HASHLIFE_BYTES: u64 = 1 << 30;

#[derive(Default)]
pub struct LinearGrowthCheck {
    /// The last growth that a copy has failed to confirm. It is not tested again.
    last_disproved_growth: Option<LinearGrowth>,
}

impl LinearGrowthCheck {
    /// Returns the growth that the run ends in, if it will last.
    pub(super) fn confirmed_growth(&mut self, run: RunSoFar) -> Result<Option<LinearGrowth>> {
        let RunSoFar { board, history, is_at_limit, control } = run;
        let age = history.age();
        let min_duration = if is_at_limit {
            (age / 8).max(MIN_GROWTH_GENERATIONS_AT_LIMIT)
        } else {
            (age / 3).max(MIN_GROWTH_GENERATIONS)
        };
        let Some(growth) = history
            .linear_growth(min_duration)
            .filter(|&it| Some(it) != self.last_disproved_growth)
        else {
            return Ok(None);
        };
        if !super::has_memory_for_analysis(board)? && !board.is_tree_too_large_to_list()? {
            return Ok(None);
        }
        // HashLife cannot run a rule of a greater range.
        if board.rule().range() > 1 {
            let lasts = super::motion::no_parts_will_collide(board, growth.period as u64, control)?;
            return Ok(lasts.then_some(growth));
        }
        match growth_continues_on_hashlife(run, growth) {
            Ok(true) => return Ok(Some(growth)),
            Ok(false) | Err(Error::OutOfMemory { .. } | Error::ReachedBorder) => {}
            Err(error) => return Err(error),
        }
        self.last_disproved_growth = Some(growth);
        Ok(None)
    }
}

/// Whether a copy of the board keeps to `growth` until all parts that approach each other have met.
fn growth_continues_on_hashlife(run: RunSoFar, growth: LinearGrowth) -> Result<bool> {
    let RunSoFar { board, history, control, .. } = run;
    let mut ahead = if board.is_tree_too_large_to_list()? {
        board.try_clone()?
    } else {
        let memory = board.engine().max_bytes_for_cell_lists().min(MAX_HASHLIFE_BYTES);
        let (engine, cells) =
            (Engine::hashlife().with_memory_limit(memory), board.read_with_marks(board.rect())?);
        Board::open_board_with(&engine, board.rule(), board.generation(), cells)?
    };
    let (first, horizon) =
        (ahead.generation(), generations_to_look_ahead(board, growth.period as u64)?);
    let mut runner = Runner::new(&mut ahead, control);
    let mut holds = true;
    // Each leg doubles the time, so that HashLife's steps are powers of two.
    for leg in
        (MIN_GROWTH_GENERATIONS.ilog2()..u64::BITS - 1).take_while(|leg| 1 << (leg - 1) < horizon)
    {
        let outcome = runner.run(first.saturating_add(1 << leg), |ahead| {
            let predicted = history.predicted_population(growth, ahead.generation() - first);
            holds = ahead.stored_population()? == predicted;
            if holds { Ok(u64::MAX) } else { Err(Error::Cancelled) }
        });
        if !holds {
            return Ok(false);
        }
        outcome?;
    }
    Ok(true)
}

/// In how many generations any two parts of the pattern that approach each other will have met.
///
/// Each part moves by whole cells in about a `period`. So one part gains on another by at least
/// about a cell in a period. Two streams at a shallow angle may take a period times as long as that
/// to cross.
fn generations_to_look_ahead(board: &Board, period: u64) -> Result<u64> {
    // The extent includes the boundary cells of a History or Super rule, which can stop growth too.
    let extent = board.extent()?.unwrap_or_default();
    let size = extent.width + extent.height;
    let for_period = size.saturating_mul(period).saturating_mul(period);
    Ok(for_period
        .min(MAX_LOOKAHEAD_GENERATIONS)
        .max(size.saturating_mul(MIN_LOOKAHEAD_PER_CELL_OF_SIZE)))
}
