//! Formats that draw a character for each cell: plaintext (`.cells`), and Life 1.05, which is
//! the same in blocks that each start with `#P x y`.

use std::io::{self, Read, Write};

use bytesize::ByteSize;

use super::lines::Lines;
use super::preamble::Preamble;
use super::{Anchor, Cells, CellsBuilder, Notes, Pattern};
use crate::{Error, Rect, Result};

const MOST_WRITTEN: u64 = 4 << 30;

pub(super) fn is_row(line: &str) -> bool {
    line.bytes().all(|symbol| b".Oo*".contains(&symbol))
}

pub(super) fn read(lines: &mut Lines, mut preamble: Preamble, empty_rows: i64) -> Result<Pattern> {
    let is_life_105 = preamble.says_life || preamble.block.is_some();
    let (mut left, mut next_y) = preamble.block.take().unwrap_or((0, empty_rows));
    let (mut x, mut y) = (left, next_y);
    let mut cells = CellsBuilder::default();
    // In a picture with no dots, uneven indentation may well be meant as dead cells.
    let (first_indent, mut uneven, mut has_dots) = (lines.indent(), None, false);
    loop {
        let is_comment = lines.starts_line() && matches!(lines.first_symbol(), Some(b'#' | b'!'));
        if is_comment {
            preamble.read(lines)?;
            (left, next_y) = preamble.block.take().unwrap_or((left, next_y));
        } else if lines.first_symbol().is_none() {
            next_y += i64::from(lines.starts_line() && !is_life_105);
        } else {
            if lines.starts_line() {
                (x, y, next_y) = (left, next_y, next_y + 1);
                if lines.indent() != first_indent && uneven.is_none() {
                    uneven =
                        Some(lines.error("the rows are indented unevenly; draw dead cells as '.'"));
                }
            }
            has_dots |= lines.bytes().contains(&b'.');
            x = read_row(lines, x, y, &mut cells)?;
        }
        if !if is_comment { lines.next_line()? } else { lines.next_piece()? } {
            break;
        }
    }
    match uneven {
        Some(error) if !has_dots => return Err(error),
        Some(_) => preamble
            .header
            .warn("the rows are indented unevenly; blanks were not read as dead cells"),
        None => {}
    }
    if is_life_105 {
        preamble.header.anchor = Anchor::Fixed;
    }
    Ok(Pattern { header: preamble.finish()?, cells: cells.finish()? })
}

/// Returns the x that follows the row's last cell.
fn read_row(lines: &Lines, mut x: i64, y: i64, cells: &mut CellsBuilder) -> Result<i64> {
    for (chunk, symbols) in lines.bytes().trim_ascii().chunks(64).enumerate() {
        let mut word = 0;
        for (bit, symbol) in symbols.iter().enumerate() {
            match symbol {
                b'.' => {}
                b'O' | b'o' | b'*' => word |= 1 << bit,
                _ => return Err(lines.unexpected(lines.indent() + chunk * 64 + bit, "'.' or 'O'")),
            }
        }
        cells.add_word(x, y, word)?;
        x += symbols.len() as i64;
    }
    Ok(x)
}

/// Writes plaintext, which keeps the shape and the notes but not the position, rule or board.
pub fn write(
    out: &mut impl Write,
    notes: &Notes,
    bounds: Rect,
    bands: impl Iterator<Item = Result<Cells>>,
) -> Result<()> {
    // Golly knows the format by a comment on the first line.
    if *notes == Notes::default() {
        writeln!(out, "!")?;
    }
    notes.write(out, ["!Name: ", "!Author: ", "! "])?;

    let (mut next_x, mut row) = (bounds.x, bounds.y);
    let repeat =
        |out: &mut _, symbol, count: i64| io::copy(&mut io::repeat(symbol).take(count as u64), out);
    for band in bands {
        for (x, y, length) in band?.runs() {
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

/// Fails if plaintext would be too long to write.
pub fn check_size(bounds: Rect) -> Result<()> {
    if bounds.area() > MOST_WRITTEN {
        let (needed, limit) = (ByteSize(bounds.area()), ByteSize(MOST_WRITTEN));
        return Err(Error::Invalid(format!(
            "a .cells file would take {needed}, and the limit is {limit}; use .rle"
        )));
    }
    Ok(())
}
