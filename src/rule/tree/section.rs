//! The types that the parsers of a rule file's `@TABLE` and `@TREE` sections share.

use super::Lookup;

/// A line of a section that is not blank, without its comment.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    /// Prefixes `reason` with this line's number.
    pub fn error(self, reason: impl std::fmt::Display) -> String {
        format!("line {}: {reason}", self.number)
    }

    /// The notice for a line that has no effect.
    pub fn ignored_notice(self, reason: &str) -> String {
        self.error(format!("\"{:.60}\" is ignored, because {reason}", self.text))
    }
}

/// The rule that a `@TABLE` or `@TREE` section defines.
pub struct ParsedSection {
    pub states: u32,
    pub lookup: Lookup,
    pub is_isotropic: bool,
    pub is_hexagonal: bool,
}

/// Warnings for the user, about parts of a rule file that were ignored or guessed at.
pub type Notices = Vec<String>;
