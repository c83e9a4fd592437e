//! Rules: from a string, to a truth table, to a bit-sliced circuit.
//!
//! The build script compiles this module too, so it uses nothing else in the crate.

pub(crate) mod circuit;
pub(crate) mod colours;
mod generations;
mod hensel;
mod intern;
pub(crate) mod marks;
pub(crate) mod names;
mod notation;
pub(crate) mod number;
mod parse;
mod state_names;
pub(crate) mod states;
pub(crate) mod table;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod two_state;
pub(crate) mod wide;

use std::fmt;
use std::str::FromStr;

use colours::Colour;
use marks::Marks;
pub use parse::RuleError;
use table::{ALL_CELLS, Table};
use tree::{Lookup, Origin, TreeRule};
use wide::WideRule;

/// How cells change from one generation to the next. The default is Conway's Life.
///
/// Rules are parsed from B/S notation in any of its spellings, Hensel notation, the `V` and `H`
/// neighbourhoods, `MAP` strings, the notations of Generations, Larger than Life and HROT, and
/// common names. `History` or `Super` may follow a two-state rule. The whole text of one of Golly's
/// `.rule` files parses too, and that rule then displays as its name.
///
/// ```
/// let rule: gpulife::Rule = "HighLife".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// assert_eq!("Brian's Brain".parse::<gpulife::Rule>()?.states(), 3);
/// # Ok::<(), gpulife::RuleError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule(pub(crate) Family);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    /// Two states, on the three by three neighbourhood.
    LifeLike(Table),
    /// The table counts only the cells in state 1. A cell that does not survive counts up through
    /// the other states, and only then can be born again.
    Generations {
        table: Table,
        states: u32,
    },
    /// History and Super rules.
    Marks(Marks),
    Wide(&'static WideRule),
    Tree(&'static TreeRule),
}

impl Rule {
    /// How many states a cell can be in, from 2 to 256.
    pub fn states(&self) -> u32 {
        match self.0 {
            Family::LifeLike(_) => 2,
            Family::Generations { states, .. } => states,
            Family::Marks(marks) => marks.states.into(),
            Family::Wide(rule) => rule.states,
            Family::Tree(rule) => rule.colours.len() as u32,
        }
    }

    /// How many cells away a cell can have an effect in one generation.
    pub(crate) fn range(&self) -> u32 {
        self.wide().map_or(1, |rule| rule.range)
    }

    pub(crate) fn check_state(&self, state: u32) -> Result<(), String> {
        let states = self.states();
        if state < states {
            return Ok(());
        }
        Err(format!("a cell has state {state}, but the rule has only {states} states"))
    }

    /// How many bits a cell takes. `src/geometry/tile.rs` says what they are.
    pub(crate) fn planes(&self) -> usize {
        1 + (self.states() - 1).next_power_of_two().ilog2() as usize
    }

    /// Whether cells that were stored for `other` can go on under this rule just as they are.
    pub(crate) fn stores_cells_like(&self, other: Self) -> bool {
        self.is_life_like() && other.is_life_like()
    }

    /// Whether the module `objects` can take its patterns apart, as a census or a search needs.
    pub(crate) fn has_objects(&self) -> bool {
        self.is_life_like()
    }

    /// Whether one table of 512 neighbourhoods says all that it does.
    pub(crate) fn is_life_like(&self) -> bool {
        matches!(self.0, Family::LifeLike(_))
    }

    /// Whether empty space flashes, so that even and odd generations step differently.
    pub(crate) fn alternates(&self) -> bool {
        matches!(self.0, Family::LifeLike(table) if table.get(0) && !table.get(ALL_CELLS))
    }

    /// In how many generations empty space is the same again. Every period is a multiple of it.
    pub(crate) fn background_period(&self) -> u64 {
        1 + u64::from(self.alternates())
    }

    /// Where `generation` falls in the background's cycle. Equal stored cells mean equal boards
    /// only at the same phase.
    pub(crate) fn phase_at(&self, generation: u64) -> u64 {
        generation % self.background_period()
    }

    /// Whether a pattern behaves the same however it is turned or flipped.
    pub(crate) fn is_isotropic(&self) -> bool {
        match self.0 {
            Family::LifeLike(table)
            | Family::Generations { table, .. }
            | Family::Marks(Marks { table, .. }) => table.is_isotropic(),
            Family::Wide(_) => true,
            Family::Tree(rule) => rule.is_isotropic,
        }
    }

    /// Whether its cells are hexagons, each of which lacks the north-east and south-west neighbours.
    pub(crate) fn is_hexagonal(&self) -> bool {
        match self.0 {
            Family::LifeLike(table)
            | Family::Generations { table, .. }
            | Family::Marks(Marks { table, .. }) => table.is_hexagonal(),
            Family::Wide(_) => false,
            Family::Tree(rule) => rule.is_hexagonal,
        }
    }

    /// Whether cells two apart on both axes can affect each other. They share one neighbour, and
    /// any third cell beside it is nearer to both. So they can only if corners alone cause a birth.
    pub(crate) fn do_corners_touch(&self) -> bool {
        use table::{NE, NW, SE, SW};
        let corners = [NW, NE, SW, SE, NW | SE, NE | SW];
        self.stored_tables().iter().any(|table| corners.iter().any(|&cells| table.get(cells)))
    }

    /// Whether only its odd states are alive, and the states beyond 0 and 1 are marks on the cells.
    pub(crate) fn has_marks(&self) -> bool {
        self.marks().is_some()
    }

    fn marks(&self) -> Option<Marks> {
        if let Family::Marks(marks) = self.0 { Some(marks) } else { None }
    }

    /// `Some` if each cell's next state is looked up in a tree or a table.
    pub(crate) fn lookup(&self) -> Option<&'static Lookup> {
        if let Family::Tree(rule) = self.0 { Some(&rule.lookup) } else { None }
    }

    /// The next state of the middle one of three by three cells, which are in reading order. The rule
    /// has range 1, and is more than a two-state table.
    #[inline]
    pub(crate) fn next_state(&self, cells: [u8; 9]) -> u8 {
        match self.0 {
            Family::Generations { table, states } => generations::next_state(table, states, cells),
            Family::Marks(marks) => marks.next_state(cells),
            Family::Tree(rule) => rule.lookup.next_state(cells),
            Family::LifeLike(_) | Family::Wide(_) => unreachable!("{self} has kernels of its own"),
        }
    }

    /// `Some` if it counts the live cells over a range.
    pub(crate) fn wide(&self) -> Option<&'static WideRule> {
        if let Family::Wide(rule) = self.0 { Some(rule) } else { None }
    }

    /// The two-state rule behind a History or Super rule. Any other rule is returned unchanged.
    pub(crate) fn without_marks(self) -> Self {
        self.marks().map_or(self, |marks| Self(Family::LifeLike(marks.table)))
    }

    /// Whether changing to the rule `other` drops the marks, and keeps only the live cells.
    pub(crate) fn loses_marks_under(self, other: Self) -> bool {
        self.has_marks() && other.states() == 2
    }

    /// The rule file that it is from, if any.
    pub(crate) fn file(&self) -> Option<&'static str> {
        let Family::Tree(TreeRule { origin: Origin::File(text), .. }) = self.0 else { return None };
        Some(text)
    }

    /// The highest state in a random soup. As in Golly, it is above 1 only for a rule file.
    pub(crate) fn soup_states(&self) -> u32 {
        if matches!(self.0, Family::Tree(_)) { self.states() - 1 } else { 1 }
    }

    /// The colour of each state.
    pub(crate) fn colours(&self) -> Vec<Colour> {
        match self.0 {
            Family::Tree(rule) => rule.colours.clone(),
            Family::Marks(marks) => marks.colours().to_vec(),
            _ => colours::fading(self.states()),
        }
    }

    /// The spelling that goes in files.
    pub(crate) fn for_golly(&self) -> String {
        self.spelled(notation::for_golly)
    }

    fn spelled(&self, spell: fn(Table) -> String) -> String {
        match self.0 {
            Family::LifeLike(table) => spell(table),
            Family::Wide(rule) => rule.to_string(),
            Family::Marks(marks) => marks.spelled(spell),
            Family::Tree(rule) => rule.name.clone(),
            Family::Generations { table, states } => generations::spelled(&spell(table), states),
        }
    }

    /// The tables that step stored cells from even and from odd generations, for a two-state rule
    /// of range 1.
    ///
    /// As in Golly, a cell is stored as its difference from the background. Empty space therefore
    /// stays empty under both tables, even for a B0 rule.
    pub(crate) fn stored_tables(&self) -> [Table; 2] {
        let Family::LifeLike(table) = self.0 else { unreachable!("{self} is more than a table") };
        let of_inverted = || Table::from_fn(|cells| table.get(cells ^ ALL_CELLS));
        if self.alternates() {
            [!table, of_inverted()]
        } else if table.get(0) {
            [!of_inverted(); 2]
        } else {
            [table; 2]
        }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self(Family::LifeLike(Table::life()))
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        // A program may pass the text of a rule file just as an editor saved it.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = &text.replace(['\u{feff}', '\u{1a}'], " ");
        let error = |reason| RuleError::new(tree::file::name_in(text).unwrap_or(text), reason);
        parse::family(text).map(Self).map_err(error)
    }
}

/// The canonical spelling. Golly reads it too, unless it has letters for hexagons.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelled(notation::canonical))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
