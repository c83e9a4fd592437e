//! Everything that a file says besides its cells.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::rule_line::{RuleLine, Surface};
use crate::{Edge, Rule, RuleError, Size};

/// Golly cuts a line at 20,000 bytes, and would read the rest of a longer comment as cells.
const LONGEST_COMMENT_LINE: usize = 4000;

/// What people have written about a pattern. Saving keeps it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Notes {
    /// What it is called.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// The other comments, a line each.
    pub comments: Vec<String>,
}

impl Notes {
    /// Writes the name, author and comments, with every line behind its prefix.
    pub(crate) fn write(
        &self,
        out: &mut impl Write,
        [name, author, comment]: [&str; 3],
    ) -> io::Result<()> {
        let labelled = [
            (name, self.name.as_slice()),
            (author, self.author.as_slice()),
            (comment, &self.comments),
        ];
        for (prefix, texts) in labelled {
            for line in texts.iter().flat_map(|text| text.split(['\n', '\r'])) {
                let symbols: Vec<char> = line
                    .chars()
                    .map(|c| if c.is_control() && c != '\t' { ' ' } else { c })
                    .collect();
                let pieces = symbols.chunks(LONGEST_COMMENT_LINE).map(String::from_iter);
                for piece in pieces.chain(line.is_empty().then(String::new)) {
                    writeln!(out, "{}", format!("{prefix}{piece}").trim_end())?;
                }
            }
        }
        Ok(())
    }
}

/// What the cells' coordinates mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Anchor {
    /// They are positions on the board.
    #[default]
    Fixed,
    /// They start from the corner of an RLE header's box, which is centred on a bounded board.
    Boxed { width: u64, height: u64 },
    /// They start from (0, 0) only for want of anything better.
    Loose,
}

#[derive(Clone, Debug, Default)]
pub struct Header {
    pub notes: Notes,
    pub rule: Option<Rule>,
    pub size: Option<Size>,
    pub edge: Option<Edge>,
    pub generation: u64,
    pub anchor: Anchor,
    /// Whether cells have more states, of which the odd ones are alive.
    pub has_history: bool,
    /// Ways in which the run may differ from what the file's author saw.
    pub warnings: Vec<&'static str>,
    /// The user has given another rule, so the file's need not be one that gpulife runs.
    pub rule_is_overridden: bool,
}

impl Header {
    pub const EMPTY_NOTICE: &str = "the pattern has no live cells";

    pub fn set_rule_line(&mut self, text: &str) -> Result<(), RuleError> {
        let line = RuleLine::parse(text, self.rule_is_overridden)?;
        (self.rule, self.has_history) = (Some(line.rule), line.has_history);
        // An unbounded grid leaves the size open, so that a soup can have its usual one.
        let bounded = line.grid.filter(|&grid| grid != Surface::Unbounded);
        let (size, edge) = bounded.map(Surface::size_and_edge).unzip();
        (self.size, self.edge) = (size, self.edge.or(edge));
        Ok(())
    }

    /// The rule and the board, as Golly writes them.
    pub fn rule_line(&self) -> RuleLine {
        RuleLine {
            rule: self.rule.unwrap_or_default(),
            grid: self.size.zip(self.edge).map(|(size, edge)| Surface::Bounded(size, edge)),
            has_history: false,
        }
    }

    /// `state`, if the file's rule has it. The board checks it against any other rule.
    pub fn checked_state(&mut self, state: u32) -> Result<u8, String> {
        if self.has_history {
            return Ok((state % 2) as u8);
        }
        if !self.rule_is_overridden {
            self.rule.unwrap_or_default().check_state(state)?;
        }
        state.try_into().map_err(|_| format!("a cell has state {state}, and the highest is 255"))
    }

    pub fn warn(&mut self, warning: &'static str) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
