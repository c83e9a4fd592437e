//! Decides when a population has risen steadily for long enough to report linear growth.

use super::population_history::{LinearGrowth, PopulationHistory};
use crate::objects::Separation;
use crate::platform::control::Control;
use crate::{Board, Rect, Result};

/// A slow ship takes this many generations to move by one cell.
const SLOW_SHIP_GENERATIONS_PER_CELL: usize = 10;
/// The longest period of object to look for. What guns and puffers leave has short periods, and
/// looking for longer ones is slow.
const MAX_PERIOD: u64 = 64;
/// A collision shows in the population within this many generations.
const COLLISION_DELAY: usize = 100;

/// Waits before it accepts growth, because growth can still stop, as when a gun's gliders reach a
/// distant eater. The growth must outlast every collision that could be foreseen when it was first
/// seen.
pub struct LinearGrowthCheck {
    /// The age by which a slow ship could have crossed the starting pattern.
    crossing_age: usize,
    /// The growth that is being checked, and the age at which it will be accepted.
    candidate: Option<(LinearGrowth, usize)>,
}

impl LinearGrowthCheck {
    /// `extent` is the starting pattern's bounding box. It includes any boundary cells of a History
    /// or Super rule, since those can stop growth too.
    pub fn new(extent: Rect) -> Self {
        let crossing_age =
            SLOW_SHIP_GENERATIONS_PER_CELL * (extent.width as usize + extent.height as usize);
        Self { crossing_age, candidate: None }
    }

    /// Returns the growth once it is accepted. `last_chance` means that the run is at its limit,
    /// and then a shorter stretch of growth is enough.
    pub fn confirmed_growth(
        &mut self,
        board: &Board,
        history: &PopulationHistory,
        last_chance: bool,
        control: Control,
    ) -> Result<Option<LinearGrowth>> {
        let (age, crossing_age) = (history.age(), self.crossing_age);
        let min_duration =
            if last_chance { (age / 8).max(100) } else { (age / 3).max(crossing_age).max(1024) };
        let Some(growth) = history.growth(min_duration).filter(|_| age >= crossing_age) else {
            return Ok(None);
        };
        let accepted_at = match self.candidate {
            Some((earlier, accepted_at)) if earlier == growth => accepted_at,
            _ => age.saturating_add(time_until_collisions_end(board, control)?),
        };
        self.candidate = Some((growth, accepted_at));
        Ok((age >= accepted_at).then_some(growth))
    }
}

/// In how many generations each object that is heading for a collision will have had its first, and
/// the effect will show in the population.
fn time_until_collisions_end(board: &Board, control: Control) -> Result<usize> {
    // Collisions can be foreseen only under a rule whose patterns can be split into objects.
    if !board.rule().has_objects() {
        return Ok(0);
    }
    if !super::can_separate(board)? {
        return Ok(usize::MAX);
    }
    let cells = board.read(board.size().rect())?;
    let separation = Separation::of(&cells, board.rule(), board.generation(), MAX_PERIOD, control)?;
    let mut first_meetings: Vec<Option<u64>> = vec![None; separation.objects.len()];
    for meeting in separation.meetings() {
        for object in meeting.objects {
            let first = first_meetings[object].get_or_insert(meeting.time);
            *first = meeting.time.min(*first);
        }
    }
    Ok(first_meetings.into_iter().flatten().max().map_or(0, |time| time as usize + COLLISION_DELAY))
}
