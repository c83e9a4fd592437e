//! Measures a still life, an oscillator or a spaceship, as LifeWiki does: its heat, volatility,
//! symmetry and so on.

use rustc_hash::FxHashMap;

use super::past_generations::Repeat;
use crate::objects::{Point, neighbourhoods_of, sorted};
use crate::pattern::Orientation;
use crate::platform::control::Control;
use crate::rule::Family;
use crate::rule::table::Table;
use crate::run::Runner;
use crate::{Board, Cells, Rect, Result, Rule, Symmetry};

/// A pattern is not measured if its cells change more than this many times in a period, or if it
/// has more than a sixteenth as many live cells.
const MAX_CELL_CHANGES_PER_PERIOD: u64 = 1 << 24;

/// Measurements of one period of a repeating pattern, as LifeWiki defines them.
///
/// `modulus`, `bounding_box`, `symmetry` and `rules` are `None` for a pattern that reaches a wall,
/// or reaches right round a torus. All of those but `bounding_box` are also `None` under a rule
/// that is not isotropic.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figures {
    /// The fewest generations after which the pattern has its first shape again, perhaps turned or
    /// flipped. LifeWiki calls this its mod.
    pub modulus: Option<u64>,
    /// The least population of any phase.
    pub min_population: u64,
    /// The greatest population of any phase.
    pub max_population: u64,
    /// For an oscillator, the width and height of a box round all its phases together. For a ship,
    /// the greatest width and the greatest height of any one phase.
    pub bounding_box: Option<(u64, u64)>,
    /// The symmetry that each phase has.
    pub symmetry: Option<Symmetry>,
    /// The isotropic rules with the fewest and the most transitions under which the pattern behaves
    /// the same. They are given only under a two-state rule of range 1 without B0.
    pub rules: Option<(Rule, Rule)>,
    period: u64,
    /// How many births and deaths there are in one period.
    cell_changes_per_period: u64,
    /// The position of each cell that is ever alive, with that cell's own period, sorted by
    /// position. The list is empty for a ship.
    pub(crate) cell_periods: Vec<(Point, u64)>,
}

impl Figures {
    /// How many cells change in a generation, on average.
    pub fn heat(&self) -> f64 {
        self.cell_changes_per_period as f64 / self.period as f64
    }

    /// Of the cells that are ever alive, the fraction that change. It is `None` for a ship.
    pub fn volatility(&self) -> Option<f64> {
        self.fraction_of_cells_by_period(|period| period > 1)
    }

    /// Of the cells that are ever alive, the fraction whose own period is the whole pattern's.
    pub fn strict_volatility(&self) -> Option<f64> {
        self.fraction_of_cells_by_period(|period| period > 1 && period == self.period)
    }

    fn fraction_of_cells_by_period(&self, counts: impl Fn(u64) -> bool) -> Option<f64> {
        let counted = self.cell_periods.iter().filter(|&&(_, period)| counts(period)).count();
        (!self.cell_periods.is_empty()).then(|| counted as f64 / self.cell_periods.len() as f64)
    }

    /// Runs the board for one period, and measures it. Returns `None` if the pattern is too large.
    pub(super) fn of(board: &mut Board, repeat: Repeat, control: Control) -> Result<Option<Self>> {
        let (rule, whole) = (board.rule(), board.rect());
        let max_cells = board.engine().max_bytes_for_cell_lists() / super::ANALYSIS_BYTES_PER_CELL;
        if board.stored_population()? > max_cells.min(MAX_CELL_CHANGES_PER_PERIOD / 16).into() {
            return Ok(None);
        }
        let first = board.read(whole)?;
        Self::of_phases(first, repeat, rule, whole, max_cells.saturating_mul(8), &mut |_| {
            Runner::new(board, control).run_for(1)?;
            board.read(whole)
        })
    }

    /// Measures a pattern that starts as `first`, on a board that covers `whole`. `cells_at` is asked
    /// for each age of one period in turn, from 1. Returns `None` if there are over `max_changes`
    /// births and deaths.
    pub(super) fn of_phases(
        first: Cells,
        Repeat { period, displacement }: Repeat,
        rule: Rule,
        whole: Rect,
        max_changes: u64,
        cells_at: &mut dyn FnMut(u64) -> Result<Cells>,
    ) -> Result<Option<Self>> {
        // Under B0 the stored cells follow other tables than the rule's own.
        let table = match rule.0 {
            Family::LifeLike(table) if rule.is_isotropic() && !table.get(0) => Some(table),
            _ => None,
        };
        let mut neighbourhoods = table.map(|table| SeenNeighbourhoods::of(&first, table));
        let mut histories = (displacement == (0, 0)).then(|| CellChangeHistories::of(&first));
        let (mut cells, mut changes, mut modulus) = (first.clone(), 0, None);
        let (mut populations, mut bounds) = (Vec::new(), Vec::new());
        for age in 1..=period {
            populations.push(cells.population());
            bounds.push(cells.bounds().unwrap_or_default());
            let next = cells_at(age)?;
            let changed = next.positions_differing_from(&cells)?;
            changes += changed.population();
            if changes > MAX_CELL_CHANGES_PER_PERIOD.min(max_changes) {
                return Ok(None);
            }
            neighbourhoods.iter_mut().for_each(|it| it.toggle_cells(&changed));
            histories.iter_mut().try_for_each(|it| it.record_changes(age, &changed, &next))?;
            // Any turn or flip is undone by doing it two or four times. So the mod can only be the
            // period, or a half or a quarter of it.
            let may_be_mod = [age, 2 * age, 4 * age].contains(&period) && rule.phase_at(age) == 0;
            if modulus.is_none() && may_be_mod && is_reorientation_of(&first, &next)? {
                modulus = Some(age);
            }
            cells = next;
        }

        let envelope = bounds.iter().copied().reduce(Rect::union).unwrap_or_default();
        let greatest = |side: fn(&Rect) -> u64| bounds.iter().map(side).max().unwrap_or(0);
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
            rules: neighbourhoods.filter(|_| is_free).map(|seen| seen.min_and_max_rules()),
            period,
            cell_changes_per_period: changes,
            cell_periods: histories
                .map(|it| it.period_of_each_cell(period, envelope))
                .unwrap_or_default(),
        }))
    }
}

/// Whether `other` is `one` in some orientation, wherever the two lie.
fn is_reorientation_of(one: &Cells, other: &Cells) -> Result<bool> {
    if one.population() != other.population() {
        return Ok(false);
    }
    let other = other.at_origin()?;
    for orientation in Orientation::all() {
        if one.oriented(orientation)?.at_origin()? == other {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Records which of the 512 possible 3 by 3 neighbourhoods occur while a pattern runs.
struct SeenNeighbourhoods {
    table: Table,
    /// The present neighbourhood of each cell near the pattern.
    neighbourhood_by_cell: FxHashMap<Point, usize>,
    has_occurred: [bool; 512],
}

impl SeenNeighbourhoods {
    fn of(cells: &Cells, table: Table) -> Self {
        let mut all =
            Self { table, neighbourhood_by_cell: FxHashMap::default(), has_occurred: [false; 512] };
        all.has_occurred[0] = true;
        all.toggle_cells(cells);
        all
    }

    /// Toggles `cells`, and records the neighbourhoods that result.
    fn toggle_cells(&mut self, cells: &Cells) {
        for (cell, bit) in cells.iter().flat_map(neighbourhoods_of) {
            *self.neighbourhood_by_cell.entry(cell).or_default() ^= bit;
        }
        for (cell, _) in cells.iter().flat_map(neighbourhoods_of) {
            self.has_occurred[self.neighbourhood_by_cell[&cell]] = true;
        }
    }

    /// The two rules that agree with `table` on the neighbourhoods that were seen. In the first,
    /// every other neighbourhood gives a dead cell, and in the second a live one.
    fn min_and_max_rules(&self) -> (Rule, Rule) {
        let seen = Table::from_fn(|cells| self.has_occurred[cells]).in_every_orientation();
        [self.table & seen, self.table | !seen].map(|it| Rule(Family::LifeLike(it))).into()
    }
}

/// For each cell that is ever alive, the generations at which it changes, each with its new state.
struct CellChangeHistories(FxHashMap<Point, Vec<(u64, u8)>>);

impl CellChangeHistories {
    fn of(cells: &Cells) -> Self {
        Self(cells.iter().map(|cell| (cell, Vec::new())).collect())
    }

    fn record_changes(&mut self, age: u64, changed: &Cells, cells: &Cells) -> Result<()> {
        let (living, dead) = (cells.and(changed)?, changed.without(cells)?);
        for (x, y, state) in living.states().chain(dead.iter().map(|(x, y)| (x, y, 0))) {
            self.0.entry((x, y)).or_default().push((age, state));
        }
        Ok(())
    }

    /// Each cell's own period, with its position counted from the top-left of `envelope`.
    fn period_of_each_cell(self, period: u64, envelope: Rect) -> Vec<(Point, u64)> {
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
