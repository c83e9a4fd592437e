//! Works out which notation a rule is written in, and passes it to that notation's parser. It also
//! recognises the families of rules that gpulife does not run, so that the error can name them.

use super::marks::{self, Marks};
use super::tree::{file, von_neumann};
use super::two_state::{UNRECOGNISED_MESSAGE, parse_table};
use super::{Family, generations, names, wide};

/// Longer text is refused unread. The longest rule in Hensel notation, with every letter spelled
/// out, has about 120 characters.
const MAX_RULE_LENGTH: usize = 500;

/// Why a string is not a rule that gpulife runs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule \"{}\": {reason}", rule.escape_debug())]
pub struct RuleError {
    rule: String,
    reason: String,
}

impl RuleError {
    pub(crate) fn new(rule: &str, reason: impl Into<String>) -> Self {
        Self { rule: rule.trim().chars().take(100).collect(), reason: reason.into() }
    }

    /// Whether the text resembles no known notation. It is false if the text is in a known
    /// notation, but has a mistake.
    pub(crate) fn is_unrecognised(&self) -> bool {
        self.reason == UNRECOGNISED_MESSAGE
    }
}

/// Parses a rule in any notation, a rule's name, or the whole text of a rule file.
pub fn parse_family(text: &str) -> Result<Family, String> {
    if file::rule_name_in_text(text).is_some() {
        return file::parse(text).map(Family::Tree);
    }
    let compact: String =
        names::notation_for_name(text).unwrap_or(text).split_whitespace().collect();
    let lower = compact.to_ascii_lowercase();
    if compact.is_empty() || compact.len() > MAX_RULE_LENGTH {
        Err("expected a rule such as B3/S23".to_owned())
    } else if let Some(rule) =
        file::built_in(&compact).or_else(|| von_neumann::rule_named(&compact))
    {
        Ok(Family::Tree(rule))
    } else if let Some(family) = unsupported_family(&lower) {
        Err(format!("{family} rules are not supported"))
    } else if let Some((stem, states)) = marks::split_off_suffix(&compact) {
        match parse_family(stem)? {
            Family::LifeLike(table) => Marks::new(table, states).map(Family::Marks),
            _ => Err("History and Super go only with a two-state rule of range 1".to_owned()),
        }
    } else if let Some(respelled) = wide::catagolue::to_golly_notation(&lower) {
        wide::notation::parse(&respelled)
    } else if compact.contains(',') {
        wide::notation::parse(&compact)
    } else if let Some((two_state, states)) = generations::split_off_state_count(&compact) {
        generations::family_with_states(parse_table(&two_state)?, states)
    } else {
        parse_table(&compact).map(Family::LifeLike)
    }
}

/// The name of the family that `text` belongs to, if gpulife does not run it. `text` is in lower case.
fn unsupported_family(text: &str) -> Option<&'static str> {
    let is_made_of = |text: &str, symbols: &str| {
        let is_digit = |symbol: char| symbol.is_ascii_digit();
        text.contains(is_digit) && text.chars().all(|it| is_digit(it) || symbols.contains(it))
    };
    // A triangular rule ends in one of these suffixes, and uses x, y and z for 10, 11 and 12
    // neighbours.
    let mut stems =
        ["l", "le", "lv", "li", "lo"].into_iter().filter_map(|end| text.strip_suffix(end));
    let is_triangular = stems.any(|stem| is_made_of(stem, "bscg/_xyz"));
    let is_margolus =
        text.strip_prefix('m').is_some_and(|rest| is_made_of(rest, "sd,;") && rest.len() > 30);
    let families = [
        (text == "hutton32", "Hutton32"),
        (text.ends_with("investigator"), "Investigator"),
        (text.starts_with("3d"), "three-dimensional"),
        (is_triangular, "triangular"),
        (is_margolus, "Margolus"),
        (text.starts_with("2pca4,"), "partitioned"),
        (text.contains('|'), "alternating"),
    ];
    families.into_iter().find_map(|(is_one, family)| is_one.then_some(family))
}
