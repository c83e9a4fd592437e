//! The changes that a document's record lists. Each holds all that is needed to make it again.

use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::edits::{UserEdit, edit_areas};
use super::selection::{Selection, SelectionEdit};
use super::stored_form;
use super::undo_record::UndoRecord;
use crate::board::setup::Soup;
use crate::pattern::{ReadOptions, Source};
use crate::platform::files;
use crate::{Board, Cells, Engine, Format, Notes, Overrides, Rect, Result, invalid};

/// A larger pattern file is kept in a temporary file, and not in memory.
const MAX_BYTES_IN_MEMORY: u64 = 256 << 20;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Replaces the whole board.
    Open(Origin),
    /// A pencil stroke, which gives these cells this state.
    Draw(#[serde(with = "stored_form::cells")] Cells, u8),
    Edit(UserEdit),
    EditSelection {
        #[serde(with = "stored_form::area")]
        area: Rect,
        /// Whether the edit is of the cells that the change before it left floating.
        is_floating: bool,
        edit: SelectionEdit,
    },
    /// Goes back to the starting pattern.
    Reset,
    /// Makes the present generation the starting pattern.
    StartHere,
}

impl Change {
    /// Makes the change, and returns the record that undoes it, if there is memory for one.
    /// `selection` is the selection that the change before left, and is updated.
    ///
    /// For `Reset`, `board` must already be the starting pattern.
    pub fn apply(
        &self,
        board: &mut Board,
        selection: &mut Option<Selection>,
    ) -> Result<Option<UndoRecord>> {
        let undo_record = match self {
            &Self::EditSelection { area, is_floating, edit } => {
                let floating = selection.as_ref().filter(|_| is_floating);
                let before = floating.map_or(Selection::of(area), |it| it.with_area(area));
                let (after, undo_record) = before.edit(edit, board)?;
                *selection = Some(after);
                return Ok(undo_record);
            }
            Self::Open(origin) => {
                // Free the old cells first, since there may not be room for two boards.
                board.clear()?;
                *board = origin.open(board.engine())?;
                None
            }
            Self::Draw(cells, state) => edit_areas(board, cells.bounds().as_slice(), |board| {
                board.set_states(&Vec::from_iter(cells.iter().map(|(x, y)| (x, y, *state))))
            })?,
            Self::Edit(edit) => edit.apply(board)?,
            Self::Reset => None,
            // This changes no cells, so there are none to restore.
            Self::StartHere => Some(UndoRecord::Areas(Vec::new())),
        };
        Selection::put_down_in(selection);
        Ok(undo_record)
    }
}

/// Where a board came from: a pattern file, laid over a soup if there is one. The file gives the
/// size, the edge and the rule, so even a plain soup has one, with no cells.
#[derive(Clone, Serialize, Deserialize)]
pub struct Origin {
    #[serde(skip)]
    pub file: PatternFile,
    pub soup: Option<Soup>,
    pub generation: u64,
}

impl Origin {
    /// The origin of `board` as it is now. If the board holds nothing but `soup`, no cells are
    /// stored.
    pub fn of(board: &Board, soup: Option<Soup>) -> Result<Self> {
        let empty = || Board::new(&Engine::cpu(), board.size(), board.edge(), board.rule());
        let empty = soup.map(|_| empty()).transpose()?;
        let stored = empty.as_ref().unwrap_or(board);
        let file = PatternFile::written_by(stored.memory(), |out| {
            stored.write(out, Format::Snapshot, &Notes::default())
        })?;
        Ok(Self { file, soup, generation: board.generation() })
    }

    pub fn open(&self, engine: &Engine) -> Result<Board> {
        let (board, _) = self.file.open(engine, self.soup)?;
        if board.generation() != self.generation {
            return Err(invalid!("the stored pattern is not the one that the edits were made to"));
        }
        Ok(board)
    }
}

trait Stream: Read + Write + Seek + Send {}

impl<T: Read + Write + Seek + Send> Stream for T {}

/// The contents of a pattern file. They stay the same if the user's own file changes, and they
/// outlast the loss of a GPU.
#[derive(Clone)]
pub struct PatternFile(Arc<Mutex<Box<dyn Stream>>>);

impl PatternFile {
    /// Keeps what `write` writes, which is at most about `bytes`.
    pub fn written_by(
        bytes: u64,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Self> {
        let mut stream: Box<dyn Stream> = if bytes > MAX_BYTES_IN_MEMORY {
            Box::new(files::tempfile()?)
        } else {
            Box::new(Cursor::new(Vec::new()))
        };
        write(&mut stream)?;
        Ok(Self(Arc::new(stream.into())))
    }

    pub fn length(&self) -> Result<u64> {
        self.read(|stream| Ok(stream.seek(io::SeekFrom::End(0))?))
    }

    pub fn copy_to(&self, out: &mut impl Write) -> Result<()> {
        self.read(|stream| Ok(io::copy(stream, out).map(drop)?))
    }

    /// Makes the file's board, with its cells laid over `soup`.
    pub fn open(&self, engine: &Engine, soup: Option<Soup>) -> Result<(Board, Notes)> {
        self.read(|stream| {
            let options = ReadOptions {
                max_bytes: Some(engine.max_bytes_for_cell_lists()),
                ..ReadOptions::default()
            };
            let mut source = Source::open(BufReader::new(stream), options)?;
            source.header.warnings.clear();
            let mut board = Board::empty_for_source(engine, &source, Overrides::default())?;
            if let Some(Soup { density, seed }) = soup {
                board.fill_stored_soup(board.size().rect(), density, seed)?;
            }
            let notes = source.header.notes.clone();
            board.add_cells_of(source)?;
            Ok((board, notes))
        })
    }

    fn read<T>(&self, read: impl FnOnce(&mut Box<dyn Stream>) -> Result<T>) -> Result<T> {
        let mut stream = self.0.lock();
        stream.rewind()?;
        read(&mut stream)
    }
}

impl Default for PatternFile {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Box::new(io::empty()))))
    }
}
