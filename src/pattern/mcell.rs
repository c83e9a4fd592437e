//! Reads the `.mcl` files of Mirek Wójtowicz's program MCell. Each line starts with a keyword, such
//! as `#RULE` or `#BOARD`. The `#L` lines hold the cells, in runs much like RLE's.

use super::cells::MAX_COORDINATE;
use super::lines::{Lines, with_digit_appended};
use super::preamble::Preamble;
use super::{Anchor, Cells, CellsBuilder, Header, Source};
use crate::{Edge, Error, Result, Size};

/// MCell calls a family of rules a game. It spells the rules of these games as Golly does.
const SUPPORTED_RULE_FAMILIES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

/// The names of built-in rules that MCell defines by a table, each with that table's digits.
const RULE_NAMES_AND_TABLE_DIGITS: [(&str, &str); 2] = [
    ("WireWorld", "100000000000022222222203333333330311333333"),
    ("LifeHistory", "10100010000002211222220222122222"),
];

pub fn is_heading(line: &str) -> bool {
    line.starts_with("#MCell")
}

/// What the file's keywords say about the rule and the board.
#[derive(Default)]
struct FileSettings {
    rule_family: Option<String>,
    /// The text of the `#RULE` lines, joined together.
    rule: String,
    /// The value of the `#GOLLY` line, which is Golly's name for the rule.
    golly_rule_name: Option<String>,
    board_size: Option<Size>,
    is_torus: bool,
}

pub(super) fn read(lines: &mut Lines, mut preamble: Preamble) -> Result<Source<'static>> {
    let mut runs = CellRunReader {
        cells: CellsBuilder::with_memory_limit(preamble.max_bytes),
        ..CellRunReader::default()
    };
    let (mut settings, mut is_cells, mut is_comment) = (FileSettings::default(), false, false);
    while if is_cells { lines.next_line_piece()? } else { lines.next_line()? } {
        if !lines.starts_line() {
            runs.read(lines, 0)?;
            continue;
        }
        let line = lines.text();
        let (keyword, value) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let value = value.trim();
        let is_stray = !keyword.is_empty() && !keyword.starts_with('#');
        is_cells = keyword == "#L"
            || value.is_empty() && keyword.strip_prefix("#L").is_some_and(looks_like_cell_runs);
        is_comment = keyword == "#D" || is_comment && is_stray;
        match keyword {
            _ if is_cells => runs.read(lines, lines.indent() + "#L".len())?,
            "#D" => preamble.add_comment(value),
            "#GAME" => settings.rule_family = Some(value.to_owned()),
            "#RULE" if settings.rule.len() < 1000 => settings.rule += value,
            "#GOLLY" => settings.golly_rule_name = Some(value.to_owned()),
            "#BOARD" => {
                settings.board_size = Some(value.parse().map_err(|error| lines.error(error))?)
            }
            "#WRAP" => settings.is_torus = value != "0",
            "#DIV" if value.contains("act=1") => preamble
                .header
                .warn("MCell's diversities, which add cells as it runs, are not applied"),
            // The other keywords only affect how MCell displays the pattern.
            _ if !is_stray => {}
            _ if is_comment => {
                preamble.add_comment(line);
                preamble.header.warn(Header::WRAPPED_COMMENT_NOTICE);
            }
            _ if looks_like_cell_runs(line) => {
                return Err(lines.error("a line of cells must start with #L"));
            }
            _ => preamble.header.warn(Header::SKIPPED_TEXT_NOTICE),
        }
    }
    if runs.pending_run_length > 0 || runs.state_offset > 0 {
        return Err(lines.error("the file ends in the middle of a run"));
    }
    let mut header = preamble.finish()?;
    header.set_rule_line(&settings.rule(header.rule_is_overridden).map_err(Error::Invalid)?)?;
    let cells = runs.cells.finish()?;
    // MCell colours cells by age, and saves the colours as states even under a two-state rule.
    let is_two_state =
        header.rule.is_some_and(|rule| rule.states() == 2) && !header.needs_rule_file_lookup;
    let cells = if is_two_state { cells.cap_states(1)? } else { cells };
    header.has_boundary = true;
    centre_on_board(header, cells, &settings)
}

/// Whether `text` looks like runs of cells, and not like words.
fn looks_like_cell_runs(text: &str) -> bool {
    let is_allowed = |it| matches!(it, b'0'..=b'9' | b'A'..=b'X' | b'a'..=b'j' | b'.' | b'$');
    text.bytes().all(is_allowed) && text.contains(|it: char| !it.is_ascii_lowercase())
}

impl FileSettings {
    /// The rule in a spelling that gpulife parses. An unsupported game is an error, unless the user
    /// has overridden the rule.
    fn rule(&self, rule_is_overridden: bool) -> Result<String, String> {
        let table = self.rule.replace(',', "");
        let known = RULE_NAMES_AND_TABLE_DIGITS.iter().find(|known| known.1 == table);
        match self.rule_family.as_deref() {
            _ if let Some(name) = &self.golly_rule_name => Ok(name.clone()),
            Some("Rules table") if let Some(&(name, _)) = known => Ok(name.to_owned()),
            Some(game) if !SUPPORTED_RULE_FAMILIES.contains(&game) && !rule_is_overridden => {
                Err(format!("this rule of MCell's game {game:.40?} is not supported"))
            }
            _ if self.rule.is_empty() => Ok("Life".to_owned()),
            _ => Ok(self.rule.clone()),
        }
    }
}

/// Puts the cells in the middle of the file's board, as MCell and Golly do.
fn centre_on_board(
    mut header: Header,
    cells: Cells,
    settings: &FileSettings,
) -> Result<Source<'static>> {
    let Some(size) = settings.board_size else {
        return Ok(Source::from_parsed_text(header, cells));
    };
    (header.size, header.edge) =
        (Some(size), Some(if settings.is_torus { Edge::Torus } else { Edge::Dead }));
    let (board, bounds) = (size.rect(), cells.bounds().unwrap_or_default());
    let margin = |side: u64, length: u64| ((side + 1).saturating_sub(length) / 2) as i64;
    let dx = board.x + margin(board.width, bounds.width);
    let dy = board.y + margin(board.height, bounds.height);
    header.anchor =
        if board.contains(bounds.moved(dx, dy)) { Anchor::Fixed } else { Anchor::Loose };
    Ok(Source::from_parsed_text(header, cells.moved(dx, dy)?))
}

/// Decodes the runs of the `#L` lines, such as `2A$.B`. A run may continue on the next line.
#[derive(Default)]
struct CellRunReader {
    cells: CellsBuilder,
    x: i64,
    y: i64,
    /// The digits of the next run's length that have been read so far, or 0 if there are none.
    pending_run_length: i64,
    /// What a lower-case prefix adds to the next state: 24 for `a`, 48 for `b`, and so on.
    state_offset: u32,
}

impl CellRunReader {
    fn read(&mut self, lines: &Lines, start: usize) -> Result<()> {
        for (index, symbol) in lines.untrimmed_text().bytes().enumerate().skip(start) {
            let length = self.pending_run_length.max(1);
            match symbol {
                b' ' | b'\t' => continue,
                b'0'..=b'9' if self.state_offset == 0 => {
                    self.pending_run_length = with_digit_appended(self.pending_run_length, symbol);
                    continue;
                }
                b'a'..=b'j' if self.state_offset == 0 => {
                    self.state_offset = 24 * u32::from(symbol - b'a' + 1);
                    continue;
                }
                b'A'..=b'X' => {
                    let state = u8::try_from(self.state_offset + u32::from(symbol - b'A' + 1));
                    let state =
                        state.map_err(|_| lines.error_at(index, "the highest state is 255"))?;
                    self.cells.add_run_in_state(state, self.x, self.y, length)?;
                    self.x += length;
                }
                b'.' if self.state_offset == 0 => {
                    self.x = self.x.saturating_add(length).min(2 * MAX_COORDINATE)
                }
                b'$' if self.state_offset == 0 => {
                    (self.x, self.y) = (0, self.y.saturating_add(length).min(2 * MAX_COORDINATE))
                }
                _ => return Err(lines.unexpected(index, "'.', '$', a state or a count")),
            }
            (self.pending_run_length, self.state_offset) = (0, 0);
        }
        Ok(())
    }
}
