//! Finds a board's cycle. A detector notices that a hash has come twice, some distance apart.
//! Replaying the run then finds the least divisor of that distance after which the cells repeat,
//! which is the period. Bisection finds the *onset*, the first generation of the cycle.

use super::recent_states::RecentStates;
use super::runner::Runner;
use super::scheduled_detector::ScheduledRepeatDetector;
use crate::board::Saved;
use crate::platform::control::Control;
use crate::{Board, Error, Result};

/// How a board repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cycle {
    /// The smallest number of generations after which the board is the same again.
    pub period: u64,
    /// The first generation that is part of the cycle. Generations before the search began are not
    /// considered.
    pub onset: u64,
    /// Whether states were compared cell for cell. If copies of the board did not fit in memory,
    /// the result rests on the hash.
    pub confirmed: bool,
}

/// Advances until the board is proved to repeat, or to generation `limit`. `between_batches` is as
/// for [`Runner::run`].
pub fn find_cycle<E: From<Error>>(
    board: &mut Board,
    limit: u64,
    mut detector: ScheduledRepeatDetector,
    control: Control,
    mut between_batches: impl FnMut(&Board) -> Result<u64, E>,
) -> Result<Option<Cycle>, E> {
    let (start, mut recent) = (Saved::of(board)?, RecentStates::starting_at(board.generation()));
    while let Some(distance) =
        Runner::new(board, control).with_repeat_detector(&mut detector).run(limit, |board| {
            recent.add_if_due(board)?;
            between_batches(board)
        })?
    {
        // The cycle most likely began after the last sample that matched nothing. If a recent state is
        // older than that, the search for the onset need not replay the whole run.
        let before_cycle =
            recent.older_than(board, distance.saturating_add(detector.schedule.sample_spacing));
        let mut cycle = confirm_cycle(board, distance, before_cycle.unwrap_or(&start), control)?;
        if before_cycle.is_some_and(|state| cycle.is_some_and(|it| it.onset == state.generation()))
        {
            cycle = confirm_cycle(board, distance, &start, control)?;
        }
        if cycle.is_some() {
            return Ok(cycle);
        }
    }
    drop(recent);
    let cycle = find_cycle_missed_at_end(board, detector, &start, control)?;
    Ok(cycle.filter(|cycle| cycle.onset + cycle.period <= limit))
}

/// At the end of a run, looks for a cycle that the board completed too recently for the detector to
/// notice. It runs a little further to do so, and then restores the board.
fn find_cycle_missed_at_end(
    board: &mut Board,
    mut detector: ScheduledRepeatDetector,
    start: &Saved,
    control: Control,
) -> Result<Option<Cycle>> {
    let spacing = detector.schedule.sample_spacing;
    let has_run = board.generation() != start.generation();
    if spacing == 1 || !has_run || board.generation_after(spacing).is_err() {
        return Ok(None);
    }
    if detector.is_hashing_suspended(board) {
        let Some(idle) = board.idle_generations()? else { return Ok(None) };
        return confirm_cycle(board, idle, start, control);
    }
    let end = Saved::of(board)?;
    let mut look_further = || {
        detector.add_extra_sample(board)?;
        for _ in 0..spacing {
            Runner::new(board, control).run_for(1)?;
            if let Some(distance) = detector.generations_since_match(board)?
                && let Some(cycle) = confirm_cycle(board, distance, start, control)?
            {
                return Ok(Some(cycle));
            }
        }
        Ok(None)
    };
    let found = look_further();
    end.restore(board)?;
    found
}

/// The board's cycle, if it is in one whose period divides `distance`. `start` is an earlier state
/// of the same run. The board is left as it was.
pub fn confirm_cycle(
    board: &mut Board,
    distance: u64,
    start: &Saved,
    control: Control,
) -> Result<Option<Cycle>> {
    let end = Saved::of(board)?;
    let mut search = || {
        let Some(period) = least_period(board, &end, distance, control)? else { return Ok(None) };
        let mut confirmed = end.can_compare_cells();
        let mut repeats = |board: &mut Board, here: &Saved| {
            confirmed &= here.can_compare_cells();
            Runner::new(board, control).run_for(period)?;
            here.has_same_live_cells(board)
        };
        // Each test in the bisection runs a whole period. If that is most of the run, it pays to
        // test first the earlier of the two generations that matched, which leaves few to bisect.
        let (mut known, seen) = (end.generation(), end.generation().saturating_sub(distance));
        if (start.generation()..start.generation().midpoint(known)).contains(&seen) {
            start.restore(board)?;
            Runner::new(board, control).run_to(seen)?;
            let here = Saved::of(board)?;
            known = if repeats(board, &here)? { seen } else { known };
        }
        let onset = first_generation_where(board, start, known, control, repeats)?;
        Ok(Some(Cycle { period, onset, confirmed }))
    };
    let found = search();
    end.restore(board)?;
    found
}

/// The least divisor of `multiple` after which the board matches `here` again, if there is one.
fn least_period(
    board: &mut Board,
    here: &Saved,
    multiple: u64,
    control: Control,
) -> Result<Option<u64>> {
    let small = (1..=multiple.isqrt()).filter(|&divisor| multiple.is_multiple_of(divisor));
    let mut divisors: Vec<u64> = small.flat_map(|divisor| [divisor, multiple / divisor]).collect();
    divisors.retain(|divisor| divisor.is_multiple_of(board.rule().background_period()));
    divisors.sort_unstable();
    divisors.dedup();
    for divisor in divisors {
        Runner::new(board, control).run_to(here.generation().saturating_add(divisor))?;
        if here.has_same_live_cells(board)? {
            return Ok(Some(divisor));
        }
    }
    Ok(None)
}

/// Finds by bisection the first generation from `start` on at which `test` is true. `test` must be
/// true at generation `known`, and stay true once it has become so. It is given the board at some
/// generation, and a saved copy of that state.
pub fn first_generation_where(
    board: &mut Board,
    start: &Saved,
    mut known: u64,
    control: Control,
    mut test: impl FnMut(&mut Board, &Saved) -> Result<bool>,
) -> Result<u64> {
    start.restore(board)?;
    if test(board, start)? {
        return Ok(start.generation());
    }
    let mut latest_failure = None;
    loop {
        let low = latest_failure.as_ref().unwrap_or(start);
        if known - low.generation() <= 1 {
            return Ok(known);
        }
        low.restore(board)?;
        Runner::new(board, control).run_to(low.generation().midpoint(known))?;
        let middle = Saved::of(board)?;
        if test(board, &middle)? {
            known = middle.generation();
        } else {
            latest_failure = Some(middle);
        }
    }
}
