//! The body of a snapshot of version 1 or 3, which lists *strips*: runs of adjacent 64-cell words
//! in one row. They are written and read a few megabytes at a time.

use std::io::{BufRead, Write};

use super::{check_on_board, damaged, next_record_number, read_bytes};
use crate::pattern::{Cells, CellsBuilder};
use crate::{Rect, Result, Rule};

const BYTES_READ_AT_ONCE: u64 = 8 << 20;

pub fn write(
    body: &mut impl Write,
    planes: usize,
    parts: impl Iterator<Item = Result<Cells>>,
) -> Result<()> {
    for part in parts {
        let (part, mut first) = (part?, 0);
        for (x, y, words) in part.strips() {
            let start = [words.len() as i32, x as i32, y as i32];
            body.write_all(start.map(i32::to_le_bytes).as_flattened())?;
            for index in first..first + words.len() {
                (0..planes).try_for_each(|plane| {
                    body.write_all(&part.word_of_plane(plane, index).to_le_bytes())
                })?;
            }
            first += words.len();
        }
    }
    Ok(())
}

pub fn read(body: impl BufRead, board: Rect, rule: Rule) -> impl Iterator<Item = Result<Cells>> {
    let mut body = Some(body);
    std::iter::from_fn(move || {
        let part = read_part(body.as_mut()?, board, rule);
        body.take_if(|_| !matches!(part, Ok((_, false))));
        Some(part.map(|(cells, _)| cells))
    })
}

/// Reads about `BYTES_READ_AT_ONCE` of strips, and says whether the body has ended.
fn read_part(body: &mut impl BufRead, board: Rect, rule: Rule) -> Result<(Cells, bool)> {
    let (mut cells, mut bytes, planes) = (CellsBuilder::default(), 0, rule.planes());
    while bytes < BYTES_READ_AT_ONCE
        && let Some(length) = next_record_number(body)?
    {
        let (x, y) = (i32::from_le_bytes(read_bytes(body)?), i32::from_le_bytes(read_bytes(body)?));
        for x in (i64::from(x)..).step_by(64).take(length as usize) {
            let word = u64::from_le_bytes(read_bytes(body)?);
            if word == 0 {
                return Err(damaged("a word has no cells"));
            }
            cells.add_word(x, y.into(), word).map_err(damaged)?;
            for plane in 1..planes {
                let bits = u64::from_le_bytes(read_bytes(body)?);
                cells.plane(plane).add_word(x, y.into(), bits & word).map_err(damaged)?;
            }
        }
        bytes += 12 + 8 * u64::from(length) * planes as u64;
    }
    let cells = cells.finish()?;
    check_on_board(cells.bounds(), board)?;
    rule.check_state(cells.highest_state()).map_err(damaged)?;
    Ok((cells, bytes < BYTES_READ_AT_ONCE))
}
