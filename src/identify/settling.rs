//! Proves that a pattern has settled into objects that never meet, and finds when it did.

use std::collections::BTreeMap;

use super::RunSoFar;
use super::large_objects::LargeObjectFinder;
use super::past_generations::Repeat;
use super::population_history::PopulationHistory;
use crate::board::Saved;
use crate::objects::{Object, Separation, least_common_multiple, sorted};
use crate::platform::control::Control;
use crate::run::Runner;
use crate::{Board, Cells, Result, Rule, Size};

/// The search for objects tries periods up to the pattern's age, clamped to this range.
const OBJECT_PERIOD_LIMIT_RANGE: (u64, u64) = (64, 4096);
/// The population's period is not worked out if the objects' common period is longer than this.
const MAX_POPULATION_PERIOD: u64 = 1 << 20;

/// The search for large objects is costly, so it first runs at this age, and then each time that the
/// age has risen by [`SEARCH_AGE_RATIO`].
const MIN_AGE_FOR_LARGE_OBJECTS: u64 = 2048;
const SEARCH_AGE_RATIO: u64 = 4;
/// The longest period to look for in the cells that belong to no large object.
const MAX_SMALL_OBJECT_PERIOD: u64 = 128;

#[derive(Default)]
pub struct SettlingCheck {
    /// The age at which large objects were last looked for.
    last_large_search_age: u64,
}

impl SettlingCheck {
    /// Returns the board's objects, if it can prove that they would never meet in open space.
    pub(super) fn prove_settled(&mut self, run: RunSoFar) -> Result<Option<SettledPattern>> {
        let RunSoFar { board, history, is_at_limit, control } = run;
        let (rule, generation, age) = (board.rule(), board.generation(), history.age() as u64);
        let next_search_age = SEARCH_AGE_RATIO * self.last_large_search_age;
        let is_due = age >= MIN_AGE_FOR_LARGE_OBJECTS.max(next_search_age);
        let tries_large_objects = (is_due || is_at_limit) && history.has_constant_average();
        let is_steady = board.size() == Size::OPEN && history.is_repeating();
        if !(is_steady || tries_large_objects)
            || !rule.has_separable_objects()
            || !super::has_memory_for_analysis(board)?
        {
            return Ok(None);
        }
        // A pattern that fills a bounded board has no room for objects that keep clear of the edge.
        if !board.rect().contains(board.extent()?.unwrap_or_default().grown(1)) {
            return Ok(None);
        }
        let cells = board.read(board.rect())?;
        let max_period = age.clamp(OBJECT_PERIOD_LIMIT_RANGE.0, OBJECT_PERIOD_LIMIT_RANGE.1);
        if is_steady {
            let separation = Separation::of(&cells, rule, generation, max_period, control)?;
            if separation.is_settled() {
                return Ok(Some(SettledPattern::new(separation.objects, generation)));
            }
        }
        if !tries_large_objects {
            return Ok(None);
        }
        self.last_large_search_age = age;
        let finder = LargeObjectFinder { rule, generation, max_period, control };
        prove_using_large_objects(&cells, finder)
    }
}

/// Tries the proof with the large objects among `cells` as objects.
fn prove_using_large_objects(
    cells: &Cells,
    finder: LargeObjectFinder,
) -> Result<Option<SettledPattern>> {
    let LargeObjectFinder { rule, generation, max_period, control } = finder;
    let (large_objects, _) = finder.repeating_clusters(&Vec::from_iter(cells.iter()))?;
    let Some(objects) =
        large_objects.iter().map(|it| finder.with_all_phases(it)).collect::<Option<Vec<_>>>()
    else {
        return Ok(None);
    };
    let rest =
        cells.without(&Cells::from_points(large_objects.into_iter().flat_map(|it| it.cells))?)?;
    let max_period = max_period.min(MAX_SMALL_OBJECT_PERIOD);
    let mut separation = Separation::of(&rest, rule, generation, max_period, control)?;
    // Objects that stay in place were in separate clusters for a whole period, so they never touch.
    separation.objects.extend(objects);
    Ok(separation.is_settled().then(|| SettledPattern::new(separation.objects, generation)))
}

/// A pattern that consists only of objects that will never meet again.
pub struct SettledPattern {
    objects: Vec<Object>,
    /// The generation at which the objects were found, which is their time 0.
    generation: u64,
    /// For each period, the population of all objects of that period in each phase.
    populations_by_period: BTreeMap<u64, Vec<u64>>,
}

impl SettledPattern {
    fn new(objects: Vec<Object>, generation: u64) -> Self {
        let mut populations = BTreeMap::new();
        for Object { orbit, .. } in &objects {
            let totals =
                populations.entry(orbit.period()).or_insert_with(|| vec![0; orbit.phases.len()]);
            for (total, phase) in totals.iter_mut().zip(&orbit.phases) {
                *total += phase.len() as u64;
            }
        }
        Self { objects, generation, populations_by_period: populations }
    }

    /// Whether the objects have different velocities, so that the whole pattern never repeats.
    pub fn has_different_velocities(&self) -> bool {
        self.objects.windows(2).any(|pair| pair[0].velocity() != pair[1].velocity())
    }

    /// Whether the objects stay in place, and never come near the edge of `board`.
    pub fn stays_clear_of_edge(&self, board: &Board) -> bool {
        let area = board.rect();
        self.objects.iter().all(|it| !it.orbit.is_ship() && area.contains(it.extent().grown(1)))
    }

    /// How the whole pattern repeats, if it is several objects of one velocity whose common period
    /// is below 2^63.
    pub fn repeat_of_whole_pattern(&self, rule: Rule) -> Option<Repeat> {
        let [first, _, ..] = &self.objects[..] else { return None };
        if self.has_different_velocities() {
            return None;
        }
        let (own_period, (dx, dy)) = (first.orbit.period(), first.orbit.displacement);
        let displacement_in = |time: i64| {
            let [dx, dy] =
                [dx, dy].map(|it| i128::from(it) * i128::from(time) / own_period as i128);
            (dx as i64, dy as i64)
        };
        let shape_at = |time: i64| {
            let ((dx, dy), objects) = (displacement_in(time), self.objects.iter());
            sorted(objects.flat_map(|it| it.cells_at(time)).map(|(x, y)| (x - dx, y - dy)))
        };
        // Equal objects may take each other's places, and then the whole repeats sooner than they do.
        let (mut period, start) = (i64::try_from(self.common_period()?).ok()?, shape_at(0));
        for factor in 2..=*self.populations_by_period.keys().last()? as i64 {
            while period % factor == 0
                && rule.phase_at((period / factor) as u64) == 0
                && shape_at(period / factor) == start
            {
                period /= factor;
            }
        }
        Some(Repeat { period: period as u64, displacement: displacement_in(period) })
    }

    /// The least common multiple of the objects' periods, or `None` on overflow.
    fn common_period(&self) -> Option<u64> {
        self.populations_by_period.keys().copied().try_fold(1, least_common_multiple)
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
            if board.read(board.rect())? != traced {
                onset = generation + 1;
            }
        }
        Ok(onset)
    }

    /// The least period of the total population, or `None` if the objects' common period is too
    /// long.
    pub fn population_period(&self) -> Option<u64> {
        let common = self.common_period().filter(|&common| common <= MAX_POPULATION_PERIOD)?;
        (1..=common).filter(|&period| common.is_multiple_of(period)).find(|&period| {
            (0..common as i64)
                .all(|time| self.population_at(time) == self.population_at(time + period as i64))
        })
    }

    fn population_at(&self, time: i64) -> u64 {
        let phases = self.populations_by_period.iter();
        phases.map(|(&period, totals)| totals[time.rem_euclid(period as i64) as usize]).sum()
    }
}
