//! A rule followed by Golly's suffix for the board, as it is written in files, options and dialogs.
//! For example, `B3/S23:T80,60` is Life on a torus of 80 by 60 cells.

use std::fmt;
use std::str::FromStr;

use super::RuleFinder;
pub use super::surface::Surface;
use crate::{Rule, RuleError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleLine {
    pub rule: Rule,
    /// The board that the suffix names, or `None` if there is no suffix.
    pub grid: Option<Surface>,
}

impl FromStr for RuleLine {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::parse_user_input(text, &RuleFinder::default())
    }
}

impl RuleLine {
    /// Parses what a user has typed, using `finder` to look up rule files.
    pub fn parse_user_input(text: &str, finder: &RuleFinder) -> Result<Self, RuleError> {
        // The path of a rule file may contain a colon, as on Windows, which does not start a
        // suffix.
        let (name, grid) =
            if super::rule_finder::is_path(text) { (text, None) } else { split_suffix(text)? };
        Ok(Self { rule: finder.parse_user_input(name)?, grid })
    }

    /// Whether the suffix names any board but the unbounded one.
    #[cfg(feature = "cli")]
    pub fn has_bounded_board(self) -> bool {
        matches!(self.grid, Some(Surface::Bounded(size, _)) if size != crate::Size::OPEN)
    }
}

/// Splits `text` at its colon, into the rule's text and the board that the suffix names.
pub fn split_suffix(text: &str) -> Result<(&str, Option<Surface>), RuleError> {
    let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
    Ok((name.trim(), Surface::parse(suffix).map_err(|reason| RuleError::new(text, reason))?))
}

impl fmt::Display for RuleLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rule.golly_spelling())?;
        self.grid.map_or(Ok(()), |grid| write!(f, "{grid}"))
    }
}
