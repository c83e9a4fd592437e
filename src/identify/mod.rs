//! Steps a pattern one generation at a time, until it is seen to repeat, to settle or to grow.

mod emitter;
mod facts;
mod figures;
mod growing;
mod identity;
mod landmarks;
mod many;
mod quadratic;
pub mod record;
mod series;
mod settling;
#[cfg(test)]
mod tests;
mod true_period;

use std::sync::atomic::AtomicBool;

use crate::board::Saved;
use crate::objects::{self, Orbit, Point, torus};
use crate::run::{Runner, first_generation_where};
use crate::{Board, Cells, Edge, Result, Size};
pub use emitter::{Emission, Emitter};
pub use figures::Figures;
use growing::GrowthCheck;
pub use identity::{Growth, Identity, Kind};
use landmarks::{Landmarks, Repeat};
pub use many::Identified;
use quadratic::QuadraticCheck;
use series::Series;
use settling::Settled;

const WIDEST_CODED: u32 = 10_000;

/// The work of [`Board::identify`].
pub fn identify(mut board: Board, limit: u64, stop: &AtomicBool) -> Result<Identity> {
    if board.rule().has_marks() && !has_boundary(&board)? {
        board.try_set_rule(board.rule().without_marks())?;
    }
    let start = Saved::of(&board)?;
    let (first, mut series) = (start.generation(), Series::default());
    let (mut landmarks, mut next_landmark) = (Landmarks::default(), 0);
    let mut growth_check = GrowthCheck::new(board.extent()?.unwrap_or_default());
    let mut quadratic_check = QuadraticCheck::default();
    // On any other board, what escapes comes back or meets a wall.
    let mut is_in_open_space = board.size() == Size::OPEN;
    loop {
        let (now, (population, bounds)) = (board.generation(), board.population_and_bounds()?);
        let unknown = Identity::unknown(population, now);
        let Some(bounds) = bounds else {
            let (period, onset, displacement) = (Some(1), Some(now), Some((0, 0)));
            return Ok(Identity { kind: Kind::Dies, period, onset, displacement, ..unknown });
        };
        series.push(population, bounds);
        is_in_open_space &= board.size().rect().contains(bounds.grown(board.rule().range().into()));
        let found = |kind, period, onset: u64| {
            let population = series.populations[(onset - first) as usize];
            Identity { kind, period, onset: Some(onset), population, ..unknown.clone() }
        };

        if let Some(repeat) = landmarks.find(&board, population, bounds, stop)? {
            let Repeat { period, displacement } = repeat;
            let (apgcode, figures) = apgcode_and_figures(&mut board, population, repeat, stop)?;
            let name = apgcode.as_ref().and_then(|code| objects::names::of(code, board.rule()));
            let onset =
                first_generation_where(&mut board, &start, now - period, stop, |board, _| {
                    repeats(board, repeat, stop)
                })?;
            let kind = match (period, displacement) {
                (1, (0, 0)) => Kind::StillLife,
                (_, (0, 0)) => Kind::Oscillator,
                _ => Kind::Spaceship,
            };
            let identity = found(kind, Some(period), onset);
            return Ok(Identity {
                displacement: Some(displacement),
                apgcode,
                name,
                figures,
                ..identity
            });
        }

        let (is_last, is_landmark) = (now - first == limit, now - first == next_landmark);
        if (is_last || is_landmark) && is_in_open_space {
            if let Some(settled) = Settled::prove(&board, &series, stop)? {
                let onset = settled.onset(&mut board, &start, &series, stop)?;
                return Ok(found(Kind::Settles, settled.population_period(), onset));
            }
            if let Some(growth) = growth_check.verdict(&board, &series, is_last, stop)? {
                let (period, onset) = (growth.period as u64, first + growth.onset as u64);
                let source = true_period::prove(&board, &series, growth.period, stop)?;
                return Ok(Identity {
                    growth: Some(Growth::Linear),
                    source,
                    ..found(Kind::Grows, Some(period), onset)
                });
            }
            if let Some((examined, population)) =
                quadratic_check.verdict(&board, &series, limit, stop)?
            {
                let growth = Some(Growth::Quadratic);
                return Ok(Identity { kind: Kind::Grows, growth, population, examined, ..unknown });
            }
        }
        if is_last {
            return Ok(unknown);
        }
        if is_landmark {
            next_landmark += 1 + next_landmark / 4;
            landmarks.add(&board, population, bounds)?;
        }
        Runner::new(&mut board, stop).run_for(1)?;
    }
}

/// Under a History or Super rule, whether a mark has any effect on the live cells.
fn has_boundary(board: &Board) -> Result<bool> {
    for part in board.parts(board.size().rect()) {
        if part?.boundary_runs().next().is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether there is the memory to take the pattern apart into objects.
fn can_separate(board: &Board) -> Result<bool> {
    const BYTES_PER_CELL: u64 = 200;
    Ok(board.population()?.saturating_mul(BYTES_PER_CELL) <= board.engine().working_memory())
}

/// Advances one period, and says whether that only moved the cells.
fn repeats(board: &mut Board, repeat: Repeat, stop: &AtomicBool) -> Result<bool> {
    let size = board.size();
    let expected = torus::moved(&board.read(size.rect())?, repeat.displacement, size)?;
    Runner::new(board, stop).run_for(repeat.period)?;
    Ok(board.read(size.rect())? == expected)
}

/// Describes a board that repeats. This may advance the board by one period.
fn apgcode_and_figures(
    board: &mut Board,
    population: u64,
    repeat: Repeat,
    stop: &AtomicBool,
) -> Result<(Option<String>, Option<Figures>)> {
    let (size, is_torus) = (board.size(), board.edge() == Edge::Torus);
    let mut cells = None;
    if board.rule().has_objects() && population <= Orbit::MOST_CELLS as u64 {
        let all = board.read(size.rect())?;
        cells = if is_torus { torus::unrolled(&all, size)? } else { Some(all) };
    }
    let apgcode = cells.as_ref().and_then(|cells| apgcode(board, cells, repeat.period));
    // A torus's seam may cut the object in two, so it is measured in one piece on the open board.
    let figures = match cells.filter(|_| apgcode.is_some() && is_torus && size != Size::OPEN) {
        Some(cells) => Figures::of(&mut board.alone_on_open_board(cells)?, repeat, stop)?,
        None => Figures::of(board, repeat, stop)?,
    };
    Ok((apgcode, figures))
}

/// The apgcode of the board's `cells`, if they would repeat with the same `period` in open space.
fn apgcode(board: &Board, cells: &Cells, period: u64) -> Option<String> {
    let (size, is_torus) = (board.size(), board.edge() == Edge::Torus);
    let orbit = Orbit::of(cells.iter().collect(), board.rule(), board.generation(), period)?;
    let is_codable = |phase: &Vec<Point>| {
        let bounds = objects::bounds(phase);
        let stands_free = if is_torus {
            torus::stands_free(bounds, size)
        } else {
            size.rect().contains(bounds.grown(1))
        };
        stands_free && bounds.width.max(bounds.height) <= WIDEST_CODED
    };
    (orbit.period() == period && orbit.phases().iter().all(is_codable)).then(|| orbit.apgcode())?
}
