//! Rules: from a string, to a truth table, to a bit-sliced circuit.
//!
//! The build script compiles this module too, so it uses nothing else in the crate.

pub(crate) mod circuit;
mod hensel;
pub(crate) mod names;
mod notation;
mod parse;
pub(crate) mod table;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

pub use parse::RuleError;
use table::{ALL_CELLS, Table};

/// A two-state rule on the three by three neighbourhood.
///
/// Rules are parsed from B/S notation in any of its spellings, Hensel notation, the `V` and `H`
/// neighbourhoods, `MAP` strings and common names. The default is Conway's Life.
///
/// ```
/// let rule: gpulife::Rule = "HighLife".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), gpulife::RuleError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    table: Table,
}

impl Rule {
    /// Whether the centre of `neighbourhood` lives in the next generation.
    pub(crate) fn next_state(&self, neighbourhood: usize) -> bool {
        self.table.get(neighbourhood)
    }

    /// Whether empty space flashes, so that even and odd generations step differently.
    pub(crate) fn alternates(&self) -> bool {
        self.next_state(0) && !self.next_state(ALL_CELLS)
    }

    /// Whether a pattern behaves the same however it is turned or flipped.
    pub(crate) fn is_isotropic(&self) -> bool {
        parse::table(&notation::hensel(self.table)) == Ok(self.table)
    }

    /// The spelling that goes in files.
    pub(crate) fn for_golly(&self) -> String {
        notation::for_golly(self.table)
    }

    /// The tables that step stored cells from even and from odd generations.
    ///
    /// As in Golly, a cell is stored as its difference from the background. Empty space therefore
    /// stays empty under both tables, even for a B0 rule.
    pub(crate) fn stored_tables(&self) -> [Table; 2] {
        let of_inverted = Table::from_fn(|cells| self.next_state(cells ^ ALL_CELLS));
        if self.alternates() {
            [!self.table, of_inverted]
        } else if self.next_state(0) {
            [!of_inverted; 2]
        } else {
            [self.table; 2]
        }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self { table: Table::life() }
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        parse::table(text).map(|table| Self { table })
    }
}

/// The canonical spelling. Golly reads it too, unless it has letters for hexagons.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&notation::canonical(self.table))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
