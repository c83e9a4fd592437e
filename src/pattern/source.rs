//! A pattern file that has been opened, as a format's reader returns it.

use super::{Cells, Header, Parts, Pattern, Quadtree};
use crate::{Error, Result, Rule};

/// A pattern whose header has been read, but whose cells may not have been yet.
pub struct Source<'a> {
    pub header: Header,
    pub content: Content<'a>,
}

/// The cells of an opened file.
pub enum Content<'a> {
    /// Sets of cells that are read one at a time, so that a board can load a large snapshot without
    /// holding a second copy of it.
    Parts(Parts<'a>),
    Tree(Quadtree),
}

impl Source<'_> {
    /// Wraps a pattern that was read whole, and adds a warning if it is empty.
    pub(super) fn from_parsed_text(mut header: Header, cells: Cells) -> Self {
        if cells.is_empty() {
            header.warn(Header::EMPTY_NOTICE);
        }
        Pattern::new(header, cells).into()
    }

    /// Reads all the cells into memory. Fails if a cell has a state that the rule lacks.
    pub fn into_pattern(self) -> Result<Pattern> {
        let cells = self.content.into_cells()?;
        let rule = self.header.rule.unwrap_or_default();
        rule.check_state(cells.highest_state()).map_err(Error::Invalid)?;
        let live_cells = rule.has_marks().then(|| cells.odd_states()).transpose()?;
        Ok(Pattern { header: self.header, cells, live_cells })
    }

    /// The pattern that an unbounded board would hold after opening this file, under `rule` if that is
    /// given. It keeps the notes, and logs the warnings.
    pub fn into_pattern_under(self, rule: Option<Rule>) -> Result<Pattern> {
        let Self { header, content } = self;
        let rule = rule.or(header.rule).unwrap_or_default();
        header.log_warnings(header.rule, rule);
        let (cells, loses_marks) =
            (content.into_cells()?, header.rule.is_some_and(|own| own.loses_marks_under(rule)));
        let cells = if loses_marks { cells.odd_states()? } else { cells };
        let mut pattern = Pattern::in_phase_of(header.generation, cells, rule)?;
        pattern.header.notes = header.notes;
        Ok(pattern)
    }
}

impl Content<'_> {
    fn into_cells(self) -> Result<Cells> {
        match self {
            Self::Parts(parts) => Cells::union(parts),
            Self::Tree(tree) => tree.cells(),
        }
    }
}

impl From<Pattern> for Source<'_> {
    fn from(pattern: Pattern) -> Self {
        let content = Content::Parts(Box::new([Ok(pattern.cells)].into_iter()));
        Self { header: pattern.header, content }
    }
}
