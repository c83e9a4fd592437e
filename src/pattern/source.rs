//! A pattern file that has been opened, as a format's reader returns it.

use super::{Cells, Header, Pattern, Quadtree};
use crate::{Error, Result};

/// A pattern whose header has been read, but whose cells may not have been yet.
pub struct Source<'a> {
    pub header: Header,
    pub content: Content<'a>,
}

/// The cells of an opened file.
pub enum Content<'a> {
    /// Sets of cells that are read one at a time, so that a board can load a large snapshot without
    /// holding a second copy of it.
    Parts(Box<dyn Iterator<Item = Result<Cells>> + 'a>),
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
        let cells = match self.content {
            Content::Parts(parts) => Cells::union(parts)?,
            Content::Tree(tree) => tree.cells()?,
        };
        let rule = self.header.rule.unwrap_or_default();
        rule.check_state(cells.highest_state()).map_err(Error::Invalid)?;
        let live_cells = rule.has_marks().then(|| cells.odd_states()).transpose()?;
        Ok(Pattern { header: self.header, cells, live_cells })
    }
}

impl From<Pattern> for Source<'_> {
    fn from(pattern: Pattern) -> Self {
        let content = Content::Parts(Box::new([Ok(pattern.cells)].into_iter()));
        Self { header: pattern.header, content }
    }
}
