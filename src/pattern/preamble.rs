//! Reads the `#` and `!` lines at the top of a text file. They come before the first line that
//! shows which format the file is in, so all the text formats share this reader.

use super::lines::Lines;
use super::{Anchor, Header, ReadOptions, alphabet};
use crate::{Error, Result, Rule};

/// Comments past this total size are dropped. It is a hundred times what any public pattern has.
const MAX_COMMENT_BYTES: usize = 4 << 20;

/// What has been learnt about a text file from its comment lines, and from the preview of its first
/// lines.
#[derive(Default)]
pub struct Preamble {
    pub header: Header,
    /// The pattern's position, from a `#CXRLE` line.
    pub cxrle_position: Option<(i64, i64)>,
    /// The position of the next block of rows, from a `#P` line. Only Life 1.05 uses it.
    pub next_block_position: Option<(i64, i64)>,
    /// Whether a `#Life` line has been seen, so that the file is Life 1.05 or 1.06.
    pub has_life_heading: bool,
    /// Whether the text is a picture whose live cells are `#`.
    pub hash_sign_is_live_cell: bool,
    /// Whether the text is a picture in dblife's dialect, whose rows may have counts, as in
    /// `3O9.3O`.
    pub is_dblife_dialect: bool,
    /// The error from a `#R` line whose rule did not parse. It is reported only if no RLE header
    /// names a rule later.
    pub rule_line_error: Option<Error>,
    /// How many blank lines have come since the last comment, if that was a `!` comment. In a
    /// plaintext file they are empty rows.
    pub leading_blank_rows: Option<i64>,
    /// The most memory that reading may take, copied from `ReadOptions`.
    pub max_bytes: Option<u64>,
    /// The rule that the user has given in place of the file's, copied from `ReadOptions`.
    pub user_rule: Option<Rule>,
    has_seen_cxrle: bool,
    /// Whether another comment has come after a `#CXRLE` line.
    ignores_further_cxrle_lines: bool,
    comment_bytes: usize,
}

impl Preamble {
    pub fn new(options: &ReadOptions) -> Self {
        let rule_is_overridden = options.rule.is_some();
        let header = Header { rule_is_overridden, anchor: Anchor::Loose, ..Header::default() };
        Self { header, max_bytes: options.max_bytes, user_rule: options.rule, ..Self::default() }
    }

    pub fn is_comment(&self, line: &str) -> bool {
        line.starts_with(['#', '!']) && !(self.hash_sign_is_live_cell && alphabet::is_row(line))
    }

    /// Reads the current line, which starts with `#` or `!`, as a setting or a comment.
    pub fn read(&mut self, lines: &Lines) -> Result<()> {
        let line = lines.text();
        let (tag, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let notes = &mut self.header.notes;
        match tag {
            // Golly writes its own line at the top, and keeps an outdated one among the comments.
            "#CXRLE" if self.ignores_further_cxrle_lines => {
                self.header.warn("a second #CXRLE line was ignored")
            }
            "#CXRLE" => {
                self.has_seen_cxrle = true;
                let malformed = || lines.error("expected #CXRLE Pos=x,y Gen=n");
                return self.read_cxrle_fields(rest).ok_or_else(malformed);
            }
            _ if tag.eq_ignore_ascii_case("#Life") || is_life_heading(line) => {
                self.has_life_heading = true
            }

            "#N" if self.has_life_heading => {}
            "#N" | "!Name:" if notes.name.is_none() => notes.name = Some(rest.trim().into()),
            "#O" | "!Author:" if notes.author.is_none() => notes.author = Some(rest.trim().into()),
            // After a `#P` with no position, the rows continue below the previous block.
            "#P" if rest.is_empty() => {}
            "#P" if self.has_life_heading && parse_coordinates(rest).is_none() => {
                return Err(lines.error("expected #P x y"));
            }
            _ if let Some(block) = line.strip_prefix("#P").and_then(parse_coordinates) => {
                self.next_block_position = Some(block)
            }
            "#R" | "#r" if parse_coordinates(rest).is_some() => {}
            "#R" | "#r" => {
                self.rule_line_error =
                    self.header.set_rule_line(rest).err().map(|error| lines.error(error))
            }
            "#I" if rest.split_whitespace().skip(1).take(2).flat_map(str::parse::<i64>).count()
                == 2 =>
            {
                return Err(lines.error(
                    "Xlife's #I includes are not supported, and the pattern is incomplete without them",
                ));
            }
            "#C" | "#c" | "#D" | "#N" | "#O" | "#" | "!" => self.add_comment(rest),
            _ => self.add_comment(line.strip_prefix("#C").unwrap_or(&line[1..])),
        }
        self.ignores_further_cxrle_lines = self.has_seen_cxrle;
        Ok(())
    }

    pub fn add_comment(&mut self, text: &str) {
        if text.contains("PASTE") {
            self.header.warn(
                "the file's LifeViewer script pastes cells as it runs, which gpulife does not do",
            );
        }
        self.comment_bytes += size_of::<String>() + text.len();
        if self.comment_bytes <= MAX_COMMENT_BYTES {
            self.header.notes.comments.push(text.to_owned());
        } else {
            self.header.warn("comments past the first 4 MiB were dropped");
        }
    }

    /// Returns the header, or fails if a bad `#R` line was never superseded.
    pub fn finish(self) -> Result<Header> {
        self.rule_line_error.map_or(Ok(self.header), Err)
    }

    /// Reads the fields after `#CXRLE`, such as `Pos=-7,90 Gen=12`. Returns `None` if one is
    /// malformed.
    fn read_cxrle_fields(&mut self, fields: &str) -> Option<()> {
        let fields = fields.replace(", ", ",").replace(" =", "=").replace("= ", "=");
        for (key, value) in fields.split_whitespace().filter_map(|field| field.split_once('=')) {
            match &*key.to_ascii_lowercase() {
                "pos" => self.cxrle_position = Some(parse_coordinates(value)?),
                "gen" => self.header.generation = value.parse().ok()?,
                "edge" => self.header.edge = Some(value.parse().ok()?),
                _ => {}
            }
        }
        Some(())
    }
}

/// Whether a line is the first of a Life 1.05 or 1.06 file.
pub fn is_life_heading(line: &str) -> bool {
    let version = line.split_at_checked(5).filter(|(tag, _)| tag.eq_ignore_ascii_case("#Life"));
    version.is_some_and(|(_, version)| version.trim_start().starts_with("1.0"))
}

/// Parses two integers that have spaces or a comma between them.
pub fn parse_coordinates(text: &str) -> Option<(i64, i64)> {
    let (x, y) = text.trim().split_once([' ', '\t', ','])?;
    // Clamping prevents overflow. A clamped position is still refused as too far from the origin.
    let limit = super::cells::MAX_COORDINATE / 2 * 3;
    let number = |text: &str| text.trim().parse::<i64>().ok().map(|n| n.clamp(-limit, limit));
    number(x).zip(number(y))
}
