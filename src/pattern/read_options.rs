//! The settings that a caller passes along with a pattern file that it opens.

use super::RuleFinder;
use crate::Rule;

/// How to read a pattern file.
#[derive(Clone, Default)]
pub struct ReadOptions {
    /// The rule that the user has given in place of the file's.
    pub rule: Option<Rule>,
    /// Where to look for a rule file that the pattern names.
    pub finder: RuleFinder,
    /// The name of the pattern to take from a zip archive.
    pub zip_member: Option<String>,
    /// The most memory that reading may take. Each format's own limits apply too.
    pub max_bytes: Option<u64>,
}

impl From<RuleFinder> for ReadOptions {
    fn from(finder: RuleFinder) -> Self {
        Self { finder, ..Self::default() }
    }
}
