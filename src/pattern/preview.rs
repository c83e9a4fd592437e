//! Examines the first lines of a text file before any reader starts, to settle what cannot be told
//! from one line alone: where the pattern starts, and whether `#` is a comment or a cell.

use super::lines::non_blank;
use super::preamble::{Preamble, is_life_heading};
use super::{alphabet, mcell, plaintext, rle, script, size_line, surrounding_text};
use crate::{Result, invalid};

/// Blanks out any message round the pattern in `lines`, and notes in `preamble` which dialect of
/// picture they are. `is_whole` is false if the text continues after these lines. Fails if
/// the text is a script.
pub fn examine(lines: &mut Vec<String>, is_whole: bool, preamble: &mut Preamble) -> Result<()> {
    // Binary files are left alone, since some line in one is sure to look like a pattern.
    if lines.iter().any(|line| line.contains('\0')) {
        return Ok(());
    }
    if script::is_script(lines) {
        return Err(invalid!(
            "this is a script, and scripts are not run; run it in Golly, and save the pattern that it makes"
        ));
    }
    preamble.is_dblife_dialect = plaintext::is_dblife_dialect(non_blank(lines));
    if !preamble.is_dblife_dialect {
        surrounding_text::blank_out_text_round_pattern(lines, is_whole, &mut preamble.header);
    }
    size_line::blank_out_size_line(lines, is_whole, preamble);
    decide_if_hash_sign_is_a_cell(lines, preamble);
    Ok(())
}

/// Decides whether `#` starts a comment, as in most files, or is a live cell, as in some pictures.
fn decide_if_hash_sign_is_a_cell(lines: &[String], preamble: &mut Preamble) {
    let lines = || non_blank(lines);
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
    preamble.hash_sign_is_live_cell = rows()
        .any(|row| is_drawn(row) || row.contains('#') && !has_hash_comments)
        && !rows().any(|row| row.contains(is_other_live_cell))
        && !lines().any(|line| is_life_heading(line) || !is_comment(line) && rle::is_body(line));
    let is_spreadsheet_error = |line: &str| {
        line.starts_with('#') && !line.contains(' ') && alphabet::is_spreadsheet_row(line)
    };
    let looks_like_row = rows().any(|row| row.starts_with('#') && is_drawn(row))
        || lines().any(is_spreadsheet_error);
    if preamble.hash_sign_is_live_cell && has_hash_comments {
        preamble.header.warn(
            "lines of only '#' and dead cells were read as rows, and other '#' lines as comments",
        );
    } else if !preamble.hash_sign_is_live_cell && looks_like_row {
        let warning = "a line that starts with '#' looks like a row, but was read as a comment";
        preamble.header.warn(warning);
    }
}
