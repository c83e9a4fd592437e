//! Parses the header of an RLE file, such as `x = 3, y = 3, rule = B3/S23`.

use super::missing_line_break;
use crate::Result;
use crate::pattern::lines::Lines;
use crate::pattern::preamble::Preamble;
use crate::pattern::{Anchor, Header};

pub fn is_header(line: &str) -> bool {
    text_after_key("x", line).is_some()
}

/// The index at which a header such as `x = 3, y = 3` starts, even in the middle of `line`.
pub fn find_header(line: &str) -> Option<usize> {
    line.match_indices(['x', 'X']).map(|(at, _)| at).find(|&at| {
        let width = text_after_key("x", &line[at..]).unwrap_or_default().trim_start_matches('-');
        let rest = width.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
        rest.len() < width.len()
            && text_after_key("y", rest.trim_start_matches([' ', ','])).is_some()
    })
}

/// Reads the header that starts at the index `start` of the current line, and returns the index at
/// which it ends. In text that was copied from a web page, the body may follow on the same line.
pub fn read_header_at(start: usize, lines: &Lines, preamble: &mut Preamble) -> Result<usize> {
    let line = lines.untrimmed_text();
    let rest = read_fields(&line[start..], preamble)
        .map_err(|(rest, reason)| lines.error_at(line.len() - rest.trim_start().len(), reason))?;
    Ok(line.len() - rest.len())
}

/// The result of parsing part of a header. On success, it is the text that remains. On failure, it
/// is the text from the mistake onwards, and the error message.
type RemainingTextOrError<'a> = Result<&'a str, (&'a str, String)>;

const SEPARATORS: [char; 3] = [' ', '\t', ','];

fn read_fields<'a>(line: &'a str, preamble: &mut Preamble) -> RemainingTextOrError<'a> {
    let number = |key, text: &'a str| {
        let malformed = || (text, "expected a header such as x = 3, y = 3, rule = B3/S23".into());
        let value = text_after_key(key, text).ok_or_else(malformed)?;
        let (word, after) = value.split_at(value.find(SEPARATORS).unwrap_or(value.len()));
        if let Some(side) = parse_side_length(word) {
            return Ok((side, value, after));
        }
        let rest = value.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
        let number = value[..value.len() - rest.len()].parse::<u64>().map_err(|_| malformed())?;
        Ok((number, value, rest))
    };
    let (width, _, rest) = number("x", line)?;
    let (mut height, value, mut rest) = number("y", rest.trim_start_matches(SEPARATORS))?;
    if value.len() > rest.len() + 1 && rest.starts_with(['b', 'o', '$', '.', 'A']) {
        (height, rest) = missing_line_break::split_height_from_cells(value, width)
            .ok_or((value, missing_line_break::AMBIGUOUS_SPLIT_MESSAGE.into()))?;
    }
    preamble.header.anchor = Anchor::Boxed { width, height };

    while let Some((key, value)) = split_key_and_value(rest) {
        rest = if key.eq_ignore_ascii_case("rule") {
            read_rule(value, width, preamble)?
        } else {
            // Other programs store their view or their speed in extra keys. Golly ignores them too.
            let (word, after) = value.split_at(value.find(SEPARATORS).unwrap_or(value.len()));
            if word.contains(['$', '!']) {
                return Err((value, missing_line_break::AMBIGUOUS_SPLIT_MESSAGE.into()));
            } else if word.parse::<f64>().is_err() {
                preamble.header.warn("a key of the header other than x, y and rule was ignored");
            }
            after
        };
    }
    Ok(rest.trim_start_matches(SEPARATORS))
}

/// Parses a header's width or height. As in Golly, one that no pattern could have counts as 0, which
/// stands for an unknown size.
fn parse_side_length(word: &str) -> Option<u64> {
    let number = if matches!(word, "" | "?") { 0.0 } else { word.parse::<f64>().ok()? };
    Some(if (0.0..=f64::from(u32::MAX)).contains(&number) { number as u64 } else { 0 })
}

/// Splits `key = value…` into the key and everything after the `=`.
fn split_key_and_value(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(SEPARATORS);
    let key = &text[..text.find(|symbol: char| !symbol.is_ascii_alphabetic() && symbol != '_')?];
    // A MAP rule may end in `==`, which must not be taken for the `=` after a key.
    let value = text_after_key(key, text)?;
    (!key.is_empty() && !value.starts_with('=')).then_some((key, value))
}

fn read_rule<'a>(value: &'a str, width: u64, preamble: &mut Preamble) -> RemainingTextOrError<'a> {
    // A rule may contain commas and spaces, as "Day & Night" does. So first try all the text up to
    // the next key. If that is no rule, the body must follow on the same line.
    let mut gaps =
        value.match_indices(SEPARATORS).map(|(at, _)| at).take(missing_line_break::MAX_RULE_LENGTH);
    let (whole, next) = value.split_at(
        gaps.find(|&at| split_key_and_value(&value[at..]).is_some()).unwrap_or(value.len()),
    );
    let word = whole.split([' ', '\t']).next().unwrap_or_default();
    let header = &mut preamble.header;
    let set_rule =
        |header: &mut Header, text: &str| header.set_rule_line(text.trim_end_matches(SEPARATORS));
    preamble.rule_line_error = None;
    if whole.is_empty() || !whole.contains(['$', '!']) && set_rule(header, whole).is_ok() {
        return Ok(next);
    }
    let rule = match word.contains(['$', '!']) {
        true => missing_line_break::rule_before_cells(value, width, header)
            .ok_or((value, missing_line_break::AMBIGUOUS_SPLIT_MESSAGE.into()))?,
        false => word,
    };
    set_rule(header, rule).map_err(|error| (value, error.to_string()))?;
    Ok(&value[rule.len()..])
}

/// What follows `key =` at the start of `text`.
fn text_after_key<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    let (found, rest) = text.trim_start().split_at_checked(key.len())?;
    found.eq_ignore_ascii_case(key).then_some(rest.trim_start().strip_prefix('=')?.trim_start())
}
