//! Runs a few cells alone on the unbounded board, to see whether they return to their first shape.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Point, bounds};
use crate::pattern::apgcode;
use crate::rule::table::Table;
use crate::{Rect, Rule};

/// Every phase of a still life, an oscillator or a spaceship.
#[derive(Clone)]
pub struct Orbit {
    /// The cells of each generation of one period. Each list is sorted.
    pub phases: Vec<Vec<Point>>,
    /// How far the object moves right and down in a period.
    pub displacement: Point,
    /// The smallest rectangle round all the phases.
    pub envelope: Rect,
    rule: Rule,
    /// The generation of the first phase. Under a B0 rule, its parity says which table applies.
    first_generation: u64,
}

impl Orbit {
    /// The most cells that an orbit may have, in all its phases together.
    pub const MAX_CELLS: usize = 1 << 20;

    /// Runs `cells`, which are those of `first_generation`. Returns their orbit if they come back
    /// to the same shape, perhaps in another place, within `max_period` generations.
    pub fn of_cells(
        mut cells: Vec<Point>,
        rule: Rule,
        first_generation: u64,
        max_period: u64,
    ) -> Option<Self> {
        cells.sort_unstable();
        let (start, first_shape, tables) =
            (*cells.first()?, relative_to_first_cell(&cells), rule.stored_tables());
        let (mut phases, mut total, mut seen) = (Vec::new(), 0, FxHashSet::default());
        for age in 1..=max_period {
            total += cells.len();
            if total > Self::MAX_CELLS {
                return None;
            }
            let next =
                next_generation(&cells, tables[((first_generation % 2 + age - 1) % 2) as usize]);
            phases.push(std::mem::replace(&mut cells, next));
            let (x, y) = *cells.first()?;
            // Under a B0 rule whose background alternates, the same stored cells mean different
            // boards at even and odd generations.
            if rule.phase_at(age) != 0 {
                continue;
            }
            let shape = relative_to_first_cell(&cells);
            if shape == first_shape {
                let envelope = phases.iter().map(|phase| bounds(phase)).reduce(Rect::union)?;
                let displacement = (x - start.0, y - start.1);
                return Some(Self { phases, displacement, envelope, rule, first_generation });
            }
            // If a later shape recurs, the cells are in a cycle that lacks the first shape.
            if !seen.insert(FxBuildHasher.hash_one(shape)) {
                return None;
            }
        }
        None
    }

    /// The orbit of a subset of the first phase's cells, if it repeats within this orbit's period.
    pub(super) fn orbit_of_subset(&self, cells: Vec<Point>) -> Option<Self> {
        Self::of_cells(cells, self.rule, self.first_generation, self.period())
    }

    /// The rule table that advances `phase` to the next phase.
    pub(super) fn table_for_phase(&self, phase: usize) -> Table {
        self.rule.stored_tables()[(self.first_generation % 2) as usize ^ (phase % 2)]
    }

    pub fn is_ship(&self) -> bool {
        self.displacement != (0, 0)
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    /// Catagolue's code for the object. The code ignores orientation, so there is none unless the
    /// rule is isotropic.
    pub fn apgcode(&self) -> Option<String> {
        self.rule.is_isotropic().then(|| self.code_under_any_rule())
    }

    /// The apgcode under an isotropic rule. Under any other rule, a code of the same form for the
    /// cells as they lie, without turning or flipping them.
    pub fn code_under_any_rule(&self) -> String {
        // Under a B0 rule whose background alternates, only the phases at even generations show the
        // true cells. The others are inverted.
        let is_upright =
            |age: u64| self.rule.phase_at(age) == self.rule.phase_at(self.first_generation);
        let upright = (0..).zip(&self.phases).filter(|&(age, _)| is_upright(age));
        let phases = Vec::from_iter(upright.map(|(_, phase)| &phase[..]));
        let strips = apgcode::shortest_encoding(&phases, self.rule.is_isotropic());
        match (self.period(), self.displacement) {
            (1, (0, 0)) => format!("xs{}_{strips}", self.phases[0].len()),
            (period, (0, 0)) => format!("xp{period}_{strips}"),
            (period, _) => format!("xq{period}_{strips}"),
        }
    }
}

/// Moves `cells`, which are sorted, so that the first is at the origin.
pub fn relative_to_first_cell(cells: &[Point]) -> Vec<Point> {
    cells.iter().map(|(x, y)| (x - cells[0].0, y - cells[0].1)).collect()
}

/// Advances `cells`, which are sorted, by one generation. It goes down each column that has cells in or
/// beside it, so the cost depends on the number of cells, and not on their spread.
fn next_generation(cells: &[Point], table: Table) -> Vec<Point> {
    let columns = Vec::from_iter(cells.chunk_by(|one, other| one.0 == other.0));
    let (mut next, mut first_not_done) = (Vec::with_capacity(2 * cells.len()), i64::MIN);
    for (index, column) in columns.iter().enumerate() {
        for x in (column[0].0 - 1).max(first_not_done)..column[0].0 + 2 {
            let column_at = |x| columns[index..].iter().take(3).copied().find(|it| it[0].0 == x);
            let east_to_west = [x + 1, x, x - 1].map(|x| column_at(x).unwrap_or_default());
            step_column(x, east_to_west, table, &mut next);
        }
        first_not_done = column[0].0 + 2;
    }
    next
}

/// Adds the next generation of column `x` to `next`, given the cells of the three columns round it.
fn step_column(x: i64, mut east_to_west: [&[Point]; 3], table: Table, next: &mut Vec<Point>) {
    // Each octal digit of the neighbourhood is a row, and the lowest digit is row `south`.
    let (mut neighbourhood, mut south) = (0, 0);
    loop {
        if neighbourhood & 0o77 != 0 {
            south += 1;
        } else if let Some(top) =
            east_to_west.iter().filter_map(|cells| cells.first()).map(|it| it.1).min()
        {
            south = top;
        } else {
            return;
        }
        neighbourhood = (neighbourhood & 0o77) << 3;
        for (bit, cells) in east_to_west.iter_mut().enumerate() {
            let is_alive = cells.first().is_some_and(|&(_, y)| y == south);
            *cells = &cells[usize::from(is_alive)..];
            neighbourhood |= usize::from(is_alive) << bit;
        }
        if table.get(neighbourhood) {
            next.push((x, south - 1));
        }
    }
}
