//! Decides when a rising population has risen for long enough to be believed.

use std::sync::atomic::AtomicBool;

use super::series::{LinearGrowth, Series};
use crate::objects::Separation;
use crate::{Board, Rect, Result};

/// Generations for each cell of the starting pattern's size: enough for a slow ship to cross it.
const CROSSING_TIME: usize = 10;
/// What guns and puffers leave has short periods, and looking for longer ones is slow.
const LONGEST_PERIOD: u64 = 64;
/// A collision shows in the population within this many generations.
const AFTERMATH: usize = 100;

/// Growth may yet be stopped, as when a gun's gliders reach a distant eater. So it must outlast
/// every meeting that could be foreseen when it was first noticed.
pub struct GrowthCheck {
    /// The age by which a slow ship could have crossed the starting pattern.
    crossing: usize,
    /// The growth that is being checked, and the age at which it will be accepted.
    on_trial: Option<(LinearGrowth, usize)>,
}

impl GrowthCheck {
    /// `extent` takes in any boundary cells of a History or Super rule, which can stop growth too.
    pub fn new(extent: Rect) -> Self {
        let crossing = CROSSING_TIME * (extent.width as usize + extent.height as usize);
        Self { crossing, on_trial: None }
    }

    /// Returns the growth once it is accepted. At the `last_chance`, less evidence is enough.
    pub fn verdict(
        &mut self,
        board: &Board,
        series: &Series,
        last_chance: bool,
        stop: &AtomicBool,
    ) -> Result<Option<LinearGrowth>> {
        let (age, crossing) = (series.age(), self.crossing);
        let wait = if last_chance { (age / 8).max(100) } else { (age / 3).max(crossing).max(1024) };
        let Some(growth) = series.growth(wait).filter(|_| age >= crossing) else { return Ok(None) };
        let passes_at = match self.on_trial {
            Some((earlier, passes_at)) if earlier == growth => passes_at,
            _ => age.saturating_add(time_to_outlast(board, stop)?),
        };
        self.on_trial = Some((growth, passes_at));
        Ok((age >= passes_at).then_some(growth))
    }
}

/// How long it is until every object that is heading for a meeting has had its first.
fn time_to_outlast(board: &Board, stop: &AtomicBool) -> Result<usize> {
    // Only a Life-like pattern can be taken apart.
    if !board.rule().has_objects() {
        return Ok(0);
    }
    if !super::can_separate(board)? {
        return Ok(usize::MAX);
    }
    let cells = board.read(board.size().rect())?;
    let separation =
        Separation::of(&cells, board.rule(), board.generation(), LONGEST_PERIOD, stop)?;
    let mut first_meetings: Vec<Option<u64>> = vec![None; separation.objects.len()];
    for meeting in separation.meetings() {
        for object in meeting.objects {
            let first = first_meetings[object].get_or_insert(meeting.time);
            *first = meeting.time.min(*first);
        }
    }
    Ok(first_meetings.into_iter().flatten().max().map_or(0, |time| time as usize + AFTERMATH))
}
