//! Reads and writes run-length encoding (RLE), the usual format for Life patterns.
//!
//! A file has a *header*, such as `x = 3, y = 3, rule = B3/S23`, and then a *body*, such as
//! `bo$2bo$3o!`. In the body, `b` is a dead cell, `o` is a live one, `$` ends a row and `!` ends
//! the pattern. A number repeats the symbol after it.

mod body;
mod header_line;
mod missing_line_break;
pub mod sequence;
mod write;

use super::lines::Lines;
use super::preamble::Preamble;
use super::{Anchor, BoardToSave, Header, Output, Source};
use crate::rule::tree::file;
use crate::{Result, Size};
use body::BodyReader;
pub(super) use header_line::{find_header, is_header};
pub use write::write;

/// The `#` lines that count even below the header: the rule, as in Golly, the notes and `#CXRLE`.
const COMMENT_TAGS_READ_BELOW_HEADER: [&str; 6] = ["#r ", "#C", "#c", "#D", "#N", "#O"];

pub(super) fn check_can_save(contents: &BoardToSave) -> Result<()> {
    contents.check_fits_in_memory_when_read(0)
}

pub(super) fn save(out: &mut Output, contents: &BoardToSave) -> Result<()> {
    check_can_save(contents)?;
    contents.warn_of_differences_in_golly();
    // Golly keeps an RLE file's position and counts in 32 bits.
    if contents.bounds.area() > 0 && !Size::OPEN.rect().grown(1 << 29).contains(contents.bounds) {
        log::warn!("Golly may misread RLE with cells over 2^30 from the middle; use .mc");
    }
    write(out, &contents.header, contents.bounds, contents.cells.bands(contents.bounds))
}

/// Whether a line is clearly the start of an RLE body, even with no header above it.
pub(super) fn is_body(line: &str) -> bool {
    let items = line.split_inclusive('!').next().unwrap_or_default();
    items.bytes().all(|symbol| b"0123456789bo$!.Axyz \t".contains(&symbol))
        && items.contains(|symbol: char| symbol.is_ascii_digit() || "$!".contains(symbol))
        && items.contains(['b', 'o', 'A', '$'])
}

/// Whether every character of `text` is allowed in an RLE body, under a rule with any number of
/// states.
pub(super) fn has_only_rle_symbols(text: &str) -> bool {
    text.bytes()
        .all(|it| matches!(it, b'0'..=b'9' | b'A'..=b'X' | b'o'..=b'z' | b'b' | b'.' | b'$' | b' '))
}

pub(super) fn read(lines: &mut Lines, mut preamble: Preamble) -> Result<Source<'static>> {
    let has_header = is_header(lines.text());
    let mut start =
        if has_header { header_line::read_header_at(0, lines, &mut preamble)? } else { 0 };
    if let Some(error) = preamble.rule_line_error.take() {
        return Err(error);
    }
    let (promised_columns, promised_rows) = match preamble.header.anchor {
        Anchor::Boxed { width: width @ 1.., height } => (width, height),
        _ => (0, 0),
    };

    let origin = preamble.cxrle_position.unwrap_or_default();
    let mut body = BodyReader::new(origin, preamble.max_bytes);
    let end = loop {
        let is_comment = lines.starts_line() && lines.first_symbol() == Some(b'#');
        if is_comment
            && COMMENT_TAGS_READ_BELOW_HEADER.iter().any(|tag| lines.text().starts_with(tag))
        {
            preamble.read(lines)?;
        } else if !is_comment && let Some(end) = body.read(lines, start, &mut preamble.header)? {
            break Some(end);
        }
        start = 0;
        if !if is_comment { lines.next_line()? } else { lines.next_line_piece()? } {
            break None;
        }
    };
    let invalid_state_error = body.invalid_state_error.take();
    let mut cells = body.finish(lines)?;
    let is_smaller_than_promised = cells.bounds().is_some_and(|bounds| {
        bounds.right().abs_diff(origin.0) < promised_columns
            || bounds.bottom().abs_diff(origin.1) < promised_rows
    });
    if let Some((x, y)) = preamble.cxrle_position {
        preamble.header.anchor = Anchor::Fixed;
        if (x, y) != origin {
            cells = cells.moved(x - origin.0, y - origin.1)?;
        }
    }
    match end {
        _ if !has_header && cells.is_empty() => return Err(lines.error("there are no cells here")),
        Some(end) => read_text_after_cells(lines, end, &mut preamble)?,
        None if promised_rows > 0 && cells.is_empty() => {
            return Err(lines.error("the file ends before its cells"));
        }
        None if is_smaller_than_promised => preamble.header.warn(
            "the file seems cut short: it has no final '!', and is smaller than its header says",
        ),
        None => {}
    }
    if let Some(error) = invalid_state_error.filter(|_| preamble.header.rule_cannot_be_replaced()) {
        return Err(error);
    }
    Ok(Source::from_parsed_text(preamble.finish()?, cells))
}

/// Reads the text after the final `!` as comments. A line with `@RULE` starts an embedded rule
/// file, which takes up the rest of the text. A second pattern is kept as comments too, but the
/// brackets of its script are spaced apart, so that the script does not apply to the first pattern.
fn read_text_after_cells(
    lines: &mut Lines,
    mut start: usize,
    preamble: &mut Preamble,
) -> Result<()> {
    let mut has_another = false;
    // The index of the first of the `#` lines that come directly above the present line.
    let mut first_comment_above = None;
    loop {
        let text = lines.untrimmed_text()[start..].trim_ascii();
        if file::rule_name_in_text(text).is_some() {
            let heading = format!("{text}\n");
            preamble.header.rule_file = Some(heading + &lines.read_to_end(file::MAX_BYTES)?);
            return Ok(());
        }
        let comment_count = preamble.header.notes.comments.len();
        let first_of_pattern = first_comment_above.unwrap_or(comment_count);
        first_comment_above = text.starts_with('#').then_some(first_of_pattern);
        if is_header(text) {
            preamble.header.warn(Header::SECOND_PATTERN_NOTICE);
            has_another = true;
        } else if !has_another
            && is_body(text)
            && text.contains(['o', 'A'])
            && text.contains(['$', '!'])
        {
            preamble.header.warn("there are more cells after the '!', which were not read");
        }
        if !text.is_empty() {
            preamble.add_comment(text.strip_prefix("#C ").unwrap_or(text));
        }
        let first_foreign = if is_header(text) { first_of_pattern } else { comment_count };
        for comment in
            preamble.header.notes.comments[first_foreign..].iter_mut().filter(|_| has_another)
        {
            *comment = comment.replace("[[", "[ [");
        }
        start = 0;
        if !lines.next_line()? {
            return Ok(());
        }
    }
}
