//! Proves that a pattern has settled while ships escape from it, and finds when it did.

use std::collections::BTreeMap;

use super::population_history::PopulationHistory;
use crate::board::Saved;
use crate::objects::{Object, Separation, least_common_multiple};
use crate::platform::control::Control;
use crate::run::Runner;
use crate::{Board, Cells, Result};

/// The search for objects tries periods up to the pattern's age, clamped to this range.
const MAX_PERIOD_RANGE: (u64, u64) = (64, 4096);
/// The population's period is not worked out if the objects' common period is longer than this.
const MAX_POPULATION_PERIOD: u64 = 1 << 20;

/// A pattern that consists only of objects that will never meet again.
pub struct Settled {
    objects: Vec<Object>,
    /// The generation at which the objects were found, which is their time 0.
    generation: u64,
    /// For each period, the population of all objects of that period in each phase.
    populations: BTreeMap<u64, Vec<u64>>,
}

impl Settled {
    /// Returns the board's objects, if it can prove that they will never meet in open space.
    pub fn prove(
        board: &Board,
        history: &PopulationHistory,
        control: Control,
    ) -> Result<Option<Self>> {
        if !history.is_steady() || !board.rule().has_objects() || !super::can_separate(board)? {
            return Ok(None);
        }
        let (cells, generation) = (board.read(board.size().rect())?, board.generation());
        let max_period = (history.age() as u64).clamp(MAX_PERIOD_RANGE.0, MAX_PERIOD_RANGE.1);
        let separation = Separation::of(&cells, board.rule(), generation, max_period, control)?;
        // If all the objects have one velocity, the whole pattern repeats, and the caller will see
        // that.
        let move_apart =
            separation.objects.windows(2).any(|pair| pair[0].velocity() != pair[1].velocity());
        if !move_apart || !separation.is_settled() {
            return Ok(None);
        }
        let mut populations = BTreeMap::new();
        for Object { orbit, .. } in &separation.objects {
            let totals =
                populations.entry(orbit.period()).or_insert_with(|| vec![0; orbit.phases().len()]);
            for (total, phase) in totals.iter_mut().zip(orbit.phases()) {
                *total += phase.len() as u64;
            }
        }
        Ok(Some(Self { objects: separation.objects, generation, populations }))
    }

    /// Finds when the pattern settled. That is the first generation from which the board's cells
    /// are exactly the final objects, traced back along their paths. This replays the board from
    /// `start`.
    pub fn onset(
        &self,
        board: &mut Board,
        start: &Saved,
        history: &PopulationHistory,
        control: Control,
    ) -> Result<u64> {
        // The populations rule out most generations without a look at the cells.
        let from_the_end = history.populations.iter().rev().zip(0..);
        let alike =
            from_the_end.take_while(|&(&population, ago)| population == self.population_at(-ago));
        let earliest = self.generation - (alike.count() as u64 - 1);
        let mut onset = earliest;
        start.restore(board)?;
        for generation in earliest..self.generation {
            Runner::new(board, control).run_to(generation)?;
            let time = -((self.generation - generation) as i64);
            let traced =
                Cells::from_points(self.objects.iter().flat_map(|object| object.cells_at(time)))?;
            if board.read(board.size().rect())? != traced {
                onset = generation + 1;
            }
        }
        Ok(onset)
    }

    /// The least period of the total population, or `None` if the objects' common period is too
    /// long.
    pub fn population_period(&self) -> Option<u64> {
        let common = self.populations.keys().copied().try_fold(1, least_common_multiple);
        let common = common.filter(|&common| common <= MAX_POPULATION_PERIOD)?;
        (1..=common).filter(|&period| common.is_multiple_of(period)).find(|&period| {
            (0..common as i64)
                .all(|time| self.population_at(time) == self.population_at(time + period as i64))
        })
    }

    fn population_at(&self, time: i64) -> u64 {
        let phases = self.populations.iter();
        phases.map(|(&period, totals)| totals[time.rem_euclid(period as i64) as usize]).sum()
    }
}
