//! Turns a document into text for the clipboard, and reads the clipboard's text or a file for a paste.

use std::path::Path;

use super::change::Origin;
use super::document::Document;
use super::messages::Event;
use super::selection::Selection;
use crate::pattern::{Anchor, Header, RuleFinder, Source, rle};
use crate::platform::control::{CancellableStream, Control};
use crate::platform::files::File;
use crate::render::script::Script;
use crate::{Board, Engine, Overrides, Pattern, Result, invalid};

const MAX_COPIED_BYTES: u64 = 16 << 20;

impl Document {
    pub fn of_clipboard(engine: &Engine, text: &str, finder: RuleFinder) -> Result<Self> {
        let source = Source::open(text.as_bytes(), finder.into())?;
        let notes = source.header.notes.clone();
        let board = Board::from_source(engine, source, Overrides::default())?;
        let origin = Origin::of(&board, None)?;
        Self::new(board, origin, "clipboard".to_owned(), notes)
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
}

/// Parses pasted text. Returns an event with its cells, and then a notice for each warning.
pub fn parse_paste(text: &str, finder: RuleFinder) -> Result<Vec<Event>> {
    paste_events(Source::open(text.as_bytes(), finder.into())?, Some(text))
}

/// Like `parse_paste`, but for the file at `path`.
pub fn read_paste(path: &Path, finder: &RuleFinder, control: Control) -> Result<Vec<Event>> {
    let file = CancellableStream { stream: File::open(path)?, control };
    paste_events(Source::open(file, finder.with_folder_of(path).into())?, None)
}

fn paste_events(source: Source, text: Option<&str>) -> Result<Vec<Event>> {
    let Pattern { header, cells, .. } = source.into_pattern()?;
    if cells.is_empty() {
        return Err(invalid!("the pattern has no live cells"));
    }
    let notices = header.warnings.iter().map(|&warning| Event::Notice(warning.to_owned()));
    let scripted_text = text.filter(|_| Script::occurs_in(&header.notes)).map(str::to_owned);
    Ok([Event::Parsed(cells.at_origin()?, header.rule, scripted_text)]
        .into_iter()
        .chain(notices)
        .collect())
}
