//! Finds out what a pattern is: a still life, an oscillator, a spaceship, a gun, and so on.
//!
//! The pattern is stepped one generation at a time. Its cells are kept at a few generations, ever
//! further apart, and each new generation is compared with those. That finds any pattern which
//! repeats, in place or elsewhere.
//!
//! A pattern that sends out ships never repeats as a whole. So its population is recorded too. If
//! the population is steady, `settling` tries to prove that only separate objects are left. That
//! also gives the period of oscillators that would take too long to repeat together. If it
//! rises, `linear_growth` and `quadratic_growth` judge whether it will go on rising.

mod emitter;
mod emitter_proof;
#[cfg(any(test, feature = "front-end"))]
pub mod facts;
mod figures;
mod identity;
pub mod large_objects;
mod linear_growth;
mod many;
mod motion;
mod past_generations;
mod population_history;
mod quadratic_growth;
pub mod record;
mod settling;
pub mod small_object;
#[cfg(test)]
mod tests;

use crate::board::Saved;
use crate::objects::{self, Orbit, Point, torus};
use crate::platform::control::Control;
use crate::run::{Runner, first_generation_where};
use crate::{Board, Cells, Edge, Rect, Result, Size, invalid};
pub use emitter::{Emission, Emitter};
pub use figures::Figures;
pub use identity::{Growth, Identity, Kind};
use linear_growth::LinearGrowthCheck;
pub use many::Identified;
use past_generations::{PastGenerations, Repeat};
use population_history::PopulationHistory;
use quadratic_growth::QuadraticGrowthCheck;
use settling::SettlingCheck;

/// An object that is wider or taller than this gets no apgcode.
const MAX_SIDE_FOR_APGCODE: u64 = 10_000;
/// Roughly the memory that it takes to measure or to separate a pattern, for each live cell.
const ANALYSIS_BYTES_PER_CELL: u64 = 200;
/// A pattern whose parts give it a longer period than this is not run through that period, and so
/// is not measured.
const MAX_PERIOD_TO_MEASURE: u64 = 1 << 18;

/// The run so far, as the checks for settling and for growth are shown it.
#[derive(Clone, Copy)]
struct RunSoFar<'a> {
    board: &'a Board,
    history: &'a PopulationHistory,
    /// Whether the run has reached its limit, so that there will be no later check.
    is_at_limit: bool,
    control: Control<'a>,
}

/// Implements [`Board::identify`].
pub fn identify(mut board: Board, limit: u64, control: Control) -> Result<Identity> {
    // A boundary cell kills its neighbours. No other mark of a History or Super rule affects live cells.
    let has_no_boundary = |cells: Cells| Ok(cells.boundary_state_runs().next().is_none());
    if board.rule().has_marks() && board.holds_for_all_parts(has_no_boundary)? {
        board.set_rule(board.rule().without_marks())?;
    }
    if board.size() == Size::OPEN
        && board.stored_population()? <= small_object::MAX_POPULATION.into()
        && let Some(identity) = small_object::identify(
            &board.read(board.rect())?,
            board.rule(),
            board.generation(),
            limit,
        )?
    {
        return Ok(identity);
    }
    identify_by_running(board, limit, control)
}

fn identify_by_running(mut board: Board, limit: u64, control: Control) -> Result<Identity> {
    let start = Saved::of(&board)?;
    let (first, mut history) = (start.generation(), PopulationHistory::default());
    let (mut past, mut next_age_to_keep) = (PastGenerations::default(), 0);
    let mut growth_check = LinearGrowthCheck::default();
    let mut settling_check = SettlingCheck::default();
    let mut quadratic_check = QuadraticGrowthCheck::default();
    // Settling and growth can be judged only in open space. On any other board, a ship that escapes
    // comes back or meets a wall.
    let mut is_in_open_space = board.size() == Size::OPEN;
    loop {
        let (now, (population, bounds)) = (board.generation(), population_and_bounds(&board)?);
        let unknown = Identity { population, examined: now, ..Identity::default() };
        let Some(bounds) = bounds else {
            let (period, onset, displacement) = (Some(1), Some(now), Some((0, 0)));
            return Ok(Identity { kind: Kind::Dies, period, onset, displacement, ..unknown });
        };
        history.push(population, bounds);
        is_in_open_space &= board.rect().contains(bounds.grown(board.rule().range().into()));
        let found = |kind, period, onset: u64| {
            let population = history.populations[(onset - first) as usize];
            Identity { kind, period, onset: Some(onset), population, ..unknown.clone() }
        };

        if let Some(repeat) = past.find(&board, population, bounds, control)? {
            let Repeat { period, displacement } = repeat;
            let (apgcode, figures) = apgcode_and_figures(&mut board, population, repeat, control)?;
            let name =
                apgcode.as_ref().and_then(|code| objects::names::common_name(code, board.rule()));
            let onset =
                first_generation_where(&mut board, &start, now - period, control, |board, _| {
                    repeats_after_one_period(board, repeat, control)
                })?;
            let identity = found(repeat.kind(), Some(period), onset);
            let displacement = Some(displacement);
            return Ok(Identity { displacement, apgcode, name, figures, ..identity });
        }

        let (is_last, is_kept) = (now - first == limit, now - first == next_age_to_keep);
        let run = RunSoFar { board: &board, history: &history, is_at_limit: is_last, control };
        if (is_last || is_kept)
            && let Some(settled) = settling_check.prove_settled(run)?
        {
            if settled.has_different_velocities() && is_in_open_space {
                let onset = settled.onset(&mut board, &start, &history, control)?;
                return Ok(found(Kind::Settles, settled.population_period(), onset));
            }
            if let Some(repeat) = settled.repeat_of_whole_pattern(board.rule())
                && repeat.period > (limit - (now - first)).min(MAX_PERIOD_TO_MEASURE)
                && (is_in_open_space || settled.stays_clear_of_edge(&board))
            {
                let onset = settled.onset(&mut board, &start, &history, control)?;
                let identity = found(repeat.kind(), Some(repeat.period), onset);
                return Ok(Identity { displacement: Some(repeat.displacement), ..identity });
            }
        }
        if (is_last || is_kept) && is_in_open_space {
            if let Some(growth) = growth_check.confirmed_growth(run)? {
                let (period, onset) = (growth.period as u64, first + growth.onset as u64);
                let source = emitter_proof::prove_emitter(run, growth.period)?;
                return Ok(Identity {
                    growth: Some(Growth::Linear),
                    source,
                    ..found(Kind::Grows, Some(period), onset)
                });
            }
            if let Some((examined, population)) = quadratic_check.confirmed_growth(run, limit)? {
                let growth = Some(Growth::Quadratic);
                return Ok(Identity { kind: Kind::Grows, growth, population, examined, ..unknown });
            }
        }
        if is_last {
            return Ok(unknown);
        }
        if is_kept {
            next_age_to_keep += 1 + next_age_to_keep / 4;
            past.add(&board, population, bounds)?;
        }
        Runner::new(&mut board, control).run_for(1)?;
    }
}

/// The board's population and bounds. It fails if the population is too large for the 64 bits in
/// which populations are recorded, summed and subtracted.
fn population_and_bounds(board: &Board) -> Result<(u64, Option<Rect>)> {
    match board.population_and_bounds()? {
        (population, bounds) if population <= 1 << 62 => Ok((population as u64, bounds)),
        (population, _) => Err(invalid!(
            "a pattern is identified only while it has at most 2^62 cells, and this has {population}"
        )),
    }
}

/// Whether there is enough memory to split the pattern into objects.
pub fn has_memory_for_analysis(board: &Board) -> Result<bool> {
    Ok(board.stored_population()?
        <= u128::from(board.engine().max_bytes_for_cell_lists() / ANALYSIS_BYTES_PER_CELL))
}

/// Advances the board by one period, and says whether its cells are then the same but for the move.
fn repeats_after_one_period(board: &mut Board, repeat: Repeat, control: Control) -> Result<bool> {
    if repeat.displacement == (0, 0) && past_generations::is_too_large_to_list(board)? {
        let before = board.try_clone()?;
        Runner::new(board, control).run_for(repeat.period)?;
        return before.has_same_live_cells(board);
    }
    let size = board.size();
    let expected = torus::moved(&board.read(board.rect())?, repeat.displacement, size)?;
    Runner::new(board, control).run_for(repeat.period)?;
    Ok(board.read(board.rect())? == expected)
}

/// Describes a board that repeats. This may advance the board by one period.
fn apgcode_and_figures(
    board: &mut Board,
    population: u64,
    repeat: Repeat,
    control: Control,
) -> Result<(Option<String>, Option<Figures>)> {
    let (size, is_torus) = (board.size(), board.edge() == Edge::Torus);
    let mut cells = None;
    if board.rule().has_separable_objects() && population <= Orbit::MAX_CELLS as u64 {
        let all = board.read(board.rect())?;
        cells = if is_torus { torus::moved_off_seams(&all, size)? } else { Some(all) };
    }
    let apgcode = cells.as_ref().and_then(|cells| apgcode(board, cells, repeat.period));
    // A torus's seam may cut the object in two, so it is measured in one piece on the unbounded board.
    let figures = match cells.filter(|_| apgcode.is_some() && is_torus && size != Size::OPEN) {
        Some(cells) => Figures::of(&mut board.alone_on_open_board(cells)?, repeat, control)?,
        None => Figures::of(board, repeat, control)?,
    };
    Ok((apgcode, figures))
}

/// The apgcode of the board's `cells`, if they would repeat with the same `period` in open space.
fn apgcode(board: &Board, cells: &Cells, period: u64) -> Option<String> {
    let (size, is_torus) = (board.size(), board.edge() == Edge::Torus);
    let orbit = Orbit::of_cells(cells.iter().collect(), board.rule(), board.generation(), period)?;
    let is_codable = |phase: &Vec<Point>| {
        let bounds = objects::bounds(phase);
        let has_room = if is_torus {
            torus::fits_without_touching_itself(bounds, size)
        } else {
            size.rect().contains(bounds.grown(1))
        };
        has_room && bounds.width.max(bounds.height) <= MAX_SIDE_FOR_APGCODE
    };
    (orbit.period() == period && orbit.phases.iter().all(is_codable)).then(|| orbit.apgcode())?
}
