//! Reads and writes text pictures, which have one character for each cell.
//!
//! The usual kind is plaintext (`.cells`), with rows such as `.O.`. Life 1.05 has the same rows, in
//! blocks that each start with `#P x y`. David Bell's program dblife allows counts in the rows,
//! such as `3O9.3O`. Only plaintext is written.

use std::io::{self, Read, Write};

use bytesize::ByteSize;

use super::alphabet::{self, CellSymbols};
use super::cells::MAX_COORDINATE;
use super::lines::{Lines, with_digit_appended};
use super::preamble::Preamble;
use super::{Anchor, BoardToSave, CellsBuilder, Notes, Output, Source};
use crate::{Result, Rule, Size, invalid};

const MAX_WRITTEN_BYTES: u64 = 4 << 30;
/// Golly cuts a line at this length, and so misreads a wider pattern.
const GOLLY_MAX_LINE_LENGTH: u64 = 20_000;

pub(super) fn read(lines: &mut Lines, mut preamble: Preamble) -> Result<Source<'static>> {
    let is_life_105 = preamble.has_life_heading || preamble.next_block_position.is_some();
    let corner = preamble.next_block_position.take().or(preamble.cxrle_position);
    let (mut left, mut next_y) = corner.unwrap_or((0, preamble.leading_blank_rows.unwrap_or(0)));
    let (mut x, mut y) = (left, next_y);
    let mut cells = CellsBuilder::with_memory_limit(preamble.max_bytes);
    let mut alphabet =
        CellSymbols { dead: None, alive: preamble.hash_sign_is_live_cell.then_some('#') };
    let separator = alphabet::separator(lines.text());
    // The author may have meant spaces as dead cells, especially if the picture turns out to have
    // no dead symbol. So prepare errors for uneven indentation and for gaps in the first row.
    let (first_indent, mut uneven) = (lines.indent(), None);
    let spaced = separator.map(|_| lines.error("the row has gaps; draw dead cells as '.'"));
    loop {
        let starts_comment =
            |symbol| symbol == b'!' || symbol == b'#' && !preamble.hash_sign_is_live_cell;
        let is_comment = lines.starts_line() && lines.first_symbol().is_some_and(starts_comment);
        if is_comment {
            preamble.read(lines)?;
            (left, next_y) = preamble.next_block_position.take().unwrap_or((left, next_y));
        } else if lines.first_symbol().is_none() {
            // A table spells out its empty rows, so a blank line in one is only spacing.
            let is_table = separator.is_some_and(|it| it != ' ' || alphabet.dead == Some('0'));
            next_y += i64::from(lines.starts_line() && !is_life_105 && !is_table);
        } else {
            if lines.starts_line() {
                (x, y, next_y) = (left, next_y, next_y + 1);
                if lines.indent() != first_indent && uneven.is_none() {
                    uneven =
                        Some(lines.error("the rows are indented unevenly; draw dead cells as '.'"));
                }
            }
            x = match preamble.is_dblife_dialect {
                true => read_row_with_run_counts(lines, (x, y), &mut cells)?,
                false => read_row(lines, (x, y), &mut alphabet, separator, &mut cells)?,
            };
        }
        if !if is_comment { lines.next_line()? } else { lines.next_line_piece()? } {
            break;
        }
    }
    if let Some(error) = spaced.filter(|_| alphabet.dead.is_none() && separator == Some(' ')) {
        return Err(error);
    }
    match uneven {
        Some(error) if alphabet.dead.is_none() => return Err(error),
        Some(_) => preamble
            .header
            .warn("the rows are indented unevenly; blanks were not read as dead cells"),
        None => {}
    }
    if is_life_105 || corner.is_some() {
        preamble.header.anchor = Anchor::Fixed;
    }
    Ok(Source::from_parsed_text(preamble.finish()?, cells.finish()?))
}

/// Adds the live cells of the current piece of a row, starting at `x`. Returns the x after its last
/// cell.
fn read_row(
    lines: &Lines,
    (mut x, y): (i64, i64),
    alphabet: &mut CellSymbols,
    separator: Option<char>,
    cells: &mut CellsBuilder,
) -> Result<i64> {
    let (mut word, mut used, mut awaited) = (0, 0, None);
    for (index, symbol) in lines.text().char_indices() {
        let unexpected = |expected: &str| lines.unexpected(lines.indent() + index, expected);
        if let Some(separator) = awaited.take() {
            if symbol != separator {
                return Err(unexpected(&format!("{separator:?} between cells")));
            }
        } else if symbol != ' ' || separator.is_none_or(|separator| separator == ' ') {
            let is_alive =
                alphabet.is_live(symbol).ok_or_else(|| unexpected(&alphabet.describe()))?;
            (word, used, awaited) = (word | u64::from(is_alive) << used, used + 1, separator);
            if used == 64 {
                cells.add_word(x, y, word)?;
                (x, word, used) = (x + 64, 0, 0);
            }
        }
    }
    cells.add_word(x, y, word)?;
    Ok(x + used)
}

/// Whether these lines are in dblife's dialect. They must start with a `!` comment, and some row
/// must have a count or be a cursor command.
pub(super) fn is_dblife_dialect<'a>(mut lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let starts_with_comment = lines.next().is_some_and(|first| first.starts_with('!'));
    let mut rows = lines.filter(|line| !line.starts_with('!'));
    let is_counted = |row: &str| {
        let mut counts = row.split(['.', 'O', '*']);
        counts.next_back() == Some("")
            && counts
                .all(|it| it.is_empty() || !it.starts_with(['0', '+']) && it.parse::<u32>().is_ok())
    };
    // In a picture with no `O` or `*`, the digit 1 may be a live cell and not a count.
    starts_with_comment
        && rows.clone().all(|row| is_counted(row) || is_dblife_cursor_command(row))
        && rows.clone().any(|row| row.contains(['O', '*']))
        && rows.any(|row| !alphabet::is_row(row) || row.contains('1'))
}

/// Whether a line is a command that moves dblife's cursor, such as `2k3h@!`. As in Golly, such a
/// line is read as an empty row.
fn is_dblife_cursor_command(line: &str) -> bool {
    let is_move = |symbol: char| symbol.is_ascii_digit() || "hjklyubn".contains(symbol);
    matches!(line.trim_start_matches(is_move), "@!" | "@") && line != "@"
}

/// Reads a row such as `OOO9.3O`, and returns the x that follows its last cell.
fn read_row_with_run_counts(
    lines: &Lines,
    (mut x, y): (i64, i64),
    cells: &mut CellsBuilder,
) -> Result<i64> {
    let (text, mut count) = (lines.text(), 0);
    if is_dblife_cursor_command(text) {
        return Ok(x);
    }
    for (index, symbol) in text.char_indices() {
        match symbol {
            '0'..='9' => count = with_digit_appended(count, symbol as u8),
            '.' | 'O' | '*' => {
                let length = std::mem::take(&mut count).max(1);
                if symbol != '.' {
                    cells.add_run(x, y, length)?;
                }
                x = x.saturating_add(length).min(2 * MAX_COORDINATE);
            }
            _ => return Err(lines.unexpected(lines.indent() + index, "'.', 'O' or a count")),
        }
    }
    if count == 0 { Ok(x) } else { Err(lines.error("the row ends in the middle of a run")) }
}

/// Writes plaintext, which keeps the shape and the notes but not the position, rule or board.
pub(super) fn save(out: &mut Output, contents: &BoardToSave) -> Result<()> {
    check_can_save(contents)?;
    if contents.bounds.width >= GOLLY_MAX_LINE_LENGTH {
        log::warn!("Golly misreads a .cells file this wide");
    } else if contents.rule != Rule::default() || contents.size != Size::OPEN {
        log::warn!("a .cells file does not keep the rule or the board's size");
    }
    let (notes, bounds) = (&contents.header.notes, contents.live_bounds);
    // Golly recognises plaintext by a `!` on the first line, so write one even if there are no
    // notes.
    if *notes == Notes::default() {
        writeln!(out, "!")?;
    }
    notes.write(out, ["!Name: ", "!Author: ", "! "])?;

    let (mut next_x, mut row) = (bounds.x, bounds.y);
    let repeat =
        |out: &mut _, symbol, count: i64| io::copy(&mut io::repeat(symbol).take(count as u64), out);
    for band in contents.cells.bands(bounds) {
        for (x, y, length) in band?.live_cells_under_rule(contents.rule)?.runs() {
            while row < y {
                // An empty row gets a dot, so that it survives tools that drop blank lines.
                out.write_all(if next_x == bounds.x { b".\n" } else { b"\n" })?;
                (next_x, row) = (bounds.x, row + 1);
            }
            repeat(out, b'.', x - next_x)?;
            repeat(out, b'O', length)?;
            next_x = x + length;
        }
    }
    Ok(out.write_all(if next_x == bounds.x { b".\n" } else { b"\n" })?)
}

pub(super) fn check_can_save(
    contents @ &BoardToSave { bounds, rule, .. }: &BoardToSave,
) -> Result<()> {
    if rule.without_marks().states() > 2 {
        return Err(invalid!("a .cells file has only two states; use .rle"));
    }
    if bounds.area() > MAX_WRITTEN_BYTES {
        let (needed, limit) = (ByteSize(bounds.area()), ByteSize(MAX_WRITTEN_BYTES));
        return Err(invalid!(
            "a .cells file would take {needed}, and the limit is {limit}; use .rle or .mc"
        ));
    }
    // A reader starts the rows at x = 0, which changes how the cells pack into words.
    contents.check_fits_in_memory_when_read(-bounds.x)
}
