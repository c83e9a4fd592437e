//! Reads the Life 1.06 format, in which each line gives the `x y` of one live cell.

use super::lines::Lines;
use super::preamble::{Preamble, parse_coordinates};
use super::{Anchor, CellsBuilder, Source};
use crate::Result;

pub fn read(lines: &mut Lines, mut preamble: Preamble) -> Result<Source<'static>> {
    let mut cells = CellsBuilder::with_memory_limit(preamble.max_bytes);
    loop {
        match lines.first_symbol() {
            None => {}
            Some(b'#') => preamble.read(lines)?,
            Some(_) => {
                let (x, y) = parse_coordinates(lines.text())
                    .ok_or_else(|| lines.error("expected a cell's x and y"))?;
                cells.add_run(x, y, 1)?;
            }
        }
        if !lines.next_line()? {
            preamble.header.anchor = Anchor::Fixed;
            return Ok(Source::from_parsed_text(preamble.finish()?, cells.finish()?));
        }
    }
}
