//! Rules whose next states are looked up cell by cell: Golly's `.rule` files, and von Neumann's
//! rules.
//!
//! Such a rule is normally turned into a `DecisionTree`, which takes one lookup for each cell of
//! the neighbourhood. If a table's tree would be too large, a `LineMatcher` tries the table's lines
//! in turn instead.

mod builder;
pub mod decision;
pub mod file;
mod icons_section;
pub mod matcher;
mod section;
mod table_section;
#[cfg(test)]
mod tests;
pub mod transition;
mod tree_section;
pub mod von_neumann;

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use super::colours::Colour;
use super::icons::Icons;
use super::intern::Interner;
use decision::DecisionTree;
use matcher::LineMatcher;

/// The index of each cell in a three by three neighbourhood, in reading order.
pub mod place {
    pub const NW: usize = 0;
    pub const N: usize = 1;
    pub const NE: usize = 2;
    pub const W: usize = 3;
    pub const CENTRE: usize = 4;
    pub const E: usize = 5;
    pub const SW: usize = 6;
    pub const S: usize = 7;
    pub const SE: usize = 8;
}

/// A rule of this family. Two are equal if they have the same name and file, apart from any icons.
/// So a file that was saved without its rule's icons is still for the same rule.
pub struct TreeRule {
    pub name: String,
    /// The file's text, reduced to its name, its table or tree, its colours, its states' names and,
    /// last, its icons. Von Neumann's rules have no file.
    pub file: Option<String>,
    pub lookup: Lookup,
    /// The colour of each state.
    pub colours: Vec<Colour>,
    pub icons: Option<Icons>,
    #[cfg_attr(not(feature = "workbench"), allow(dead_code))]
    pub state_names: BTreeMap<u8, String>,
    /// Whether the rule is known to be the same under every turn and flip.
    pub is_isotropic: bool,
    pub is_hexagonal: bool,
}

/// How a cell's next state is found.
pub enum Lookup {
    Tree(DecisionTree),
    /// The table's lines are tried in turn, because its decision tree would be too large.
    Lines(LineMatcher),
}

impl Lookup {
    /// The next state of the middle cell of `cells`, which are three by three in reading order.
    pub fn next_state(&self, cells: [u8; 9]) -> u8 {
        match self {
            Self::Tree(tree) => tree.next_state(cells),
            Self::Lines(lines) => lines.next_state(cells),
        }
    }
}

impl TreeRule {
    fn interned(self) -> &'static Self {
        static RULES: Interner<(Option<String>, TreeRule)> = Interner::new();
        // The whole file is in the key, so that equal rules with other icons are kept apart.
        &RULES.intern((self.file.clone(), self)).1
    }

    fn lines_before_icons(&self) -> impl Iterator<Item = &str> {
        self.file.as_deref().unwrap_or_default().lines().take_while(|&line| line != "@ICONS")
    }
}

impl PartialEq for TreeRule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || self.name == other.name && self.lines_before_icons().eq(other.lines_before_icons())
    }
}

impl Eq for TreeRule {}

impl Hash for TreeRule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
