//! Finds where an RLE header ends and the body starts, when the line break between them was lost
//! and left no space, as in `rule = B3/S23bo$2bo$3o!`. Every split is tried, and the width and
//! height in the header rule out most of them.

use itertools::Itertools;

use crate::Rule;
use crate::pattern::{Header, rule_line};

pub const AMBIGUOUS_SPLIT_MESSAGE: &str =
    "the line break after the header is missing, and it is not clear where the cells start";

/// The longest rule in Hensel notation, with a board's suffix after it, has fewer characters than
/// this.
pub const MAX_RULE_LENGTH: usize = 160;

/// Splits text such as `13o!` into the header's height and the body, which may also start with
/// digits. Returns `None` unless exactly one split fits.
pub fn split_height_from_cells(text: &str, width: u64) -> Option<(u64, &str)> {
    let splits = (1..=20).filter_map(|at| text.split_at_checked(at));
    let fitting = splits.filter_map(|(height, runs)| {
        let (height, (widest, rows)) =
            (height.parse().ok()?, width_and_height_of_runs(runs, "boA.")?);
        let has_every_row = if runs.contains('!') { rows == height } else { rows <= height };
        (widest <= width && has_every_row).then_some((height, runs))
    });
    fitting.exactly_one().ok()
}

/// Finds the rule at the start of `text`, where the body follows it with no space. If several
/// splits fit and one of them gives Life, that one is chosen, with a warning.
pub fn rule_before_cells<'a>(text: &'a str, width: u64, header: &mut Header) -> Option<&'a str> {
    let splits = (1..MAX_RULE_LENGTH).filter_map(|at| text.split_at_checked(at));
    let fitting = Vec::from_iter(splits.filter_map(|(name, runs)| {
        let is_cut_cleanly =
            name.ends_with(|last: char| last.is_alphanumeric() || "*/".contains(last));
        let (rule, _) = rule_line::split_suffix(name)
            .ok()
            .filter(|_| is_cut_cleanly && !name.contains(['$', '!']))?;
        // Nobody lists a count of neighbours twice or out of order. So in `S232o`, the last 2
        // belongs to the body.
        let mut pairs =
            rule.as_bytes().windows(2).filter(|pair| pair.iter().all(u8::is_ascii_digit));
        let is_in_order = pairs.all(|pair| pair[0] < pair[1]);
        let rule = rule.parse::<Rule>().ok().filter(|rule| is_in_order || !rule.is_life_like())?;
        let symbols = if rule.states() == 2 { "boA." } else { ".boABCDEFGHIJKLMNOPQRSTUVWX" };
        (width_and_height_of_runs(runs, symbols)?.0 <= width).then_some((name, rule))
    }));
    if let [(name, _)] = fitting[..] {
        return Some(name);
    }
    header.warn("the line break after the header is missing; the rule was taken to be Life");
    fitting.iter().filter(|it| it.1 == Rule::default()).map(|it| it.0).exactly_one().ok()
}

/// The length of the longest row in the body `runs`, and the number of rows. Returns `None` if the
/// body has a cell that is not one of `symbols`.
fn width_and_height_of_runs(runs: &str, symbols: &str) -> Option<(u64, u64)> {
    let (mut count, mut x, mut widest, mut rows) = (0u64, 0u64, 0, 1u64);
    for symbol in runs.chars().take_while(|&symbol| symbol != '!').filter(|&symbol| symbol != ' ') {
        if let Some(digit) = symbol.to_digit(10) {
            count = count.checked_mul(10)?.checked_add(digit.into()).filter(|&count| count > 0)?;
            continue;
        }
        let length = std::mem::take(&mut count).max(1);
        match symbol {
            '$' => (x, rows) = (0, rows.checked_add(length)?),
            _ if symbols.contains(symbol) => x = x.checked_add(length)?,
            _ => return None,
        }
        widest = widest.max(x);
    }
    Some((widest, rows))
}
