//! Reads a two-dimensional array as a program prints it, with a state for each cell.
//!
//! JSON, Python, NumPy and C nest the rows in brackets, as in `[[0, 1, 0], [1, 1, 1]]`, and may
//! break the lines anywhere. MATLAB ends each row with `;`. A loop prints one list on each line,
//! and `numpy.savetxt` writes lines of numbers with no brackets at all.

use std::mem;

use rustc_hash::FxHashSet;

use super::alphabet::{self, CellSymbols};
use super::lines::Lines;
use super::preamble::Preamble;
use super::{CellsBuilder, Header, Source, script};
use crate::Result;

const OPENING_BRACKETS: [char; 3] = ['[', '(', '{'];
const CLOSING_BRACKETS: [char; 3] = [']', ')', '}'];
const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];
const QUOTES: [char; 2] = ['"', '\''];
/// No number or quoted row is longer than this.
const MAX_WORD_BYTES: usize = 1 << 16;

/// Whether a trimmed line may be the first of an array. It may be only a bracket.
pub fn may_start_array(line: &str) -> bool {
    let array = without_assignment_or_call(line);
    if array.starts_with(OPENING_BRACKETS) {
        words(array).next().is_none() || words(array).any(is_array_value)
    } else {
        is_row_without_brackets(line)
    }
}

/// Whether a trimmed line starts an array even if it stands among prose, where `[1]` does not.
pub fn surely_starts_array(line: &str) -> bool {
    let array = without_assignment_or_call(line);
    let is_row = || words(array).count() > 2 && words(array).all(is_array_value);
    let is_nested = || array[1..].trim_start().starts_with(OPENING_BRACKETS);
    array == "["
        || may_start_array(line)
            && (is_row() || is_nested() && words(array).next().is_some_and(is_array_value))
}

/// What follows any name and call at the start of a line, such as `board = np.array(`.
fn without_assignment_or_call(line: &str) -> &str {
    let value = script::assigned_value(line).unwrap_or(line);
    let is_constructor = |name: &&str| {
        let name = name.to_ascii_lowercase();
        ["array", "matrix", "tensor"].iter().any(|ending| name.ends_with(ending))
    };
    script::called_function_name(value)
        .filter(is_constructor)
        .map_or(value, |name| value[name.len() + 1..].trim_start())
}

fn is_separator_or_bracket(symbol: char) -> bool {
    SEPARATORS.contains(&symbol)
        || OPENING_BRACKETS.contains(&symbol)
        || CLOSING_BRACKETS.contains(&symbol)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator_or_bracket).filter(|word| !word.is_empty())
}

fn is_array_value(word: &str) -> bool {
    parse_number_or_bool(word).is_some() || without_quotes(word).is_some_and(alphabet::is_row)
}

/// Whether a line is a row such as `0.0 1.0 0.0` or `False,True,False`, which no picture has.
fn is_row_without_brackets(line: &str) -> bool {
    let is_cell = |word: &str| {
        matches!(parse_number_or_bool(without_quotes(word).unwrap_or(word)), Some(0.0 | 1.0))
    };
    let is_digits = |word: &str| word.bytes().all(|symbol| symbol.is_ascii_digit());
    !line.contains(OPENING_BRACKETS)
        && words(line).all(is_cell)
        && !words(line).all(is_digits)
        && words(line).count() > 2
}

fn parse_number_or_bool(word: &str) -> Option<f64> {
    match word {
        "0" | "false" | "False" | "FALSE" => Some(0.0),
        "1" | "true" | "True" | "TRUE" => Some(1.0),
        _ => word.parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

fn without_quotes(word: &str) -> Option<&str> {
    word.strip_prefix(QUOTES)?.strip_suffix(QUOTES)
}

pub(super) fn read(lines: &mut Lines, preamble: Preamble) -> Result<Source<'static>> {
    let array = without_assignment_or_call(lines.text());
    let mut start = lines.indent() + lines.text().len() - array.len();
    let mut reader = ArrayReader {
        has_brackets: array.starts_with(OPENING_BRACKETS),
        cells: CellsBuilder::with_memory_limit(preamble.max_bytes),
        preamble,
        ..ArrayReader::default()
    };
    loop {
        let is_comment = reader.read_piece(lines, start)?;
        start = 0;
        let has_more = if is_comment { lines.next_line()? } else { lines.next_line_piece()? };
        if !has_more {
            return reader.finish(lines);
        }
    }
}

#[derive(Default)]
struct ArrayReader {
    preamble: Preamble,
    cells: CellsBuilder,
    /// If the array has no brackets, each line is a row.
    has_brackets: bool,
    /// How many brackets are open.
    open_brackets: usize,
    /// How many brackets were open round the first cell.
    brackets_round_cells: Option<usize>,
    /// Whether the brackets round all the rows so far have closed.
    has_outer_bracket_closed: bool,
    /// Whether the rest of the text is no part of the array.
    has_array_ended: bool,
    /// The part of a word that has been read so far.
    partial_word: String,
    x: i64,
    y: i64,
    first_row_width: Option<i64>,
    alphabet: CellSymbols,
    /// Whether the live cells are 255, as in an image. The first live cell decides.
    live_cells_are_255: Option<bool>,
    /// The states of the last two cells.
    last_two_states: [u8; 2],
    /// If the rows have two cells, all the different rows.
    distinct_two_cell_rows: FxHashSet<[u8; 2]>,
}

impl ArrayReader {
    /// Reads the current piece of text from the index `start`. Returns whether the rest of its line
    /// is to be skipped.
    fn read_piece(&mut self, lines: &Lines, start: usize) -> Result<bool> {
        let text = &lines.untrimmed_text()[start..];
        if self.open_brackets == 0 && self.y > 0 && lines.starts_line() {
            let line = lines.text();
            if line.starts_with('#') {
                return Ok(true);
            }
            let is_next_row = if self.has_brackets {
                may_start_array(line)
            } else {
                words(line).any(is_array_value)
            };
            self.has_array_ended |= !is_next_row || self.brackets_round_cells > Some(1);
            if self.has_array_ended {
                if surely_starts_array(line) {
                    self.preamble.header.warn(Header::SECOND_PATTERN_NOTICE);
                } else if words(line).next().is_some() {
                    self.preamble.header.warn(Header::SKIPPED_TEXT_NOTICE);
                }
                return Ok(true);
            }
        }
        let mut is_rest_skipped = false;
        for (index, symbol) in text.char_indices() {
            let error = |reason| lines.error_at(start + index, reason);
            // What follows the last bracket is a comment, or such as NumPy's `dtype=uint8)`.
            let is_outside = self.has_brackets && self.open_brackets == 0 && self.y > 0;
            if is_outside && !OPENING_BRACKETS.contains(&symbol) && !SEPARATORS.contains(&symbol)
                || self.partial_word.is_empty() && matches!(symbol, '#' | '/')
            {
                is_rest_skipped = true;
                break;
            }
            if is_separator_or_bracket(symbol) {
                self.end_word(lines, start + index)?;
                self.read_punctuation(symbol).map_err(error)?;
            } else if self.partial_word.len() < MAX_WORD_BYTES {
                self.partial_word.push(symbol);
            }
        }
        if is_rest_skipped || lines.ends_line() {
            self.end_word(lines, lines.untrimmed_text().len())?;
            if !self.has_brackets {
                self.end_row().map_err(|reason| lines.error(reason))?;
            }
        }
        Ok(is_rest_skipped)
    }

    fn read_punctuation(&mut self, symbol: char) -> Result<(), String> {
        if OPENING_BRACKETS.contains(&symbol) {
            self.open_brackets += 1;
        } else if CLOSING_BRACKETS.contains(&symbol) {
            self.open_brackets =
                self.open_brackets.checked_sub(1).ok_or("this bracket closes nothing")?;
            self.has_outer_bracket_closed |=
                self.brackets_round_cells.is_some_and(|depth| self.open_brackets + 2 <= depth);
            self.end_row()?;
        } else if symbol == ';' && self.has_brackets {
            self.end_row()?;
        }
        Ok(())
    }

    /// Adds the cells of the word that ends at the index `end` of the current piece.
    fn end_word(&mut self, lines: &Lines, end: usize) -> Result<()> {
        if self.partial_word.is_empty() {
            return Ok(());
        }
        let mut word = mem::take(&mut self.partial_word);
        let start = end.saturating_sub(word.len());
        let error = |reason: &str| lines.error_at(start, reason);
        if self.has_outer_bracket_closed
            || *self.brackets_round_cells.get_or_insert(self.open_brackets) != self.open_brackets
        {
            return Err(error("a pattern is one array of two dimensions"));
        }
        match (parse_number_or_bool(&word), without_quotes(&word)) {
            (Some(number), _) => {
                let state = self.state_of(number).map_err(|reason| error(&reason))?;
                self.add_cell(state)?;
            }
            (_, Some(symbols)) if alphabet::is_row(symbols) => {
                if symbols.contains('#') {
                    self.alphabet.alive.get_or_insert('#');
                }
                for symbol in symbols.chars() {
                    let is_alive = self.alphabet.is_live(symbol);
                    let expected = || error(&format!("expected {}", self.alphabet.describe()));
                    self.add_cell(is_alive.ok_or_else(expected)?.into())?;
                }
                if symbols.chars().count() > 1 {
                    self.end_row().map_err(|reason| error(&reason))?;
                }
            }
            _ if word == "..." => {
                return Err(error(
                    "cells were left out when the array was printed; save it as .npy",
                ));
            }
            _ => return Err(error(&format!("expected a cell's state, but found {word:.20?}"))),
        }
        word.clear();
        self.partial_word = word;
        Ok(())
    }

    fn state_of(&mut self, number: f64) -> Result<u8, String> {
        if number < 0.0 || number.fract() != 0.0 {
            return Err(format!("a cell's state is a whole number from 0, not {number}"));
        } else if number == 0.0 {
            return Ok(0);
        }
        let rule = self.preamble.user_rule.or(self.preamble.header.rule).unwrap_or_default();
        let may_be_image = number == 255.0 && rule.states() == 2;
        match (*self.live_cells_are_255.get_or_insert(may_be_image), number) {
            (true, 255.0) => Ok(1),
            (true, _) => Err(format!("the array holds both 255 and {number}")),
            _ => self.preamble.header.checked_state(number as u32),
        }
    }

    fn add_cell(&mut self, state: u8) -> Result<()> {
        if state > 0 {
            self.cells.add_run_in_state(state, self.x, self.y, 1)?;
        }
        self.last_two_states = [self.last_two_states[1], state];
        self.x += 1;
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), String> {
        let length = mem::take(&mut self.x);
        if length == 0 {
            return Ok(());
        }
        let width = *self.first_row_width.get_or_insert(length);
        if length != width {
            return Err(format!("this row has {length} cells, and the first has {width}"));
        } else if width == 2 {
            self.distinct_two_cell_rows.insert(self.last_two_states);
        }
        self.y += 1;
        Ok(())
    }

    fn finish(self, lines: &Lines) -> Result<Source<'static>> {
        if self.open_brackets > 0 {
            return Err(lines.error("the file ends before the array's last bracket"));
        } else if self.y == 0 {
            return Err(lines.error("there are no cells here"));
        } else if self.y == 1 && self.brackets_round_cells == Some(1) {
            return Err(lines.error("the array has one dimension, and a pattern needs two"));
        } else if self.y > 2 && self.distinct_two_cell_rows.len() as i64 == self.y {
            return Err(lines.error(
                "these pairs may be rows of cells or coordinates; write them as a picture, or as Life 1.06",
            ));
        }
        Ok(Source::from_parsed_text(self.preamble.finish()?, self.cells.finish()?))
    }
}
