//! Turns a file's bytes into lines of text. Every text format is read through this module, so no
//! reader has to know how the file was saved:
//!
//! - A byte-order mark selects UTF-8 or UTF-16. A file without one is UTF-8.
//! - A byte that is not UTF-8, such as a Latin-1 letter in a comment, becomes U+FFFD.
//! - A line may end in LF, CR LF or a lone CR.
//! - A few invisible characters become spaces. See `CHARACTERS_READ_AS_SPACES`.
//!
//! A line can be gigabytes long, so a long line is delivered in several *pieces*.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::mem;

use encoding_rs_io::DecodeReaderBytes;

use crate::Error;
use crate::platform::threads;

/// A line is cut into pieces of about this size.
const MAX_LINE_PIECE_BYTES: usize = 1 << 20;

/// The characters that are read as spaces: the byte with which DOS ends a file, the no-break space
/// with which web pages indent, and the byte-order marks that are left where files were joined.
const CHARACTERS_READ_AS_SPACES: [char; 3] = ['\u{1a}', '\u{a0}', '\u{feff}'];

/// Removes any byte-order mark from the start of `input`, and converts UTF-16 to UTF-8.
pub fn decoded_to_utf8(input: impl Read) -> impl Read {
    DecodeReaderBytes::new(input)
}

/// The lines that are not blank, trimmed.
pub fn non_blank(lines: &[String]) -> impl Iterator<Item = &str> + Clone {
    lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty())
}

/// A cursor over a text file. It holds the current line, or piece of a line, and knows the line
/// and column for error messages.
pub struct Lines<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    /// Pieces that `preview` has already taken from `input`, each with its `ends_line`.
    pieces_read_ahead: VecDeque<(String, bool)>,
    line_piece: String,
    line_number: u64,
    /// How many bytes of the current line came before `line_piece`.
    piece_offset_in_line: u64,
    /// Whether `line_piece` is the last piece of its line.
    ends_line: bool,
    /// Whether the last line ended in CR, so that an LF after it is part of the same line ending.
    after_carriage_return: bool,
}

impl<'a> Lines<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        Self {
            input: BufReader::with_capacity(1 << 16, Box::new(decoded_to_utf8(input))),
            pieces_read_ahead: VecDeque::new(),
            line_piece: String::new(),
            line_number: 0,
            piece_offset_in_line: 0,
            ends_line: true,
            after_carriage_return: false,
        }
    }

    /// Lets `edit` see and change the whole lines in the first mebibyte of the text, and tells it
    /// whether those are all the lines. The cursor, which must not have moved yet, then gives the
    /// changed lines.
    pub fn preview(
        &mut self,
        edit: impl FnOnce(&mut Vec<String>, bool) -> crate::Result<()>,
    ) -> crate::Result<()> {
        let (mut lines, mut bytes, mut piece_past_limit) = (Vec::new(), 0, None);
        while piece_past_limit.is_none() && self.read_piece()? {
            bytes += self.line_piece.len() + 1;
            let piece = mem::take(&mut self.line_piece);
            if bytes <= MAX_LINE_PIECE_BYTES {
                lines.push(piece);
            } else {
                piece_past_limit = Some((piece, mem::replace(&mut self.ends_line, true)));
            }
        }
        edit(&mut lines, piece_past_limit.is_none())?;
        self.pieces_read_ahead =
            lines.into_iter().map(|line| (line, true)).chain(piece_past_limit).collect();
        Ok(())
    }

    /// Moves to the next line, or to the next piece of a long line. Returns false at the end.
    pub fn next_line_piece(&mut self) -> io::Result<bool> {
        let offset = if self.ends_line {
            0
        } else {
            self.piece_offset_in_line + self.line_piece.len() as u64
        };
        if let Some(next) = self.pieces_read_ahead.pop_front() {
            (self.line_piece, self.ends_line) = next;
        } else if !self.read_piece()? {
            return Ok(false);
        }
        self.piece_offset_in_line = offset;
        self.line_number += u64::from(offset == 0);
        Ok(true)
    }

    /// Fills `line_piece` and `ends_line` from `input`. Returns false at the end.
    fn read_piece(&mut self) -> io::Result<bool> {
        threads::allow_frames();
        let mut bytes = mem::take(&mut self.line_piece).into_bytes();
        bytes.clear();
        self.ends_line = false;
        while !self.ends_line && bytes.len() < MAX_LINE_PIECE_BYTES {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                self.ends_line = true;
                if bytes.is_empty() {
                    return Ok(false);
                }
                break;
            }
            let start = usize::from(self.after_carriage_return && buffer[0] == b'\n');
            let end = memchr::memchr2(b'\n', b'\r', &buffer[start..])
                .map_or(buffer.len(), |at| start + at);
            bytes.extend_from_slice(&buffer[start..end]);
            self.ends_line = end < buffer.len();
            self.after_carriage_return = buffer.get(end) == Some(&b'\r');
            self.input.consume(end + usize::from(self.ends_line));
        }
        // Nearly every line is plain ASCII, which needs no copy.
        self.line_piece = if bytes.is_ascii() && !bytes.contains(&0x1a) {
            String::from_utf8(bytes).expect("ASCII is UTF-8")
        } else {
            String::from_utf8_lossy(&bytes).replace(CHARACTERS_READ_AS_SPACES, " ")
        };
        Ok(true)
    }

    /// Reads all the text after the current piece, with an LF after each line. It stops soon after
    /// `max_bytes`, so a result that is longer than that may be incomplete.
    pub fn read_to_end(&mut self, max_bytes: usize) -> io::Result<String> {
        let mut text = String::new();
        while text.len() <= max_bytes && self.next_line_piece()? {
            text += &self.line_piece;
            text.extend(self.ends_line.then_some('\n'));
        }
        Ok(text)
    }

    /// Moves to the next line, skipping any remaining pieces of this one. Returns false at the end.
    pub fn next_line(&mut self) -> io::Result<bool> {
        while !self.ends_line {
            self.next_line_piece()?;
        }
        self.next_line_piece()
    }

    /// The current piece with its indentation. `error_at` takes an index into this.
    pub fn untrimmed_text(&self) -> &str {
        &self.line_piece
    }

    /// The current piece, without the spaces at either end.
    pub fn text(&self) -> &str {
        self.line_piece.trim_ascii()
    }

    /// Whether the current piece is the first piece of its line.
    pub fn starts_line(&self) -> bool {
        self.piece_offset_in_line == 0
    }

    /// Whether the current piece is the last piece of its line.
    pub fn ends_line(&self) -> bool {
        self.ends_line
    }

    /// How many blanks the piece starts with.
    pub fn indent(&self) -> usize {
        self.line_piece.len() - self.line_piece.trim_ascii_start().len()
    }

    /// The first byte of the current piece after its indentation, or `None` if the piece is blank.
    pub fn first_symbol(&self) -> Option<u8> {
        self.line_piece.trim_ascii_start().bytes().next()
    }

    /// An error that points at the current piece's first symbol.
    pub fn error(&self, reason: impl ToString) -> Error {
        self.error_at(self.indent(), reason)
    }

    /// An error that points at the byte `index` of the current piece.
    pub fn error_at(&self, index: usize, reason: impl ToString) -> Error {
        Error::Syntax {
            line: self.line_number.max(1),
            column: self.piece_offset_in_line + index as u64 + 1,
            reason: reason.to_string(),
        }
    }

    /// An error which says that the character at `index` is not what was `expected`.
    pub fn unexpected(&self, index: usize, expected: &str) -> Error {
        let found = self.line_piece[index..].chars().next().unwrap_or(' ');
        self.error_at(index, format!("expected {expected}, but found {found:?}"))
    }
}

/// The count that is written as `count` and then the ASCII `digit`. It stops at `i64::MAX`, which is
/// further than any cell can be.
#[inline]
pub fn with_digit_appended(count: i64, digit: u8) -> i64 {
    count.saturating_mul(10).saturating_add((digit - b'0').into())
}
