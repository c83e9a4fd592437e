//! Rules: how they are spelled, what they do, and how they become circuits that the engines can
//! run.
//!
//! A `Rule` is a small value that can be copied, and belongs to one `Family`. Other modules do not
//! test for the family. They ask the rule questions, such as `states` or `is_isotropic`.
//!
//! A two-state rule is a truth `Table` of the 512 possible neighbourhoods, from which `circuit`
//! finds bitwise gates that step many cells at once. `states` builds on that for the other
//! families.

pub(crate) mod circuit;
pub(crate) mod colours;
mod generations;
mod hensel;
pub(crate) mod icons;
mod intern;
pub(crate) mod marks;
pub(crate) mod names;
mod notation;
pub(crate) mod number;
mod parse;
#[cfg(feature = "workbench")]
mod random;
#[cfg(feature = "workbench")]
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
use icons::Icons;
use marks::Marks;
pub use parse::RuleError;
use table::{ALL_NINE_CELLS, Table};
use tree::{Lookup, TreeRule};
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

/// The kinds of rule that gpulife runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    /// Two states, on the three by three neighbourhood.
    LifeLike(Table),
    /// A rule whose cells fade before they die. `table` counts only the cells in state 1 as alive.
    /// A cell that does not survive passes through each higher state in turn, and can be born again
    /// only when it is back in state 0.
    Generations { table: Table, states: u32 },
    /// History and Super rules, which run a two-state rule and use extra states for trails and
    /// labels.
    Marks(Marks),
    /// Larger than Life and HROT rules, which count the live cells over a range of more than one
    /// cell.
    Wide(&'static WideRule),
    /// Rules that look up each cell's next state: Golly's rule files, and von Neumann's rules.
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

    /// The distance, in cells, over which one cell can affect another in one generation.
    pub(crate) fn range(&self) -> u32 {
        self.wide().map_or(1, |rule| rule.range)
    }

    /// Fails if this rule does not have `state`.
    pub(crate) fn check_state(&self, state: u32) -> Result<(), String> {
        let states = self.states();
        if state < states {
            return Ok(());
        }
        Err(format!("a cell has state {state}, but the rule has only {states} states"))
    }

    /// How many bit planes a cell takes. `src/geometry/tile.rs` explains the planes.
    pub(crate) fn planes(&self) -> usize {
        1 + (self.states() - 1).next_power_of_two().ilog2() as usize
    }

    /// Whether a board can switch from the rule `other` to this one without converting its stored
    /// cells.
    pub(crate) fn stores_cells_like(&self, other: Self) -> bool {
        self.is_life_like() && other.is_life_like()
    }

    /// Whether the module `objects` can split this rule's patterns into separate objects, as a
    /// census or a search needs.
    pub(crate) fn has_separable_objects(&self) -> bool {
        self.is_life_like()
    }

    /// Whether this is a two-state rule on the three by three neighbourhood, which one `Table`
    /// defines completely.
    pub(crate) fn is_life_like(&self) -> bool {
        matches!(self.0, Family::LifeLike(_))
    }

    /// Whether empty space flashes, so that even and odd generations step differently.
    pub(crate) fn alternates(&self) -> bool {
        matches!(self.0, Family::LifeLike(table) if table.get(0) && !table.get(ALL_NINE_CELLS))
    }

    /// Whether empty space is alive at `generation`. Under a B0 rule it always is if the rule has S8,
    /// and otherwise it is at odd generations.
    pub(crate) fn is_background_alive(&self, generation: u64) -> bool {
        matches!(self.0, Family::LifeLike(table) if table.get(0))
            && (!self.alternates() || generation % 2 == 1)
    }

    /// The period of empty space: 2 if it flashes, and otherwise 1. Every pattern's period is a
    /// multiple of it.
    pub(crate) fn background_period(&self) -> u64 {
        1 + u64::from(self.alternates())
    }

    /// Which phase of its period empty space is in at `generation`. Two boards with the same stored
    /// cells are equal only if they are also in the same phase.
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

    /// Whether the rule treats cells as hexagons, by ignoring the north-east and south-west
    /// neighbours.
    pub(crate) fn is_hexagonal(&self) -> bool {
        match self.0 {
            Family::LifeLike(table)
            | Family::Generations { table, .. }
            | Family::Marks(Marks { table, .. }) => table.is_hexagonal(),
            Family::Wide(_) => false,
            Family::Tree(rule) => rule.is_hexagonal,
        }
    }

    /// Whether two live cells that are two steps apart diagonally can affect each other. They share
    /// only one neighbour, the cell between them, and any third cell beside that one is nearer to
    /// both. So the answer is yes only if corner cells alone can cause a birth.
    pub(crate) fn diagonal_cells_interact(&self) -> bool {
        use table::{NE, NW, SE, SW};
        let corners = [NW, NE, SW, SE, NW | SE, NE | SW];
        self.stored_tables().iter().any(|table| corners.iter().any(|&cells| table.get(cells)))
    }

    /// Whether this is a History or Super rule. Under those, only the odd states are alive, and the
    /// states above 1 are *marks*, such as trails and labels.
    pub(crate) fn has_marks(&self) -> bool {
        self.marks().is_some()
    }

    fn marks(&self) -> Option<Marks> {
        if let Family::Marks(marks) = self.0 { Some(marks) } else { None }
    }

    /// The decision tree or table of a rule that looks up each cell's next state. `None` for the
    /// other families.
    pub(crate) fn lookup(&self) -> Option<&'static Lookup> {
        if let Family::Tree(rule) = self.0 { Some(&rule.lookup) } else { None }
    }

    /// The next state of the middle cell of `cells`, which are three by three in reading order. It
    /// panics for a Life-like or wide rule, which the engines step in other ways.
    #[inline]
    pub(crate) fn next_state(&self, cells: [u8; 9]) -> u8 {
        match self.0 {
            Family::Generations { table, states } => generations::next_state(table, states, cells),
            Family::Marks(marks) => marks.next_state(cells),
            Family::Tree(rule) => rule.lookup.next_state(cells),
            Family::LifeLike(_) | Family::Wide(_) => unreachable!("{self} has kernels of its own"),
        }
    }

    /// The definition of a Larger than Life or HROT rule. `None` for the other families.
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

    /// The text of the rule file that defines this rule, if one does.
    pub(crate) fn file(&self) -> Option<&'static str> {
        if let Family::Tree(rule) = self.0 { rule.file.as_deref() } else { None }
    }

    /// The pictures to draw large cells with, if the rule has any.
    pub(crate) fn icons(&self) -> Option<&'static Icons> {
        if let Family::Tree(rule) = self.0 { rule.icons.as_ref() } else { None }
    }

    /// The highest state in a random soup. As in Golly, it is above 1 only for a rule file.
    pub(crate) fn max_soup_state(&self) -> u32 {
        if matches!(self.0, Family::Tree(_)) { self.states() - 1 } else { 1 }
    }

    /// The colour of each state.
    pub(crate) fn colours(&self) -> Vec<Colour> {
        match self.0 {
            Family::Tree(rule) => rule.colours.clone(),
            Family::Marks(marks) => marks::STATE_COLOURS[..marks.states.into()].to_vec(),
            _ => colours::fading_state_colours(self.states()),
        }
    }

    /// The rule's spelling for saved files. Unlike the displayed spelling, Golly can always read
    /// it.
    pub(crate) fn golly_spelling(&self) -> String {
        self.spelled_with(notation::golly_spelling)
    }

    /// Spells the rule, and uses `spell` for any two-state table within it.
    fn spelled_with(&self, spell: fn(Table) -> String) -> String {
        match self.0 {
            Family::LifeLike(table) => spell(table),
            Family::Wide(rule) => rule.to_string(),
            Family::Marks(marks) => marks.spelled_with(spell),
            Family::Tree(rule) => rule.name.clone(),
            Family::Generations { table, states } => {
                generations::golly_spelling(&spell(table), states)
            }
        }
    }

    /// The two tables that the engines apply to stored cells, at even and at odd generations. It
    /// panics unless the rule is Life-like.
    ///
    /// Under a B0 rule, empty space comes alive. So, as in Golly, a cell is stored as its
    /// difference from that background, and the tables are adjusted to match. Stored empty space
    /// then stays empty under every rule.
    pub(crate) fn stored_tables(&self) -> [Table; 2] {
        let Family::LifeLike(table) = self.0 else { unreachable!("{self} is more than a table") };
        let of_inverted = || Table::from_fn(|cells| table.get(cells ^ ALL_NINE_CELLS));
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
        if let Some(rule) = number::number_of_notation(text).and_then(Self::from_number) {
            return Ok(rule);
        }
        // A program may pass the text of a rule file just as an editor saved it.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = &text.replace(['\u{feff}', '\u{1a}'], " ");
        let error =
            |reason| RuleError::new(tree::file::rule_name_in_text(text).unwrap_or(text), reason);
        parse::parse_family(text).map(Self).map_err(error)
    }
}

/// Writes the canonical spelling. Golly reads it too, unless it has the letters of a hexagonal
/// rule, as `B2o/S2m34H` does.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelled_with(notation::canonical_spelling))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
