//! Saves a board's state so that it can be compared or restored later. The state is a copy of the
//! board on its engine or, if there is no room for that, a temporary file.

use std::io::{BufReader, Seek};

use super::{Board, Overrides, Overview};
use crate::platform::files::File;
use crate::{Engine, Error, Result};

pub struct Saved {
    generation: u64,
    storage: Storage,
}

enum Storage {
    Copy(Box<Board>),
    /// A snapshot, and the board's population, bounds and hash. The file has no name, so the system
    /// deletes it however the process ends.
    File(File, Overview),
}

impl Saved {
    pub fn of(board: &Board) -> Result<Self> {
        if let Some(copy) = Self::copy_if_room(board)? {
            return Ok(copy);
        }
        let file = board.write_temporary_snapshot()?;
        Ok(Self { generation: board.generation, storage: Storage::File(file, board.overview()?) })
    }

    /// Whether a copy would fit, and leave the board room to grow.
    pub fn has_room_to_copy(board: &Board) -> bool {
        let copy = board.memory_of_copy();
        let growth =
            board.engine.memory_for_full_board(board.size, board.rule).saturating_sub(copy);
        board.engine.spare_memory() >= copy + growth.min(4 * copy)
    }

    /// Saves a copy on the engine, and never a file. Returns `None` if there is no room for the
    /// copy.
    pub fn copy_if_room(board: &Board) -> Result<Option<Self>> {
        if !Self::has_room_to_copy(board) {
            return Ok(None);
        }
        match board.try_clone().map(|copy| Storage::Copy(copy.into())) {
            Ok(storage) => Ok(Some(Self { generation: board.generation, storage })),
            Err(Error::OutOfMemory { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The bytes of the engine's memory that this state takes, which is 0 for a file.
    #[cfg(feature = "workbench")]
    pub fn memory(&self) -> u64 {
        if let Storage::Copy(copy) = &self.storage { copy.memory() } else { 0 }
    }

    /// Whether `has_same_live_cells` compares cells, rather than hashes.
    pub fn can_compare_cells(&self) -> bool {
        matches!(self.storage, Storage::Copy(_))
    }

    /// Whether every cell of `board` is known to be in its saved state, including the marks of a
    /// History or Super rule. It is always false for a state in a file.
    pub fn is_identical_to(&self, board: &Board) -> Result<bool> {
        let Storage::Copy(copy) = &self.storage else { return Ok(false) };
        copy.has_same_cells(board)
    }

    /// Whether `board` has the saved live cells. The marks of a History or Super rule are ignored.
    pub fn has_same_live_cells(&self, board: &Board) -> Result<bool> {
        match &self.storage {
            Storage::Copy(copy) => copy.has_same_live_cells(board),
            Storage::File(_, saved) => Ok(saved.hash.is_some() && *saved == board.overview()?),
        }
    }

    /// Calls `work` with the saved board. If the state is in a file, it is first loaded onto
    /// `engine`.
    #[cfg(feature = "workbench")]
    pub fn with_board<T>(
        &self,
        engine: &Engine,
        work: impl FnOnce(&Board) -> Result<T>,
    ) -> Result<T> {
        match &self.storage {
            Storage::Copy(copy) => work(copy),
            Storage::File(file, _) => work(&read_snapshot(file, engine)?),
        }
    }

    /// Puts `board` back in the saved state. If that fails, the board is lost.
    pub fn restore(&self, board: &mut Board) -> Result<()> {
        let cell_updates = board.cell_updates;
        let restored = board.clear().and_then(|()| match &self.storage {
            Storage::Copy(copy) => copy.try_clone(),
            Storage::File(file, _) => read_snapshot(file, &board.engine),
        });
        // A plain error would tell the caller that the board is still whole.
        let generation = self.generation;
        let chooser = board.chooser.take();
        *board = restored.map_err(|error| Error::BoardLost { generation, cause: error.into() })?;
        (board.cell_updates, board.chooser) = (cell_updates, chooser);
        Ok(())
    }
}

fn read_snapshot(file: &File, engine: &Engine) -> Result<Board> {
    let mut input = BufReader::new(file);
    input.rewind()?;
    Ok(Board::open(engine, input, Overrides::default())?.0)
}
