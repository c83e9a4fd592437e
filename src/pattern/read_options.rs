//! The settings that a caller passes along with a pattern file that it opens.

use super::RuleFinder;
use crate::Rule;

/// What a reader is told besides the file's bytes.
#[derive(Clone, Default)]
pub struct ReadOptions {
    /// The rule that the user has given in place of the file's.
    pub rule: Option<Rule>,
    pub finder: RuleFinder,
    /// The name of the pattern to take from a zip archive.
    pub member: Option<String>,
    /// A limit on the memory that reading takes, besides those of the formats.
    pub most_bytes: Option<u64>,
}

impl From<RuleFinder> for ReadOptions {
    fn from(finder: RuleFinder) -> Self {
        Self { finder, ..Self::default() }
    }
}
