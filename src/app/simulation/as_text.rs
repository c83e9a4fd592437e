//! Turns a document into text for the clipboard or a link, and reads the clipboard's text.

use super::document::Document;
use super::messages::Event;
use super::selection::Selection;
use crate::app::link;
use crate::pattern::{Anchor, Header, RuleFinder, Source, rle};
use crate::render::script::Script;
use crate::{Board, Engine, Format, Overrides, Pattern, Result, invalid};

const MAX_COPIED_BYTES: u64 = 16 << 20;

impl Document {
    pub fn of_clipboard(engine: &Engine, text: &str, finder: RuleFinder) -> Result<Self> {
        let source = Source::open(text.as_bytes(), finder.into())?;
        let notes = source.header.notes.clone();
        let board = Board::from_source(engine, source, Overrides::default())?;
        Self::new(board, "clipboard".to_owned(), notes)
    }

    /// Returns the selected cells as plain RLE, for the clipboard.
    pub fn copy(&self) -> Result<String> {
        let selection @ &Selection { area, .. } = self.selection()?;
        if self.board.max_bytes_to_read(area)? > MAX_COPIED_BYTES {
            return Err(invalid!("that is too much for the clipboard; save the selection instead"));
        }
        let rule = Some(self.board.rule());
        let header = Header { rule, anchor: Anchor::Loose, ..Header::default() };
        let mut text = Vec::new();
        rle::write(&mut text, &header, area, [selection.cells(&self.board)].into_iter())?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// Returns the board as RLE for a link. If the board is an unedited soup, the RLE is of an
    /// empty board, and the soup's density and seed are returned with it, which makes a far shorter
    /// link.
    pub fn for_link(&self) -> Result<Event> {
        let (board, mut text) = (&self.board, Vec::new());
        let soup = self.soup.filter(|_| self.history.state.revision == 0);
        if soup.is_some() {
            let empty = Board::new(&Engine::cpu(), board.size(), board.edge(), board.rule())?;
            empty.write(&mut text, Format::Rle, &self.notes)?;
        } else if board.max_bytes_to_read(board.size().rect())? <= link::MAX_RLE_BYTES / 16 {
            board.write(&mut text, Format::Rle, &self.notes)?;
        } else {
            return Err(link::too_large());
        }
        Ok(Event::Shared(String::from_utf8_lossy(&text).into_owned(), soup))
    }
}

/// Parses pasted text. Returns an event with its cells, and then a notice for each warning.
pub fn parse_paste(text: &str, finder: RuleFinder) -> Result<Vec<Event>> {
    let Pattern { header, cells, .. } =
        Source::open(text.as_bytes(), finder.into())?.into_pattern()?;
    if cells.is_empty() {
        return Err(invalid!("the pattern has no live cells"));
    }
    let notices = header.warnings.iter().map(|&warning| Event::Notice(warning.to_owned()));
    let scripted_text = Script::is_in(&header.notes).then(|| text.to_owned());
    Ok([Event::Parsed(cells.at_origin()?, header.rule, scripted_text)]
        .into_iter()
        .chain(notices)
        .collect())
}
