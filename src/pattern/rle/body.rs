//! Decodes the body of an RLE file, such as `bo$2bo$3o!`, one line at a time.

use crate::pattern::cells::MAX_COORDINATE;
use crate::pattern::lines::Lines;
use crate::pattern::{Cells, CellsBuilder, Header};
use crate::{Error, Result};

const MAX_RUN_LENGTH: i64 = 2 * MAX_COORDINATE;

pub struct BodyReader {
    cells: CellsBuilder,
    /// The x at which each row starts.
    left: i64,
    y: i64,
    /// Short runs are collected in `word`, which starts at `word_x` and has `used` cells so far.
    word_x: i64,
    word: u64,
    used: i64,
    /// The run count read so far, or 0 if there is none. A line break may split its digits.
    count: i64,
    /// The error for the first state that the header's rule lacks. It is not reported yet, because
    /// a rule file after the cells may replace that rule.
    pub bad_state: Option<Error>,
}

impl BodyReader {
    pub fn new((left, y): (i64, i64), max_bytes: Option<u64>) -> Self {
        let cells = CellsBuilder::within(max_bytes);
        Self { cells, left, y, word_x: left, word: 0, used: 0, count: 0, bad_state: None }
    }

    /// Reads the current piece of text, from the index `start`. If the piece has the final `!`,
    /// returns the index after it.
    pub fn read(
        &mut self,
        lines: &Lines,
        start: usize,
        header: &mut Header,
    ) -> Result<Option<usize>> {
        let text = lines.untrimmed().as_bytes();
        let mut index = start;
        while let Some(&symbol) = text.get(index) {
            match symbol {
                b'b' | b'o' => self.add_run(symbol == b'o')?,
                b'0'..=b'9' => {
                    self.count = self.count * 10 + i64::from(symbol - b'0');
                    if !(1..=MAX_RUN_LENGTH).contains(&self.count) {
                        return Err(lines.error_at(
                            index,
                            format!("a count is from 1 to {MAX_RUN_LENGTH}, with no leading 0"),
                        ));
                    }
                }
                b'$' => {
                    self.flush()?;
                    (self.word_x, self.y) = (self.left, self.y.saturating_add(self.take_count()));
                }
                b'!' if self.count == 0 => return Ok(Some(index + 1)),
                b' ' | b'\t' => {}
                _ => {
                    let (state, length) = state_at(&text[index..])
                        .ok_or_else(|| lines.unexpected(index, "b, o, $ or a count"))?;
                    if let Err(reason) = header.checked_state(state.into()) {
                        // Only a rule that the header gives by name can be replaced by a rule file.
                        // Under any other rule, a missing state is an error at once.
                        if state > 255 || header.rule_name.is_none() {
                            return Err(lines.error_at(index, reason));
                        }
                        self.bad_state.get_or_insert_with(|| lines.error_at(index, reason));
                    }
                    self.add_run_of(state as u8)?;
                    index += length - 1;
                }
            }
            index += 1;
        }
        Ok(None)
    }

    pub fn finish(mut self, lines: &Lines) -> Result<Cells> {
        if self.count != 0 {
            return Err(lines.error("the file ends in the middle of a run"));
        }
        self.flush()?;
        self.cells.finish()
    }

    #[inline]
    fn add_run(&mut self, alive: bool) -> Result<()> {
        let length = self.take_count();
        if self.used + length > 64 {
            self.flush()?;
        }
        if length > 64 {
            if alive {
                self.cells.add_run(self.word_x, self.y, length)?;
            }
            self.word_x = (self.word_x + length).min(2 * MAX_RUN_LENGTH);
        } else {
            self.word |= (u64::MAX * u64::from(alive)) >> (64 - length) << self.used;
            self.used += length;
        }
        Ok(())
    }

    fn add_run_of(&mut self, state: u8) -> Result<()> {
        if state <= 1 {
            return self.add_run(state == 1);
        }
        self.flush()?;
        let length = self.take_count();
        self.cells.add_run_of(state, self.word_x, self.y, length)?;
        self.word_x += length;
        Ok(())
    }

    fn take_count(&mut self) -> i64 {
        std::mem::take(&mut self.count).max(1)
    }

    fn flush(&mut self) -> Result<()> {
        self.cells.add_word(self.word_x, self.y, self.word)?;
        (self.word_x, self.word, self.used) = (self.word_x + self.used, 0, 0);
        Ok(())
    }
}

/// The state that `text` starts with, and how many letters spell it.
fn state_at(text: &[u8]) -> Option<(u16, usize)> {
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
