//! Writes an RLE file, with the position, generation, rule and board that are needed to resume a
//! run.

use std::io::{self, Write};

use crate::pattern::{Anchor, Cells, Header};
use crate::{Edge, Rect, Result, Rule};

const MAX_LINE_LENGTH: usize = 70;

/// Writes a whole RLE file. `bands` gives the cells from the top down, and they must all lie within
/// `bounds`.
pub fn write(
    out: &mut dyn Write,
    header: &Header,
    bounds: Rect,
    bands: impl Iterator<Item = Result<Cells>>,
) -> Result<()> {
    if header.anchor == Anchor::Fixed {
        write!(out, "#CXRLE Pos={},{}", bounds.x, bounds.y)?;
        if header.generation > 0 {
            write!(out, " Gen={}", header.generation)?;
        }
        writeln!(out, "{}", if header.edge == Some(Edge::Mirror) { " Edge=mirror" } else { "" })?;
    }
    header.notes.write(out, ["#N ", "#O ", "#C "])?;
    writeln!(out, "x = {}, y = {}, rule = {}", bounds.width, bounds.height, header.rule_line())?;

    let mut items = LineWrappingRunWriter { out, line: [0; _], line_length: 0 };
    if header.rule.is_some_and(|rule| rule.states() > 2) {
        write_runs::<true>(&mut items, bounds, bands)?;
    } else {
        write_runs::<false>(&mut items, bounds, bands)?;
    }
    items.add_run(1, *b"!")?;
    items.end_line()?;
    // A saved board embeds its rule file even if that is built in, so that no other file of the
    // same name can replace it later. A selection on the clipboard leaves a built-in rule file out.
    let is_needed =
        |rule: &Rule| header.anchor == Anchor::Fixed || rule.to_string().parse() != Ok(*rule);
    let file = header.rule.filter(is_needed).and_then(|rule| rule.file()).unwrap_or_default();
    // RLE may be printed on a terminal, and a rule file's comments may hold any character.
    let is_unprintable = |symbol: char| symbol.is_control() && !"\n\r\t".contains(symbol);
    Ok(out.write_all(file.replace(is_unprintable, " ").as_bytes())?)
}

/// Writes the cells with `.` and `A` onwards if `HAS_STATES`, and otherwise with `b` and `o`.
fn write_runs<const HAS_STATES: bool>(
    items: &mut LineWrappingRunWriter,
    bounds: Rect,
    bands: impl Iterator<Item = Result<Cells>>,
) -> Result<()> {
    // `start..end` in `row` is a run of cells that is not yet written, because the next run may
    // continue it.
    let (mut start, mut end, mut row, mut run_state) = (bounds.x, bounds.x, bounds.y, 1);
    let mut add_run = |(x, y, length, state)| {
        if (x, y) != (end, row) || HAS_STATES && state != run_state {
            items.add_state::<HAS_STATES>(end - start, run_state)?;
            if y != row {
                items.add_run(y - row, *b"$")?;
                (end, row) = (bounds.x, y);
            }
            items.add_run(x - end, if HAS_STATES { *b"." } else { *b"b" })?;
            (start, run_state) = (x, state);
        }
        end = x + length;
        io::Result::Ok(())
    };
    for band in bands {
        match HAS_STATES {
            true => band?.state_runs().try_for_each(&mut add_run)?,
            false => band?.runs().try_for_each(|(x, y, length)| add_run((x, y, length, 1)))?,
        }
    }
    Ok(items.add_state::<HAS_STATES>(end - start, run_state)?)
}

/// Writes the items of a body, such as `12o` or `3$`, and wraps lines only between items.
struct LineWrappingRunWriter<'a> {
    out: &'a mut dyn Write,
    line: [u8; MAX_LINE_LENGTH + 1],
    line_length: usize,
}

impl LineWrappingRunWriter<'_> {
    /// Writes a run of cells in `state`, which is spelled `o`, or else `A` to `X` and then `pA`
    /// onwards.
    #[inline(always)]
    fn add_state<const HAS_STATES: bool>(&mut self, count: i64, state: u8) -> io::Result<()> {
        match ((state - 1) / 24, b'A' + (state - 1) % 24) {
            _ if !HAS_STATES => self.add_run(count, *b"o"),
            (0, letter) => self.add_run(count, [letter]),
            (prefix, letter) => self.add_run(count, [b'o' + prefix, letter]),
        }
    }

    #[inline(always)]
    fn add_run<const LETTERS: usize>(&mut self, count: i64, tag: [u8; LETTERS]) -> io::Result<()> {
        match count {
            0 => return Ok(()),
            // Nearly every run in a soup has one digit. The digit is always stored, and the tag
            // then overwrites it if it is 1. That avoids an unpredictable branch.
            1..=9 => {
                self.wrap_line_unless_room(1 + LETTERS)?;
                self.line[self.line_length] = b'0' + count as u8;
                self.line_length += usize::from(count > 1);
            }
            _ => {
                let digits = count.ilog10() as usize + 1;
                self.wrap_line_unless_room(digits + LETTERS)?;
                write!(&mut self.line[self.line_length..], "{count}")?;
                self.line_length += digits;
            }
        }
        self.line[self.line_length..][..LETTERS].copy_from_slice(&tag);
        self.line_length += LETTERS;
        Ok(())
    }

    #[inline(always)]
    fn wrap_line_unless_room(&mut self, bytes: usize) -> io::Result<()> {
        if self.line_length + bytes > MAX_LINE_LENGTH { self.end_line() } else { Ok(()) }
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.line[self.line_length] = b'\n';
        self.out.write_all(&self.line[..=std::mem::take(&mut self.line_length)])
    }
}
