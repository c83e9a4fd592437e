//! Decodes the body of an RLE file, such as `bo$2bo$3o!`, one line at a time.

use crate::pattern::cells::MAX_COORDINATE;
use crate::pattern::lines::{Lines, with_digit_appended};
use crate::pattern::{Cells, CellsBuilder, Header};
use crate::{Error, Result};

const MAX_RUN_LENGTH: i64 = 2 * MAX_COORDINATE;

#[derive(Default)]
pub struct BodyReader {
    cells: CellsBuilder,
    /// The x at which each row starts.
    left_x: i64,
    y: i64,
    /// Short runs are collected in `pending_cells`, which starts at `pending_cells_x` and has
    /// `pending_cell_count` cells so far.
    pending_cells_x: i64,
    pending_cells: u64,
    pending_cell_count: i64,
    /// The run count read so far, or 0 if there is none. A line break may split its digits.
    run_length_so_far: i64,
    /// The error for the first state that the header's rule lacks. It is not reported yet, because
    /// a rule file after the cells may replace that rule.
    pub invalid_state_error: Option<Error>,
}

impl BodyReader {
    pub fn new((left, y): (i64, i64), max_bytes: Option<u64>) -> Self {
        let cells = CellsBuilder::with_memory_limit(max_bytes);
        Self { cells, left_x: left, y, pending_cells_x: left, ..Self::default() }
    }

    /// Reads the current piece of text, from the index `start`. If the piece has the final `!`,
    /// returns the index after it.
    pub fn read(
        &mut self,
        lines: &Lines,
        start: usize,
        header: &mut Header,
    ) -> Result<Option<usize>> {
        let text = lines.untrimmed_text().as_bytes();
        let mut index = start;
        while let Some(&symbol) = text.get(index) {
            match symbol {
                b'b' | b'o' => self.add_run(symbol == b'o')?,
                b'0'..=b'9' => {
                    self.run_length_so_far = with_digit_appended(self.run_length_so_far, symbol);
                    if !(1..=MAX_RUN_LENGTH).contains(&self.run_length_so_far) {
                        return Err(lines.error_at(
                            index,
                            format!("a count is from 1 to {MAX_RUN_LENGTH}, with no leading 0"),
                        ));
                    }
                }
                b'$' => {
                    self.flush_pending_cells()?;
                    (self.pending_cells_x, self.y) =
                        (self.left_x, self.y.saturating_add(self.take_run_length()));
                }
                b'!' if self.run_length_so_far == 0 => return Ok(Some(index + 1)),
                b' ' | b'\t' => {}
                _ => {
                    let (state, length) = parse_state_letters(&text[index..])
                        .ok_or_else(|| lines.unexpected(index, "b, o, $ or a count"))?;
                    if let Err(reason) = header.checked_state(state.into()) {
                        // Only a rule that the header gives by name can be replaced by a rule file.
                        // Under any other rule, a missing state is an error at once.
                        if state > 255 || header.rule_name.is_none() {
                            return Err(lines.error_at(index, reason));
                        }
                        self.invalid_state_error
                            .get_or_insert_with(|| lines.error_at(index, reason));
                    }
                    self.add_run_in_state(state as u8)?;
                    index += length - 1;
                }
            }
            index += 1;
        }
        Ok(None)
    }

    pub fn finish(mut self, lines: &Lines) -> Result<Cells> {
        if self.run_length_so_far != 0 {
            return Err(lines.error("the file ends in the middle of a run"));
        }
        self.flush_pending_cells()?;
        self.cells.finish()
    }

    #[inline]
    fn add_run(&mut self, alive: bool) -> Result<()> {
        let length = self.take_run_length();
        if self.pending_cell_count + length > 64 {
            self.flush_pending_cells()?;
        }
        if length > 64 {
            if alive {
                self.cells.add_run(self.pending_cells_x, self.y, length)?;
            }
            self.pending_cells_x = self.pending_cells_x.saturating_add(length).min(MAX_RUN_LENGTH);
        } else {
            self.pending_cells |=
                (u64::MAX * u64::from(alive)) >> (64 - length) << self.pending_cell_count;
            self.pending_cell_count += length;
        }
        Ok(())
    }

    fn add_run_in_state(&mut self, state: u8) -> Result<()> {
        if state <= 1 {
            return self.add_run(state == 1);
        }
        self.flush_pending_cells()?;
        let length = self.take_run_length();
        self.cells.add_run_in_state(state, self.pending_cells_x, self.y, length)?;
        self.pending_cells_x += length;
        Ok(())
    }

    fn take_run_length(&mut self) -> i64 {
        std::mem::take(&mut self.run_length_so_far).max(1)
    }

    fn flush_pending_cells(&mut self) -> Result<()> {
        self.cells.add_word(self.pending_cells_x, self.y, self.pending_cells)?;
        (self.pending_cells_x, self.pending_cells, self.pending_cell_count) =
            (self.pending_cells_x + self.pending_cell_count, 0, 0);
        Ok(())
    }
}

/// The state that `text` starts with, and how many letters spell it.
fn parse_state_letters(text: &[u8]) -> Option<(u16, usize)> {
    let number = |letter: u8, first: u8| u16::from(letter - first) + 1;
    match *text {
        [b'.', ..] => Some((0, 1)),
        [letter @ b'A'..=b'X', ..] => Some((number(letter, b'A'), 1)),
        [prefix @ b'p'..=b'y', letter @ b'A'..=b'X', ..] => {
            Some((24 * number(prefix, b'p') + number(letter, b'A'), 2))
        }
        // Patterns on wikis use these letters for live cells that they want to highlight.
        [b'p'..=b'z', ..] => Some((1, 1)),
        _ => None,
    }
}
