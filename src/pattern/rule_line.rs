//! A rule with Golly's suffixes, as in files, flags and dialogs: `LifeHistory`, `B3/S23:T80,60`.

use std::fmt;
use std::str::FromStr;

pub use super::surface::Surface;
use crate::{Rule, RuleError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleLine {
    pub rule: Rule,
    /// `None` if there is no suffix.
    pub grid: Option<Surface>,
    pub has_history: bool,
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
        let grid = Surface::parse(suffix).map_err(|reason| RuleError::new(text, reason))?;
        Ok(Self { rule, grid, has_history: stem.is_some() })
    }
}

impl fmt::Display for RuleLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rule.for_golly())?;
        self.grid.map_or(Ok(()), |grid| write!(f, "{grid}"))
    }
}
