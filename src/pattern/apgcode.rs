//! Reads and writes apgcodes, which are the names that the Catagolue database gives to objects.
//!
//! In the glider's code, `xq4_153`, the prefix means a spaceship of period 4. The rest draws the
//! cells in strips five cells high, with one base-32 digit for each column. `w`, `x` and `y` skip
//! empty columns, and `z` starts the next strip.

use std::collections::BTreeMap;

use super::lines::Lines;
use super::preamble::Preamble;
use super::{CellsBuilder, Orientation, Source};
use crate::Result;

const STRIP_HEIGHT: i64 = 5;
/// The most empty columns that one `y` and its digit can skip.
const MAX_SKIPPED_COLUMNS: i64 = 39;

/// Whether `text` starts like an apgcode, even of a kind that does not describe its cells.
pub fn is_apgcode(text: &str) -> bool {
    let Some((prefix, _)) = text.split_once('_') else { return false };
    let number = ["xs", "xp", "xq"].iter().find_map(|kind| prefix.strip_prefix(kind));
    let kind = prefix.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
    let has_no_cells = ["yl", "ov", "zz", "methuselah", "messless", "megasized"].contains(&kind);
    number.is_some_and(|number| number.parse::<u64>().is_ok()) || has_no_cells
}

pub(super) fn read(lines: &mut Lines, preamble: Preamble) -> Result<Source<'static>> {
    let code = lines.text();
    let (prefix, strips) = code.split_once('_').unwrap_or_default();
    if !prefix.starts_with('x') {
        return Err(lines.error("only xs, xp and xq codes hold cells"));
    }
    let mut cells = CellsBuilder::default();
    let (mut x, mut y) = (0, 0);
    let mut symbols = strips.char_indices().map(|(index, symbol)| {
        let digit = symbol.to_digit(36).filter(|_| !symbol.is_ascii_uppercase()).map(i64::from);
        digit.ok_or_else(|| {
            lines.unexpected(lines.indent() + prefix.len() + 1 + index, "0 to 9 or a to z")
        })
    });
    while let Some(digit) = symbols.next().transpose()? {
        match digit {
            32 => x += 2,
            33 => x += 3,
            34 => {
                let gap = symbols.next().transpose()?;
                x += 4 + gap.ok_or_else(|| lines.error("the code ends in the middle of a gap"))?;
            }
            35 => (x, y) = (0, y + STRIP_HEIGHT),
            column => {
                (0..STRIP_HEIGHT)
                    .filter(|row| column >> row & 1 == 1)
                    .try_for_each(|row| cells.add_run(x, y + row, 1))?;
                x += 1;
            }
        }
    }
    let cells = cells.finish()?;
    if cells.is_empty() && prefix != "xs0" {
        return Err(lines.error("the code holds no cells"));
    }
    while lines.next_line()? {
        if lines.first_symbol().is_some() {
            return Err(lines.error("expected nothing after the apgcode"));
        }
    }
    Ok(Source::from_parsed_text(preamble.finish()?, cells))
}

/// The part of an object's code after the underscore. It is the shortest encoding of any of the
/// object's `phases`, in any orientation if `may_turn`. Of equally short ones, the first in
/// character order wins.
pub fn shortest_encoding(phases: &[&[(i64, i64)]], may_turn: bool) -> String {
    let encode_oriented = |(orientation, phase): (&Orientation, &&[(i64, i64)])| {
        encode(&Vec::from_iter(phase.iter().map(|&cell| orientation.of_cell(cell))))
    };
    let orientations = &Orientation::all()[..if may_turn { 8 } else { 1 }];
    let codes = itertools::iproduct!(orientations, phases).map(encode_oriented);
    codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default()
}

fn encode(points: &[(i64, i64)]) -> String {
    let left = points.iter().map(|&(x, _)| x).min().unwrap_or(0);
    let top = points.iter().map(|&(_, y)| y).min().unwrap_or(0);
    let mut columns = BTreeMap::<(i64, i64), i64>::new();
    for (x, y) in points {
        *columns.entry(((y - top) / STRIP_HEIGHT, x - left)).or_default() |=
            1 << ((y - top) % STRIP_HEIGHT);
    }
    let digit = |value: i64| char::from_digit(value as u32, 36).expect("it is under 36");
    let (mut code, mut current_strip, mut next_x) = (String::new(), 0, 0);
    for ((strip, x), column) in columns {
        while current_strip < strip {
            code.push('z');
            (current_strip, next_x) = (current_strip + 1, 0);
        }
        while next_x < x {
            let gap = (x - next_x).min(MAX_SKIPPED_COLUMNS);
            match gap {
                1 => code.push('0'),
                2 => code.push('w'),
                3 => code.push('x'),
                _ => code.extend(['y', digit(gap - 4)]),
            }
            next_x += gap;
        }
        code.push(digit(column));
        next_x += 1;
    }
    code
}
