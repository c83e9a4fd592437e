//! The numbered soups that a search runs.

use std::sync::Arc;

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use super::abandonment::Abandonment;
use super::runner::SoupRunner;
use crate::backend::wire;
use crate::pattern::soup_start::SoupStart;
use crate::{Rule, Symmetry};

/// An endless sequence of soups. Soup n is made from the text `root` followed by n.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Soups {
    pub root: String,
    #[serde(with = "wire::text")]
    pub symmetry: Symmetry,
    #[serde(with = "wire::text")]
    pub rule: Rule,
    /// The name of the file that the soups come from instead, if they do.
    #[serde(skip)]
    pub from: Option<String>,
    /// Those of the user's own soups that are being run, and the first one's number.
    #[serde(skip)]
    pub(super) given: Option<(u64, Arc<[SoupStart]>)>,
}

impl Soups {
    pub(super) fn get(&self, number: u64) -> SoupStart {
        match &self.given {
            Some((first, soups)) => soups[(number - first) as usize].clone(),
            None => self.hashed(number),
        }
    }

    /// The root's soup, even if the user's own are being run.
    pub(super) fn hashed(&self, number: u64) -> SoupStart {
        self.symmetry.soup(&format!("{}{number}", self.root))
    }

    pub(super) fn runners(&self, abandonment: Abandonment) -> impl Fn() -> SoupRunner + use<> {
        SoupRunner::factory(Level::new(), self.rule, abandonment)
    }

    /// The name by which soup `number` can be opened as a pattern, such as `soup:k_abc12`.
    pub fn pattern_name(&self, number: u64) -> String {
        if let Some(file) = &self.from {
            return format!("soup {number} of {file}");
        }
        let is_plain = self.symmetry == Symmetry::default() && !self.root.contains(':');
        let symmetry = if is_plain { String::new() } else { format!("{}:", self.symmetry) };
        format!("soup:{symmetry}{}{number}", self.root)
    }
}
