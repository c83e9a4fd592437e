//! Everything that a pattern file says besides its cells: the rule, the board, the generation and
//! the comments.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::rule_line::{self, RuleLine, Surface};
use super::{RuleFinder, rule_finder};
use crate::platform::notices;
use crate::rule::marks::BOUNDARY_STATE;
use crate::rule::names;
use crate::rule::tree::file;
use crate::{Edge, Rule, RuleError, Size};

/// Golly cuts a line at 20,000 bytes, and would read the rest of a longer comment as cells.
const MAX_COMMENT_LINE_LENGTH: usize = 4000;

/// What people have written about a pattern. Saving keeps it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Notes {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built the pattern.
    pub author: Option<String>,
    /// The other comments, one line in each string.
    pub comments: Vec<String>,
}

impl Notes {
    /// Writes the name, author and comments, starting each line with the prefix for its field.
    pub(crate) fn write(&self, out: &mut dyn Write, prefixes: [&str; 3]) -> io::Result<()> {
        let fields = [self.name.as_slice(), self.author.as_slice(), &self.comments];
        for (prefix, texts) in prefixes.into_iter().zip(fields) {
            for line in texts.iter().flat_map(|text| text.split(['\n', '\r'])) {
                let printable = |c: char| if c.is_control() && c != '\t' { ' ' } else { c };
                let symbols: Vec<char> = line.chars().map(printable).collect();
                let pieces = symbols.chunks(MAX_COMMENT_LINE_LENGTH).map(String::from_iter);
                for piece in pieces.chain(line.is_empty().then(String::new)) {
                    writeln!(out, "{}", format!("{prefix}{piece}").trim_end())?;
                }
            }
        }
        Ok(())
    }
}

/// How a pattern's coordinates relate to the board that it is placed on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Anchor {
    /// The coordinates are positions on the board.
    #[default]
    Fixed,
    /// The coordinates start at the top-left of a box of this size, which an RLE header gives. On a
    /// bounded board, that box is centred.
    Boxed { width: u64, height: u64 },
    /// The file gives no position, so the coordinates start at (0, 0) and give only the shape.
    Loose,
}

/// What a pattern file says besides its cells, and what its reader has found out about it.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub notes: Notes,
    pub rule: Option<Rule>,
    pub size: Option<Size>,
    pub edge: Option<Edge>,
    pub generation: u64,
    pub anchor: Anchor,
    /// The rule as the pattern file spells it, if that spelling could be the name of a rule file.
    pub rule_name: Option<String>,
    /// Whether `find_rule` should look outside the pattern file for a rule file called `rule_name`.
    pub needs_rule_file_lookup: bool,
    /// The text of a rule file that is embedded in the pattern file.
    pub rule_file: Option<String>,
    /// Whether a cell may be in the boundary state of a History or Super rule.
    pub has_boundary: bool,
    /// Whether the cells are the true ones even under a B0 rule, as an array's are.
    pub has_true_cells: bool,
    /// Whether the caller will never show or save the extra states of a History or Super rule. If
    /// so, the plain two-state rule can run instead, unless a cell is in the boundary state.
    pub needs_no_marks: bool,
    /// The last rows of the run's `--stats` file. A resumed run compares them with that file, to be
    /// sure that the file is its own. Only a snapshot stores them.
    pub recent_rows: Vec<String>,
    /// Warnings for the user, about ways in which the run may differ from what the file's author
    /// saw.
    pub warnings: Vec<&'static str>,
    /// Whether the user has given a rule to run instead. If so, it is no error if gpulife cannot
    /// run the file's own rule.
    pub rule_is_overridden: bool,
}

impl Header {
    pub const EMPTY_NOTICE: &str = "the pattern has no live cells";
    pub const SKIPPED_TEXT_NOTICE: &str = "the text round the pattern was skipped";
    pub const SECOND_PATTERN_NOTICE: &str =
        "the text holds more than one pattern; only the first was read";
    pub const WRAPPED_COMMENT_NOTICE: &str =
        "a line with no comment mark was read as more of the comment above it";

    /// Sets the rule, and any size and edge, from text such as `B3/S23:T80,60`. If the rule may be
    /// the name of a rule file, `find_rule` settles it later.
    pub fn set_rule_line(&mut self, text: &str) -> Result<(), RuleError> {
        let (name, grid) = rule_line::split_suffix(text)?;
        let parsed = name.parse::<Rule>();
        let may_be_file = file::is_valid_rule_name(name)
            && (parsed.is_err() || names::rule_file_overrides_name(name));
        self.rule =
            if may_be_file || self.rule_is_overridden { parsed.ok() } else { Some(parsed?) };
        self.rule_name = file::is_valid_rule_name(name).then(|| name.to_owned());
        self.needs_rule_file_lookup = may_be_file;
        // An unbounded grid such as `:T0,0` sets no size, so that a soup still gets its default
        // size.
        let bounded = grid.filter(|&grid| grid != Surface::Unbounded);
        let (size, edge) = bounded.map(Surface::size_and_edge).unzip();
        (self.size, self.edge) = (size, self.edge.or(edge));
        Ok(())
    }

    /// Looks for the rule file that `rule_name` names. Call it once the whole pattern file has been
    /// read. A rule file that is embedded in the pattern file takes precedence even over a built-in
    /// rule of the same name, so that a saved board keeps its rule.
    pub fn find_rule(&mut self, finder: &RuleFinder) -> Result<(), RuleError> {
        let name = self.rule_name.take().unwrap_or_default();
        match self.rule_file.take() {
            Some(text) if file::rule_name_in_text(&text) == Some(&name) => {
                let parsed = text.parse();
                self.rule = if self.rule_is_overridden { parsed.ok() } else { Some(parsed?) };
                return Ok(());
            }
            Some(_) if !self.rule_is_overridden => {
                self.warn("the embedded rule file was not used, since the pattern does not name it")
            }
            _ => {}
        }
        if self.needs_rule_file_lookup && !self.rule_is_overridden {
            let known = || name.parse().map_err(|error| rule_finder::not_found_error(&name, error));
            self.rule = Some(finder.find(&name)?.map_or_else(known, Ok)?);
        }
        Ok(())
    }

    /// Appends `text` to the embedded rule file. Text is dropped once the file is past the size
    /// limit, and parsing then refuses the file.
    pub fn add_to_rule_file(&mut self, text: &str) {
        let file = self.rule_file.get_or_insert_default();
        if file.len() <= file::MAX_BYTES {
            file.push_str(text);
        }
    }

    /// The rule and the board, as Golly writes them.
    pub fn rule_line(&self) -> RuleLine {
        RuleLine {
            rule: self.rule.unwrap_or_default(),
            grid: self.size.zip(self.edge).map(|(size, edge)| Surface::Bounded(size, edge)),
        }
    }

    /// Whether `rule` is certain to be the rule that runs, because neither the user nor a rule file
    /// can replace it.
    pub fn rule_cannot_be_replaced(&self) -> bool {
        !self.rule_is_overridden && !self.needs_rule_file_lookup && self.rule_file.is_none()
    }

    /// Narrows a cell's `state` to a byte, and notes whether it is the boundary state. Fails if the
    /// file's rule lacks that state. While another rule may yet replace the file's, that check is
    /// left to the board.
    pub fn checked_state(&mut self, state: u32) -> Result<u8, String> {
        self.has_boundary |= state == u32::from(BOUNDARY_STATE);
        if self.rule_cannot_be_replaced() {
            self.rule.unwrap_or_default().check_state(state)?;
        }
        state.try_into().map_err(|_| format!("a cell has state {state}, and the highest is 255"))
    }

    /// Logs the warnings, for cells that were made for `own_rule` and will run under `rule`.
    pub fn log_warnings(&self, own_rule: Option<Rule>, rule: Rule) {
        self.warnings.iter().for_each(notices::log_or_collect);
        if self.has_boundary && own_rule.is_some_and(|own| own.loses_marks_under(rule)) {
            notices::log_or_collect(
                "any state 6 cells, which kill their neighbours, are now plain dead cells",
            );
        }
    }

    /// Adds a warning for the user, unless it has been added already.
    pub fn warn(&mut self, warning: &'static str) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
