//! A rule with Golly's suffixes, as in files, flags and dialogs: `LifeHistory`, `B3/S23:T80,60`.

use std::fmt;
use std::str::FromStr;

use crate::{Edge, Rule, RuleError, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleLine {
    pub rule: Rule,
    /// `None` if there is no suffix.
    pub grid: Option<Surface>,
    pub has_history: bool,
}

/// The board that a suffix names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Such as `:T0,0`.
    Unbounded,
    Bounded(Size, Edge),
}

impl Surface {
    pub fn size_and_edge(self) -> (Size, Edge) {
        match self {
            Self::Unbounded => (Size::OPEN, Edge::Torus),
            Self::Bounded(size, edge) => (size, edge),
        }
    }
}

impl FromStr for RuleLine {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::parse(text, false)
    }
}

impl RuleLine {
    /// With `any_rule`, a rule that gpulife does not run is taken as Life.
    pub fn parse(text: &str, any_rule: bool) -> Result<Self, RuleError> {
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        let name = name.trim();
        let without = |ending: &str| {
            let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
            end.eq_ignore_ascii_case(ending).then_some(stem)
        };
        let stem = without("History").or_else(|| without("Super"));
        let rule = stem
            .unwrap_or(name)
            .parse()
            .or_else(|error| if any_rule { Ok(Rule::default()) } else { Err(error) })?;
        let grid = grid(suffix).map_err(|reason| RuleError::new(text, reason))?;
        Ok(Self { rule, grid, has_history: stem.is_some() })
    }
}

fn grid(suffix: &str) -> Result<Option<Surface>, String> {
    let suffix = suffix.split_whitespace().collect::<String>().to_ascii_uppercase();
    let malformed = || {
        format!("expected a grid such as :T80,60 or :P80,60, at most {} a side", Size::LONGEST_SIDE)
    };
    let edge = match suffix.chars().next() {
        None => return Ok(None),
        Some('T') if suffix.contains(['+', '-']) => {
            return Err("a shifted torus is not supported".to_owned());
        }
        Some('T') => Edge::Torus,
        Some('P') => Edge::Dead,
        Some('K') => return Err("the Klein bottle is not supported".to_owned()),
        Some('C') => return Err("the cross-surface is not supported".to_owned()),
        Some('S') => return Err("the sphere is not supported".to_owned()),
        Some(_) => return Err(malformed()),
    };
    // With no height, even after a comma, the board is square.
    let sides = suffix[1..].strip_suffix(',').unwrap_or(&suffix[1..]);
    let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
    let side = |text: &str| match text.parse() {
        Ok(0) => Ok(Size::LONGEST_SIDE),
        _ if text.is_empty() => Ok(Size::LONGEST_SIDE),
        parsed => parsed.map_err(|_| malformed()),
    };
    let size = Size::new(side(width)?, side(height)?).map_err(|_| malformed())?;
    let is_unbounded = [width, height].iter().all(|side| side.trim_matches('0').is_empty());
    Ok(Some(if is_unbounded { Surface::Unbounded } else { Surface::Bounded(size, edge) }))
}

/// Golly has no mirrored edge, so that is written as a dead one, and the file notes it elsewhere.
impl fmt::Display for RuleLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.rule)?;
        match self.grid.map(Surface::size_and_edge) {
            None | Some((Size::OPEN, Edge::Torus)) => Ok(()),
            Some((size, Edge::Torus)) => {
                write!(
                    f,
                    ":T{},{}",
                    size.width() % Size::LONGEST_SIDE,
                    size.height() % Size::LONGEST_SIDE
                )
            }
            Some((size, Edge::Dead | Edge::Mirror)) => {
                write!(f, ":P{},{}", size.width(), size.height())
            }
        }
    }
}
