//! The figures that LifeWiki gives for a still life, an oscillator or a spaceship.

use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashMap;

use super::landmarks::Repeat;
use crate::objects::{Point, neighbourhoods_of, sorted};
use crate::pattern::Orientation;
use crate::rule::Family;
use crate::rule::table::Table;
use crate::run::Runner;
use crate::{Board, Cells, Rect, Result, Rule, Symmetry};

/// No figures are given for a pattern whose cells and changes of cells in a period are more than this.
const MOST_CHANGES: u64 = 1 << 24;
const BYTES_PER_CELL: u64 = 200;

/// What one period of a pattern is like, as LifeWiki defines each figure.
///
/// Those that depend on its shape are `None` for a pattern that reaches a wall, or right round a torus. All but the
/// bounding box are also `None` under a rule that is not isotropic.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figures {
    /// The fewest generations after which it is itself again, perhaps turned or flipped.
    pub modulus: Option<u64>,
    /// The least population of any phase.
    pub min_population: u64,
    /// The greatest.
    pub max_population: u64,
    /// The width and height round all of an oscillator's phases, or the greatest of each among a ship's.
    pub bounding_box: Option<(u32, u32)>,
    /// The symmetry that each phase has.
    pub symmetry: Option<Symmetry>,
    /// The least and the greatest isotropic rule in which it does the same. They are given under rules
    /// of two states and range 1, without B0.
    pub rules: Option<(Rule, Rule)>,
    period: u64,
    changes: u64,
    /// Each cell that is ever alive, with its own period, in order. It is empty for a ship.
    pub(crate) cell_periods: Vec<(Point, u64)>,
}

impl Figures {
    /// How many cells change in a generation, on average.
    pub fn heat(&self) -> f64 {
        self.changes as f64 / self.period as f64
    }

    /// Of the cells that are ever alive, the share that change. A ship has none.
    pub fn volatility(&self) -> Option<f64> {
        self.share_of_cells(|period| period > 1)
    }

    /// Of the cells that are ever alive, the share that change with the full period.
    pub fn strict_volatility(&self) -> Option<f64> {
        self.share_of_cells(|period| period > 1 && period == self.period)
    }

    fn share_of_cells(&self, counts: impl Fn(u64) -> bool) -> Option<f64> {
        let counted = self.cell_periods.iter().filter(|&&(_, period)| counts(period)).count();
        (!self.cell_periods.is_empty()).then(|| counted as f64 / self.cell_periods.len() as f64)
    }

    /// Runs the board for one period. `None` if there is too much to keep track of.
    pub(super) fn of(board: &mut Board, repeat: Repeat, stop: &AtomicBool) -> Result<Option<Self>> {
        let (Repeat { period, displacement }, rule, whole) =
            (repeat, board.rule(), board.size().rect());
        let most_cells = board.engine().working_memory() / BYTES_PER_CELL;
        if board.population()? > most_cells.min(MOST_CHANGES / 16) {
            return Ok(None);
        }
        let first = board.read(whole)?;
        // Under B0 the stored cells follow other tables than the rule's own.
        let table = match rule.0 {
            Family::LifeLike(table) if rule.is_isotropic() && !table.get(0) => Some(table),
            _ => None,
        };
        let mut neighbourhoods = table.map(|_| Neighbourhoods::of(&first));
        let mut histories = (displacement == (0, 0)).then(|| Histories::of(&first));
        let (mut cells, mut phases, mut changes, mut modulus) =
            (first.clone(), Vec::new(), 0, None);
        for age in 1..=period {
            phases.push((cells.population(), cells.bounds().unwrap_or_default()));
            Runner::new(board, stop).run_for(1)?;
            let next = board.read(whole)?;
            let changed = next.differing_from(&cells)?;
            changes += changed.population();
            if changes > MOST_CHANGES.min(8 * most_cells) {
                return Ok(None);
            }
            neighbourhoods.iter_mut().for_each(|it| it.flip(&changed));
            histories.iter_mut().try_for_each(|it| it.note(age, &changed, &next))?;
            // Two or four of any turn or flip bring a shape back.
            let may_be_mod = [age, 2 * age, 4 * age].contains(&period) && rule.phase_at(age) == 0;
            if modulus.is_none() && may_be_mod && is_turn_of(&first, &next)? {
                modulus = Some(age);
            }
            cells = next;
        }

        let (populations, bounds): (Vec<u64>, Vec<Rect>) = phases.into_iter().unzip();
        let envelope = bounds.iter().copied().reduce(Rect::union).unwrap_or_default();
        let greatest = |side: fn(&Rect) -> u32| bounds.iter().map(side).max().unwrap_or(0);
        let bounding_box = match displacement {
            (0, 0) => (envelope.width, envelope.height),
            _ => (greatest(|it| it.width), greatest(|it| it.height)),
        };
        let is_free = whole.contains(envelope.grown(rule.range().into()));
        let may_turn = is_free && rule.is_isotropic();
        Ok(Some(Self {
            modulus: modulus.filter(|_| may_turn),
            min_population: populations.iter().copied().min().unwrap_or(0),
            max_population: populations.iter().copied().max().unwrap_or(0),
            bounding_box: is_free.then_some(bounding_box),
            symmetry: may_turn.then(|| Symmetry::of(&first)).transpose()?,
            rules: neighbourhoods
                .zip(table)
                .filter(|_| is_free)
                .map(|(seen, table)| seen.least_and_greatest(table)),
            period,
            changes,
            cell_periods: histories.map(|it| it.periods(period, envelope)).unwrap_or_default(),
        }))
    }
}

fn is_turn_of(one: &Cells, other: &Cells) -> Result<bool> {
    let other = other.at_origin()?;
    for orientation in Orientation::all() {
        if one.oriented(orientation)?.at_origin()? == other {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Which of the 512 neighbourhoods a pattern has had.
struct Neighbourhoods {
    present: FxHashMap<Point, usize>,
    seen: [bool; 512],
}

impl Neighbourhoods {
    fn of(cells: &Cells) -> Self {
        let mut all = Self { present: FxHashMap::default(), seen: [false; 512] };
        all.seen[0] = true;
        all.flip(cells);
        all
    }

    fn flip(&mut self, cells: &Cells) {
        for (cell, bit) in cells.iter().flat_map(neighbourhoods_of) {
            *self.present.entry(cell).or_default() ^= bit;
        }
        cells
            .iter()
            .flat_map(neighbourhoods_of)
            .for_each(|(cell, _)| self.seen[self.present[&cell]] = true);
    }

    /// A rule is free to do anything with the neighbourhoods that never occur.
    fn least_and_greatest(&self, table: Table) -> (Rule, Rule) {
        let seen = Table::from_fn(|cells| self.seen[cells]).in_every_orientation();
        [table & seen, table | !seen].map(|it| Rule(Family::LifeLike(it))).into()
    }
}

/// For each cell that is ever alive, the generations at which it changes, each with its new state.
struct Histories(FxHashMap<Point, Vec<(u64, u8)>>);

impl Histories {
    fn of(cells: &Cells) -> Self {
        Self(cells.iter().map(|cell| (cell, Vec::new())).collect())
    }

    fn note(&mut self, age: u64, changed: &Cells, cells: &Cells) -> Result<()> {
        let (living, dead) = (cells.and(changed)?, changed.without(cells)?);
        for (x, y, state) in living.states().chain(dead.iter().map(|(x, y)| (x, y, 0))) {
            self.0.entry((x, y)).or_default().push((age, state));
        }
        Ok(())
    }

    /// Positions are counted from the top left of `envelope`.
    fn periods(self, period: u64, envelope: Rect) -> Vec<(Point, u64)> {
        let least_period = |changes: &[(u64, u8)]| {
            let count = changes.len();
            let repeats = |&times: &usize| {
                let (shift, time) = (count / times, period / times as u64);
                count.is_multiple_of(times)
                    && period.is_multiple_of(times as u64)
                    && changes
                        .iter()
                        .zip(&changes[shift..])
                        .all(|(&(age, state), &later)| later == (age + time, state))
            };
            (1..=count).rev().find(repeats).map_or(1, |times| period / times as u64)
        };
        sorted(
            self.0.iter().map(|((x, y), it)| ((x - envelope.x, y - envelope.y), least_period(it))),
        )
    }
}
