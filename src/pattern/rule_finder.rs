//! Finds the rule that a name stands for, by looking for one of Golly's `.rule` files with that
//! name.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, iter};

use super::lines::Lines;
use crate::platform::files::File;
use crate::platform::wording;
use crate::rule::tree::file::{self, MAX_BYTES};
use crate::{Rule, RuleError};

/// The places to look for a rule file. The order is `rule_texts`, `folders`, the folders that
/// `GPULIFE_RULES` lists, and last `golly_rules_folders`.
#[derive(Clone, Default, PartialEq)]
pub struct RuleFinder {
    /// The text of rule files that are already in memory, such as those from a pattern's zip
    /// archive.
    pub rule_texts: Vec<String>,
    pub folders: Vec<PathBuf>,
    /// The `Rules` folder beside each `Patterns` folder that encloses the pattern. Golly's
    /// collection is laid out that way.
    pub golly_rules_folders: Vec<PathBuf>,
}

impl RuleFinder {
    /// A copy of this finder that first looks in the folder of the pattern file at `path`.
    pub fn with_folder_of(&self, path: &Path) -> Self {
        let folder = path.parent().unwrap_or(path).to_owned();
        let whole = path.canonicalize().unwrap_or_default();
        let patterns = whole.ancestors().filter(|folder| folder.ends_with("Patterns"));
        Self {
            rule_texts: self.rule_texts.clone(),
            folders: iter::once(folder).chain(self.folders.clone()).collect(),
            golly_rules_folders: patterns.map(|folder| folder.with_file_name("Rules")).collect(),
        }
    }

    /// A copy of this finder that can find `rule` by its name. Its `rule_texts` are replaced by the
    /// rule file that `rule` came from, if any.
    #[cfg(feature = "workbench")]
    pub fn with_rule_file_of(&self, rule: Rule) -> Self {
        Self { rule_texts: rule.file().map(str::to_owned).into_iter().collect(), ..self.clone() }
    }

    /// Parses what a user has typed: a rule, the name of a rule file, or its path.
    pub fn parse_user_input(&self, text: &str) -> Result<Rule, RuleError> {
        if is_path(text) {
            return load_rule_file(Path::new(text))?
                .ok_or_else(|| RuleError::new(text, "there is no such file"));
        }
        if let Some(known) = self.rule_file_text_named(text) {
            return known.parse();
        }
        text.parse().or_else(|error| self.find(text)?.ok_or_else(|| not_found_error(text, error)))
    }

    /// The rule of the file called `name`, if there is one.
    pub fn find(&self, name: &str) -> Result<Option<Rule>, RuleError> {
        if !file::is_valid_rule_name(name) {
            return Ok(None);
        }
        if let Some(text) = self.rule_file_text_named(name) {
            return text.parse().map(Some);
        }
        let variable = env::var_os("GPULIFE_RULES");
        let folders =
            self.folders.iter().cloned().chain(variable.iter().flat_map(env::split_paths));
        let folders = folders.chain(self.golly_rules_folders.iter().cloned());
        let paths = folders.map(|folder| folder.join(format!("{name}.rule")));
        paths.filter_map(|path| load_rule_file(&path).transpose()).next().transpose()
    }

    fn rule_file_text_named(&self, name: &str) -> Option<&String> {
        self.rule_texts.iter().find(|text| file::rule_name_in_text(text) == Some(name))
    }
}

/// The error for a `name` that failed to parse with `error`, and has no rule file either. It says
/// where rule files were looked for, unless `name` is a mistake in a known notation.
pub fn not_found_error(name: &str, error: RuleError) -> RuleError {
    if !file::is_valid_rule_name(name) || !error.is_unrecognised() {
        return error;
    }
    let reason = format!(
        "expected a rule such as B3/S23, or a rule table, but there is no {name}.rule {}",
        wording::WHERE_RULE_FILES_ARE
    );
    RuleError::new(name, reason)
}

/// Reads a rule file. It stops just past the size limit, so that parsing refuses a longer file.
pub fn read_text(input: impl Read) -> io::Result<String> {
    Lines::new(input).read_to_end(MAX_BYTES)
}

/// Whether what was typed for a rule is the path of a rule file.
pub fn is_path(text: &str) -> bool {
    text.to_ascii_lowercase().ends_with(".rule")
}

/// Reads and parses the rule file at `path`. Returns `None` if there is no such file.
fn load_rule_file(path: &Path) -> Result<Option<Rule>, RuleError> {
    let failed = |reason: &str| RuleError::new(&wording::file(path), reason);
    match File::open(path).and_then(read_text) {
        Ok(text) if file::rule_name_in_text(&text).is_none() => {
            Err(failed("a rule file starts with @RULE and its name"))
        }
        Ok(text) => text.parse().map(Some),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Err(error) => Err(failed(&error.to_string())),
    }
}
