//! Reads ahead in a text file, to decide what cannot be told from one line at a time.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::alphabet;
use super::lines::DOS_END;
use super::preamble::{Preamble, is_life_heading};
use super::{mcell, message, picture, rle};

const MOST_BYTES: u64 = 1 << 20;

pub fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// Decodes `input`, and blanks out any message round its pattern. What it learns goes in `preamble`.
pub fn prepare<'a>(input: impl Read + 'a, preamble: &mut Preamble) -> io::Result<impl Read + 'a> {
    let mut input = decoded(input);
    let mut opening = Vec::new();
    let is_whole = input.by_ref().take(MOST_BYTES).read_to_end(&mut opening)? < MOST_BYTES as usize;
    let after_last_line = || memchr::memrchr(b'\n', &opening).map_or(0, |at| at + 1);
    let end = if is_whole { opening.len() } else { after_last_line() };
    // Binary files are left alone, since some line in one is sure to look like a pattern.
    if !opening.contains(&0) {
        let text = String::from_utf8_lossy(&opening[..end]).replace("\r\n", "\n");
        let text = text.replace(char::from(DOS_END), " ");
        let mut lines: Vec<String> = text.split(['\n', '\r']).map(str::to_owned).collect();
        let written = lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
        preamble.has_counts = picture::has_counts(written);
        if !preamble.has_counts {
            message::unwrap(&mut lines, is_whole, &mut preamble.header);
        }
        judge_hashes(&lines, preamble);
        opening.splice(..end, lines.join("\n").into_bytes());
    }
    Ok(io::Cursor::new(opening).chain(input))
}

/// Decides whether `#` starts a comment, as in most files, or is a live cell, as in some pictures.
fn judge_hashes(lines: &[String], preamble: &mut Preamble) {
    let lines = || lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
    let is_comment = |line: &str| line.starts_with(['#', '!']) && !alphabet::is_row(line);
    let names_format = |line| rle::is_header(line) || mcell::is_heading(line);
    if lines().any(|line| names_format(line) || line.starts_with("[M2]")) {
        return;
    }
    let rows = || lines().filter(|line| alphabet::is_row(line));
    let is_other_live_cell = |symbol| symbol != '#' && alphabet::is_alive(symbol);
    // In a file with `#` comments, a line of only `#` and dashes may be a divider, and not a row.
    let is_drawn = |row: &str| row.contains('#') && (row.contains('.') || !row.starts_with('#'));
    let has_hash_comments = lines().any(|line| line.starts_with('#') && is_comment(line));
    preamble.hash_is_alive = rows()
        .any(|row| is_drawn(row) || row.contains('#') && !has_hash_comments)
        && !rows().any(|row| row.contains(is_other_live_cell))
        && !lines().any(|line| is_life_heading(line) || !is_comment(line) && rle::is_body(line));
    if preamble.hash_is_alive && has_hash_comments {
        preamble.header.warn(
            "lines of only '#' and dead cells were read as rows, and other '#' lines as comments",
        );
    } else if !preamble.hash_is_alive && rows().any(|row| row.starts_with('#') && is_drawn(row)) {
        let warning = "a line that starts with '#' looks like a row, but was read as a comment";
        preamble.header.warn(warning);
    }
}
