//! Finds the pattern inside a forum post, an email or a paste, and blanks out the text round it.
//!
//! Doing this first lets each format's reader stay strict. The text is blanked and not deleted, so
//! an error still has the line and column that the user sees.

use super::preamble::{is_life_heading, parse_coordinates};
use super::{Header, alphabet, apgcode, mcell, printed_array, rle};

const CODE_MARKUP_TAGS: [&str; 7] =
    ["[code]", "[/code]", "<pre>", "</pre>", "<code>", "</code>", "`"];

/// Blanks out everything in `lines` but the pattern and its comments, and adds a warning to
/// `header` if any text was skipped. `is_whole` is false if the text continues after these lines.
pub fn blank_out_text_round_pattern(lines: &mut Vec<String>, is_whole: bool, header: &mut Header) {
    let mut has_markup = false;
    for line in lines.iter_mut().filter(|line| !is_comment(line)) {
        // An embedded rule file may contain any symbol, so leave it alone unless the lines above it
        // had markup.
        if !has_markup && line.starts_with("@RULE") {
            break;
        }
        has_markup |= replace_markup_with_spaces(line);
    }
    restore_line_breaks(lines);
    let first_words = lines.iter().position(|line| !line.trim().is_empty() && !is_comment(line));
    // If the text starts with RLE cells that have no header, they are the pattern. Any heading
    // after them is only part of a comment.
    let bare_body = first_words.filter(|&first| is_rle_body(lines[first].trim()));
    let heading = find(lines, is_heading).filter(|_| bare_body.is_none());
    let start = heading.or_else(|| find(lines, is_surely_cells));

    // The reader of arrays deals with the text after one itself.
    let array = find(lines, printed_array::surely_starts_array);
    let has_other_heading = |array| heading.is_some_and(|heading| heading != array);
    if let Some(array) =
        array.filter(|&at| !has_other_heading(at) && start.is_none_or(|start| at <= start))
    {
        // Keep the lines above that may be the array's own start, such as `board = [`.
        let is_text =
            |line: &str| !is_comment(line) && !printed_array::may_start_array(line.trim());
        if clear_lines(lines[..array].iter_mut().filter(|line| is_text(line))) {
            header.warn(Header::SKIPPED_TEXT_NOTICE);
        }
        return;
    }
    let Some(start) = start else { return };

    // If there is no heading, keep the lines between the last prose and the cells. They may be
    // damaged rows, which the reader should report.
    let last_prose = lines[..start].iter().rposition(|line| is_prose(line));
    let top = heading.unwrap_or(last_prose.map_or(0, |last| last + 1));
    let mut has_dropped = clear_lines(lines[..top].iter_mut().filter(|line| !is_comment(line)));

    let is_rle = rle::is_body(lines[start].trim()) || find(lines, rle::is_header).is_some();
    // The reader of MCell files deals with stray lines itself.
    let end = if mcell::is_heading(lines[start].trim()) { start + 1 } else { lines.len() };
    let rest = &mut lines[start + 1..end];
    if tag_wrapped_comment_lines(rest, is_rle) {
        header.warn(Header::WRAPPED_COMMENT_NOTICE);
    }
    // Blank out the prose after the pattern. If more cells follow that prose, keep it, so that the
    // reader reports an error and no cells are silently lost.
    if let Some(end) = find(rest, is_prose).filter(|_| is_whole && !is_rle)
        && find(&rest[end..], may_be_pattern_data).is_none()
    {
        has_dropped |= clear_lines(rest[end..].iter_mut().filter(|line| !is_comment(line)));
    }
    if has_dropped {
        header.warn(Header::SKIPPED_TEXT_NOTICE);
    }
}

/// Repairs comments that an editor has wrapped: a line of prose just below a comment gets that
/// comment's tag, such as `#C`. Returns whether any line was repaired.
fn tag_wrapped_comment_lines(lines: &mut [String], is_rle: bool) -> bool {
    let (mut tag, mut has_mended) = (None, false);
    for line in lines {
        let text = line.trim();
        let is_runs = is_rle && text.split('!').next().is_some_and(rle::has_only_rle_symbols);
        if is_runs && text.contains('!') {
            break;
        } else if let Some(tag) =
            tag.filter(|_| is_prose(text) && !is_runs && !may_be_pattern_data(text))
        {
            (*line, has_mended) = (format!("{tag} {text}"), true);
        } else {
            tag = ["#C", "#c", "#D", "!"].into_iter().find(|&tag| text.starts_with(tag));
        }
    }
    has_mended
}

/// The index of the first line that passes `test` once it is trimmed.
fn find(lines: &[String], test: impl Fn(&str) -> bool) -> Option<usize> {
    lines.iter().position(|line| test(line.trim()))
}

/// Empties the lines, and returns whether any of them had text.
fn clear_lines<'a>(lines: impl Iterator<Item = &'a mut String>) -> bool {
    lines.map(std::mem::take).filter(|line| !line.trim().is_empty()).count() > 0
}

/// Replaces an email's `>` quotation marks, and tags such as `[code]`, with as many spaces. Returns
/// whether there were any.
fn replace_markup_with_spaces(line: &mut String) -> bool {
    let mut has_tags = false;
    for tag in CODE_MARKUP_TAGS {
        if line.contains(tag) {
            *line = line.replace(tag, &" ".repeat(tag.len()));
            has_tags = true;
        }
    }
    let quoted = line.len() - line.trim_start_matches(['>', ' ']).len();
    let is_quoted = line[..quoted].contains('>');
    line.replace_range(..quoted, &" ".repeat(quoted));
    has_tags || is_quoted
}

/// Repairs a paste that lost its line breaks, such as `#N Glider #C Small x = 3, y = 3`, by moving
/// each comment and the RLE header to a line of its own.
fn restore_line_breaks(lines: &mut Vec<String>) {
    let cells =
        find(lines, |line| is_surely_cells(line) || !is_comment(line) && alphabet::is_row(line));
    if find(lines, is_heading).is_some() || cells.is_some_and(|at| !rle::is_body(lines[at].trim()))
    {
        return;
    }
    let mut candidates = lines[..cells.unwrap_or(lines.len())].iter().enumerate();
    let found = candidates.find_map(|(index, line)| Some((index, rle::find_header(line)?)));
    let Some((index, at)) = found else { return };
    let (before, header) = lines[index].split_at(at);
    let pieces = format!("{}\n{header}", before.replace(" #", "\n#"));
    lines.splice(index..=index, pieces.lines().map(str::to_owned));
}

/// Whether a trimmed line is surely the start of a pattern. An assignment such as `x = 3` is not.
pub fn starts_pattern(line: &str) -> bool {
    let is_marked =
        if rle::is_header(line) { rle::find_header(line) == Some(0) } else { is_heading(line) };
    is_marked || is_surely_cells(line) || printed_array::surely_starts_array(line)
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '!'])
}

/// Whether a line announces a format, as `x = 3, y = 3`, `#Life 1.05`, `[M2]` and `#MCell` do.
fn is_heading(line: &str) -> bool {
    rle::is_header(line)
        || is_life_heading(line)
        || line.starts_with("[M2]")
        || mcell::is_heading(line)
}

fn is_rle_body(line: &str) -> bool {
    rle::is_body(line) && line.contains(['o', 'A'])
}

/// Whether a line can only be cells. A line such as `***` or `---` does not count, because people
/// also write those between paragraphs.
fn is_surely_cells(line: &str) -> bool {
    let is_mixed = line.contains('.') && line.contains(alphabet::is_alive);
    let is_solid = line.len() > 1 && line.bytes().all(|symbol| symbol == b'O');
    let is_separated = alphabet::separator(line).is_some() && alphabet::is_spreadsheet_row(line);
    (is_mixed || is_solid || is_separated) && alphabet::is_row(line)
        || is_rle_body(line)
            && line.contains(|symbol: char| symbol == '$' || symbol.is_ascii_digit())
        || apgcode::is_apgcode(line)
}

/// Whether a line could belong to a picture, a list of cells or a macrocell tree.
fn may_be_pattern_data(line: &str) -> bool {
    let is_node = line.contains(' ') && line.split(' ').all(|field| field.parse::<u64>().is_ok());
    let is_leaf = line.contains('*') && line.bytes().all(|symbol| b".*$".contains(&symbol));
    is_surely_cells(line)
        || is_leaf
        || is_node
        || parse_coordinates(line).is_some()
        || alphabet::is_row(line) && line.contains(alphabet::is_alive)
}

/// Whether a line is words, rather than a damaged header or row.
fn is_prose(line: &str) -> bool {
    let is_cell = |symbol| alphabet::is_alive(symbol) || symbol == '.';
    let letters = line.chars().filter(|&symbol| symbol.is_alphabetic() && !is_cell(symbol)).count();
    let marks = line.matches(['.', '*', 'O', '#']).count();
    letters > marks.max(1)
        && !is_comment(line)
        && !line.contains(['=', '$'])
        && !alphabet::is_spreadsheet_row(line)
}
