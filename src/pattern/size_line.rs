//! Skips the size that many programs put above a text picture: `3 5`, `5x3`, or one number on each
//! of two lines. The picture itself shows its size, so the numbers are only a check.

use super::alphabet;
use super::preamble::{Preamble, is_life_heading};

/// Empties the size line in `lines`, if they have one. `is_whole` is false if the text continues
/// after these lines.
pub fn blank_out_size_line(lines: &mut [String], is_whole: bool, preamble: &mut Preamble) {
    if preamble.is_dblife_dialect || lines.iter().any(|line| is_life_heading(line.trim())) {
        return;
    }
    let is_content =
        |line: &str| !line.is_empty() && !line.starts_with(['#', '!']) || alphabet::is_row(line);
    let content = Vec::from_iter((0..lines.len()).filter(|&at| is_content(lines[at].trim())));
    let line = |nth: usize| content.get(nth).map_or("", |&at| lines[at].trim());
    let is_height_given = |sizes: [usize; 2]| sizes.contains(&(content.len() - 2));
    let (count, sizes) = match (&numbers_in(line(0))[..], &numbers_in(line(1))[..]) {
        (&[one], &[other])
            if is_height_given([one, other]) && cells_in_row(line(1)) < cells_in_row(line(2)) =>
        {
            (2, vec![one, other])
        }
        (sizes @ ([_] | [_, _]), _) => (1, sizes.to_vec()),
        _ => return,
    };
    let rows = Vec::from_iter((count..content.len()).map(line));
    if rows.is_empty() || !rows.iter().all(|row| alphabet::is_row(row)) {
        return;
    }
    let (width, height) = (rows.iter().map(|row| cells_in_row(row)).max().unwrap_or(0), rows.len());
    let fits = match sizes[..] {
        [one, other] => one == height && other >= width || other == height && one >= width,
        _ => sizes == [height] || sizes == [width],
    };
    // A line such as `10` may be the picture's first row.
    let may_be_row = alphabet::is_row(line(0)) && !line(0).contains(['x', 'X']);
    let is_odd_one_out =
        cells_in_row(line(0)) != width && rows.iter().all(|it| cells_in_row(it) == width);
    if may_be_row && !(fits && is_odd_one_out && width > 1 && height > 1) {
        return;
    }
    if !fits && is_whole {
        preamble.header.warn("the picture does not have the size that the line above it gives");
    }
    // The emptied lines go to the top, since below a `!` comment they would count as rows.
    for &at in &content[..count] {
        lines[at].clear();
        lines[..=at].rotate_right(1);
    }
}

/// The numbers of a line such as `3 5`, `3,5,,` or `5x3`. Any other line has none.
fn numbers_in(line: &str) -> Vec<usize> {
    if !line.starts_with(|first: char| first.is_ascii_digit()) {
        return Vec::new();
    }
    let words = line.split([' ', '\t', ',', ';', 'x', 'X', '×']).filter(|word| !word.is_empty());
    let numbers = words.map(|word| word.parse().ok().filter(|_| !word.starts_with(['0', '+'])));
    numbers.collect::<Option<_>>().unwrap_or_default()
}

/// How many cells a row of a picture has.
fn cells_in_row(row: &str) -> usize {
    alphabet::separator(row)
        .map_or(row.chars().count(), |separator| row.split_terminator(separator).count())
}
